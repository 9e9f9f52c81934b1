"""The commands under `torchrun`."""

import os
import subprocess
import sys

from radassist.drafting.model import Model
from radassist.records.models import ModelVersions
from tests.learning.site_reports import write_export

SAME_AS_ALONE = """
import torch
from radassist.errors import RadAssistError
from radassist.learning.optimising import fit
from radassist.learning.parallel import by_leader, process_group

def weights():
    torch.manual_seed(0)
    x, w = torch.randn(33, 4), torch.randn(4, requires_grad=True)
    fit([w], lambda rows: (x[rows] @ w - 1).square().mean(), 33, epochs=3, learning_rate=0.1)
    return w

def refuse():
    raise RadAssistError("refused")

alone = weights()
with process_group():
    torch.testing.assert_close(weights(), alone)
    try:
        by_leader(refuse)
    except RadAssistError as error:
        print(error)
"""


def torchrun(*arguments):
    launcher = ["-m", "torch.distributed.run", "--standalone", "--local-addr=127.0.0.1"]
    done = subprocess.run(
        [sys.executable, *launcher, "--nproc-per-node=2", *map(str, arguments)],
        env=os.environ | {"OMP_NUM_THREADS": "1", "CUDA_VISIBLE_DEVICES": ""},
        capture_output=True,
        text=True,
        timeout=900,
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_two_processes_learn_what_one_would_and_share_a_refusal(tmp_path):
    (tmp_path / "script.py").write_text(SAME_AS_ALONE)
    assert torchrun(tmp_path / "script.py").count("refused") == 2


def test_train(trained, tmp_path):
    folder = tmp_path / "model"
    options = ["--data", trained.data, "--cache", tmp_path / "cache", "-o", folder]
    one_drafter = tmp_path / "recipe.toml"
    one_drafter.write_text(trained.recipe.read_text().partition("[drafters.kerp]")[0])
    torchrun("-m", "radassist", "train", one_drafter, *options)
    assert "pleural_effusion" not in Model(folder).unchecked


def test_finetune(trained, tmp_path):
    versions = ModelVersions()
    versions.activate(versions.add(trained.folder))
    printed = torchrun("-m", "radassist", "finetune", write_export(tmp_path), "--activate")
    assert printed.count("New findings: accepted") == 1
    assert f"Activated {versions.active()}" in printed
    assert len(versions.stored()) == 2
