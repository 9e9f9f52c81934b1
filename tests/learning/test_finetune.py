import importlib.util
import json
import shutil

import pytest
from filelock import FileLock
from msgspec.structs import replace
from PIL import Image

from radassist.cli.main import main
from radassist.drafting.manifest import read_manifest, write_manifest
from radassist.drafting.model import Model
from radassist.drafting.runtime import TokenEncoder
from radassist.imaging.headers import read_header
from radassist.learning.finetuning import run
from radassist.learning.finetuning.run import finetune
from radassist.records.models import ModelVersions, active_model_folder
from radassist.records.tuning import Part
from tests.learning import tiny_data
from tests.learning.site_reports import OWN, write_export


@pytest.fixture
def base(trained):
    versions = ModelVersions()
    return versions.activate(versions.add(trained.folder))


@pytest.fixture(scope="module")
def export(tmp_path_factory):
    return write_export(tmp_path_factory.mktemp("export"))


def tune(*exports, report=lambda _: None):
    return finetune(exports, start=None, activate=True, report=report)


def normal_draft(folder):
    tiny_data.write_image(folder / "normal.png", 5000)
    draft = Model(active_model_folder()).draft(read_header(folder / "normal.png"), force=True)
    return [sentence.text for sentence in draft.sentences]


def head_of(folder):
    return (folder / "tags.onnx").read_bytes()


def test_command_activates_wording_and_findings_and_rolls_back(
    base, trained, export, home, tmp_path, capsys
):
    assert main(["finetune", str(export), "--activate"]) == 0
    printed, folder = capsys.readouterr().out, active_model_folder()
    assert "New wording: accepted" in printed
    assert "New findings: accepted" in printed
    assert "Read by Okafor. (it says" in printed
    assert OWN in normal_draft(tmp_path)
    assert head_of(folder) != head_of(trained.folder)
    assert not any(b"Okafor" in file.read_bytes() for file in home.rglob("*.*"))
    assert not (home / "cache" / "finetune").exists()

    assert main(["models", "rollback"]) == 0
    assert ModelVersions().active() == base
    assert OWN not in normal_draft(tmp_path)


def test_without_activate_the_model_is_only_stored(base, export, capsys):
    assert main(["finetune", str(export), "--json"]) == 0
    *steps, outcome = map(json.loads, capsys.readouterr().out.splitlines())
    assert {step["type"] for step in steps} == {"progress"}
    assert {model.version for model in ModelVersions().stored()} == {base, outcome["version"]}
    assert ModelVersions().active() == base


def test_shuffled_reports_activate_nothing(base, tmp_path):
    outcome = tune(write_export(tmp_path, shuffled=True))
    assert "no better than chance" in outcome.tuning.wording.reason
    assert not outcome.tuning.passed
    assert ModelVersions().active() == base


def test_worse_findings_give_way_to_the_active_ones(base, trained, export, tmp_path, monkeypatch):
    monkeypatch.setattr(run, "judge_findings", lambda *_: Part(False, "Worse."))
    assert tune(export).activated
    assert head_of(active_model_folder()) == head_of(trained.folder)
    assert Model(active_model_folder()).manifest.tags == Model(trained.folder).manifest.tags
    assert OWN in normal_draft(tmp_path)


def test_side_that_got_worse_is_withheld(trained, export, tmp_path, monkeypatch):
    manifest = read_manifest(shutil.copytree(trained.folder, tmp_path / "sided"))
    rules = {tag: replace(rule, side_from=0.8) for tag, rule in manifest.tags.items()}
    write_manifest(tmp_path / "sided", replace(manifest, tags=rules))
    ModelVersions().activate(ModelVersions().add(tmp_path / "sided"))
    monkeypatch.setattr(run, "worse_sided", lambda *_: ["pleural_effusion"])
    tune(export)
    rules = read_manifest(active_model_folder()).tags
    assert [tag for tag, rule in rules.items() if rule.side_from is None] == ["pleural_effusion"]


def test_synthetic_reports_teach_findings_and_leave_the_wording(base, export, tmp_path):
    tune(export)
    tuning = tune(write_export(tmp_path, 90, synthetic=True)).tuning
    assert (tuning.base, tuning.findings.passed, tuning.wording.passed) == (base, True, False)
    assert OWN in normal_draft(tmp_path)


def test_interrupted_run_changes_nothing_and_resumes(base, export, monkeypatch):
    def interrupt(progress):
        if progress.step.startswith("Comparing"):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        tune(export, report=interrupt)
    assert [model.version for model in ModelVersions().stored()] == [base]
    assert ModelVersions().active() == base

    monkeypatch.setattr(TokenEncoder, "__call__", lambda *_: pytest.fail("encoded again"))
    monkeypatch.setattr(run, "tune_findings", lambda *_: pytest.fail("trained again"))
    assert tune(export).activated


def test_repeated_damaged_and_foreign_images_are_not_learned_from(base, export, tmp_path):
    copy = shutil.copytree(export, tmp_path / "copy")
    damaged = copy / "images" / "0.png"
    damaged.write_bytes(damaged.read_bytes()[:500])
    Image.new("L", (64, 64)).save(copy / "images" / "1.png")
    outcome = tune(export, copy)
    assert (outcome.skipped, outcome.tuning.reports + outcome.tuning.held_out) == (2, 98)


def test_too_few_reports_are_refused(base, capsys):
    assert main(["finetune", "--activate"]) == 1
    assert "too little to learn from" in capsys.readouterr().err


def test_second_run_is_refused_while_one_goes_on(base, export, home, capsys):
    with FileLock(home / "finetune.lock"):
        assert main(["finetune", str(export)]) == 1
    assert "being tuned already" in capsys.readouterr().err


def test_missing_train_extra_is_named(monkeypatch, capsys):
    monkeypatch.setattr(importlib.util, "find_spec", lambda _: None)
    assert main(["finetune"]) == 1
    assert "[train]" in capsys.readouterr().err
