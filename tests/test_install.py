"""The product as pip installs it, away from the checkout."""

import json
import os
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

from radassist.imaging.sample import sample_radiograph

ROOT = Path(__file__).parent.parent

# Runs the installed command where torch cannot be imported and nothing can connect.
ISOLATED = """
import runpy, sys

def refuse(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo"):
        raise SystemExit("tried the network")

sys.addaudithook(refuse)
sys.modules.update(torch=None, transformers=None, onnx=None, scipy=None, sklearn=None)
sys.argv.pop(0)
runpy.run_path(sys.argv[0], run_name="__main__")
"""


def pip(*arguments):
    command = [sys.executable, "-m", "pip", *arguments, "--quiet", "--no-deps"]
    subprocess.run([*command, "--no-build-isolation"], check=True)


def wheel(folder):
    pip("wheel", ROOT, "--wheel-dir", folder)
    return next(folder.glob("*.whl"))


def git_url(folder):
    if not (ROOT / ".git").exists():
        pytest.skip("not a git checkout")
    return f"git+{ROOT.as_uri()}"


@pytest.mark.parametrize("source", [wheel, git_url])
def test_installed_command_drafts_offline_without_torch(source, tmp_path):
    site = tmp_path / "site"
    pip("install", source(tmp_path), "--target", site)
    # -S skips the editable install of the checkout, so only the copy above can be imported.
    path = os.pathsep.join([str(site), sysconfig.get_path("purelib")])
    command = [sys.executable, "-S", "-c", ISOLATED, site / "bin" / "radassist"]
    result = subprocess.run(
        [*command, "draft", "--json", sample_radiograph().with_name("RG1_J2KR.dcm")],
        env=os.environ | {"PYTHONPATH": path},
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    assert result.returncode == 0, result.stderr
    draft = json.loads(result.stdout)
    assert draft["status"] == "drafted"
    assert len(draft["findings"]) == 17
    assert {sentence["section"] for sentence in draft["sentences"]} == {"findings", "impression"}
    assert (site / "radassist" / "models" / "LICENSE").exists()
