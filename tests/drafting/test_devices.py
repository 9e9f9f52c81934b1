"""The runtimes that this machine has are run. Stand-ins play the GPUs that fail."""

import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from radassist.cli.main import main
from radassist.drafting import accelerators
from radassist.drafting.accelerators import Runtime, installed_runtimes
from radassist.drafting.batching import LARGEST_BATCH, Batcher
from radassist.drafting.devices import Device
from radassist.drafting.model import Model
from radassist.drafting.runtime import Graph
from radassist.errors import RadAssistError
from radassist.workflow.batch import draft_paths
from tests.dicom_files import chest, write_dicom


def torch_on_cpu(path):
    from radassist.drafting.torch_graph import TorchGraph

    return TorchGraph(path, "cpu")


RUNTIMES = [Runtime(Device.CUDA, "torch on the CPU", torch_on_cpu), *installed_runtimes()]


@pytest.fixture(scope="module")
def on_cpu():
    return Model(device=Device.CPU)


@pytest.fixture
def install(monkeypatch):
    def install(*loaders):
        runtimes = [Runtime(Device.CUDA, f"GPU {n}", load) for n, load in enumerate(loaders, 1)]
        monkeypatch.setattr(accelerators, "installed_runtimes", lambda: runtimes)

    return install


@pytest.fixture
def unchecked(monkeypatch):
    """Saves encoding the trial images, where they are not what is tested."""
    monkeypatch.setattr(accelerators, "check_agreement", lambda *_: None)


def sound(path):
    graph = Graph(path)
    return lambda grey: graph(grey=grey)[0]


def out_of_memory(_):
    raise RuntimeError("Out of memory.\nA long trace follows.")


def probabilities(draft):
    return [finding.probability for finding in draft.findings]


@pytest.mark.parametrize("runtime", RUNTIMES, ids=lambda runtime: runtime.name)
def test_each_runtime_gives_the_probabilities_of_the_cpu(runtime, on_cpu, monkeypatch, tmp_path):
    monkeypatch.setattr(accelerators, "installed_runtimes", lambda: [runtime])
    for n, pixels in enumerate([chest(), chest()[40:, 30:], chest()[:-60]]):
        write_dicom(tmp_path / f"{n}.dcm", pixels, PatientID=str(n), StudyInstanceUID=f"2.25.{n}")
    results = list(draft_paths([tmp_path], force=True))
    assert [result.name for result in results] == ["2.25.0", "2.25.1", "2.25.2"]
    for result in results:
        assert result.as_json()["device"] == runtime.name, result.placement
        expected = probabilities(on_cpu.draft(result.study, force=True))
        assert probabilities(result.draft) == pytest.approx(expected, abs=0.02)


def test_the_first_runtime_that_starts_is_used(install, unchecked):
    install(out_of_memory, sound, sound)
    assert str(Model().placement) == "GPU 2"


@pytest.mark.parametrize("error", [0.1, np.nan])
def test_a_gpu_that_computes_wrongly_is_not_used(monkeypatch, on_cpu, error):
    shifted = Runtime(Device.CUDA, "GPU", lambda _: lambda grey: grey + error)
    monkeypatch.setattr(accelerators, "installed_runtimes", lambda: [shifted])
    encode, placement = accelerators.choose_gpu(on_cpu.folder, Device.AUTO, lambda grey: grey, 28)
    assert encode is None
    assert str(placement) == "CPU. GPU did not work: its results differ from the CPU's."


@pytest.mark.filterwarnings("ignore:Specified provider")
def test_a_provider_that_onnxruntime_drops_in_silence_is_noticed(on_cpu):
    absent = "DmlExecutionProvider" if sys.platform != "win32" else "CoreMLExecutionProvider"
    with pytest.raises(RadAssistError, match="could not be loaded"):
        accelerators.load_provider(absent, {}, on_cpu.folder / "gate.onnx")


def test_a_device_that_is_asked_for_is_never_replaced(install):
    install(out_of_memory)
    assert str(Model(device=Device.CPU).placement) == "CPU"
    with pytest.raises(RadAssistError, match=r"cuda\. GPU 1 did not work: Out of memory\.$"):
        Model(device=Device.CUDA)
    with pytest.raises(RadAssistError, match=r"coreml\. The installed onnxruntime does not have"):
        Model(device=Device.COREML)


def test_a_windows_machine_without_a_gpu_is_not_at_fault(monkeypatch):
    included = Runtime(Device.DIRECTML, "DirectML", out_of_memory)
    monkeypatch.setattr(accelerators, "installed_runtimes", lambda: [included])
    placement = Model().placement
    assert "DirectML did not work" in placement.reason
    assert not placement.gpu_failed


def test_a_gpu_without_its_support_is_pointed_out(install, monkeypatch):
    install()
    monkeypatch.setattr(accelerators, "has_nvidia_gpu", lambda: True)
    assert "GPU support is not installed" in Model().placement.reason


def test_when_a_gpu_fails_midway_the_cpu_drafts_and_says_so(install, unchecked, tmp_path, capsys):
    install(lambda _: out_of_memory)
    for n in range(2):
        write_dicom(tmp_path / f"{n}.dcm", chest(), StudyInstanceUID=f"2.25.{n}")
    assert main(["draft", "--json", str(tmp_path)]) == 0
    out, err = capsys.readouterr()
    assert out.count('"drafted"') == out.count('"CPU"') == 2
    assert err == "radassist: drafting on the CPU. GPU 1 stopped working: Out of memory.\n"


def test_images_that_wait_go_together_and_each_gets_its_own_tokens():
    sizes, begun, callers = [], threading.Event(), LARGEST_BATCH + 4

    def encode(grey):
        begun.set()
        deadline = time.monotonic() + 60
        while not sizes and len(batcher.waiting) < callers - 1 and time.monotonic() < deadline:
            time.sleep(0.01)
        sizes.append(len(grey))
        return -grey

    batcher = Batcher(encode)
    with ThreadPoolExecutor(callers) as threads:
        first = threads.submit(batcher, np.zeros((1, 1)))
        assert begun.wait(60)
        rest = threads.map(batcher, np.arange(1, callers).reshape(-1, 1, 1))
    assert [tokens.item() for tokens in (first.result(), *rest)] == [-n for n in range(callers)]
    assert sizes == [1, LARGEST_BATCH, 3]


@pytest.mark.skipif(accelerators.has_nvidia_gpu(), reason="torch may be what runs this GPU")
def test_torch_is_not_imported_where_there_is_no_gpu():
    code = "import sys, radassist.drafting.model as m; m.Model(); sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
