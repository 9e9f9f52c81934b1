import json

import pytest
from msgspec.structs import replace

from radassist.cli.main import main
from radassist.drafting.manifest import read_manifest, write_manifest
from radassist.imaging.sample import sample_radiograph
from radassist.locations import shipped
from radassist.records import models
from radassist.records.models import SHIPPED, ModelVersions, copy_model
from radassist.records.tuning import Part, Tuning, write_tuning


def named_copy(folder, name):
    copy_model(shipped("models"), folder)
    write_manifest(folder, replace(read_manifest(folder), name=name))
    return folder


def tuned_from(base):
    part = Part(True, "")
    return Tuning(
        base=base,
        base_shipped=True,
        compared_with=base,
        reports=150,
        held_out=50,
        wording=part,
        findings=Part(False, ""),
    )


@pytest.fixture
def say(capsys):
    def say(*arguments, status=0):
        assert main(["models", *map(str, arguments)]) == status
        return "".join(capsys.readouterr())

    return say


def test_listing_stores_nothing(say, home):
    assert say().startswith("* shipped")
    assert "nothing to roll back" in say("rollback", status=1)
    assert not home.exists()


def test_added_model_drafts_once_activated_and_rolls_back(say, tmp_path, capsys):
    def effusion_state():
        assert main(["draft", "--json", str(sample_radiograph())]) == 0
        findings = json.loads(capsys.readouterr().out)["findings"]
        return next(f["state"] for f in findings if f["tag"] == "pleural_effusion")

    manifest = read_manifest(named_copy(tmp_path, "north"))
    blind = {tag: replace(rule, checked=False) for tag, rule in manifest.tags.items()}
    write_manifest(tmp_path, replace(manifest, tags=blind))
    say("add", tmp_path)
    say("add", tmp_path)
    assert (len(ModelVersions().stored()), ModelVersions().active()) == (1, SHIPPED)
    (tmp_path / "tags.onnx").unlink()

    say("activate", "nor")
    assert "* north-" in say("list")
    assert effusion_state() == "unchecked"
    assert "is shipped" in say("rollback")
    assert effusion_state() != "unchecked"


def test_site_model_outlives_an_upgrade_which_offers_to_tune_again(
    say, model, tmp_path, monkeypatch
):
    site, newer = named_copy(tmp_path / "site", "site"), named_copy(tmp_path / "new", "newer")
    write_tuning(site, tuned_from(model.version))
    say("add", site, "--activate")
    assert "Wording accepted, findings not accepted" in (listed := say())
    assert "tune it again" not in listed

    monkeypatch.setattr(models, "shipped", lambda _: newer)
    assert "* site-" in (listed := say())
    assert "tune it again" in listed
    assert ModelVersions().base_folder() == newer

    write_tuning(site, tuned_from(models.version_of(newer)))
    say("add", site)
    assert "tune it again" not in say()


def test_what_cannot_draft_is_never_added_or_activated(say, tmp_path):
    assert "not a model folder" in say("add", tmp_path, status=1)
    assert "cannot be a folder's name" in say("add", named_copy(tmp_path, "../up"), status=1)
    assert "No model has" in say("activate", "south", status=1)
    versions = ModelVersions()
    version = versions.add(named_copy(tmp_path, "north"))
    (versions.folder_of(version) / "tags.onnx").write_bytes(b"cut")
    (versions.folder_of(version) / "tuning.json").write_bytes(b"cut")
    assert "tags.onnx" in say("activate", version, status=1)
    assert "* shipped" in say()


def test_damaged_list_of_activations_is_named_and_can_be_mended(say, home):
    (home / "models").mkdir(parents=True)
    (home / "models" / "active.json").write_text("{")
    assert "models activate" in say(status=1)
    say("activate", SHIPPED)
    assert "* shipped" in say()
