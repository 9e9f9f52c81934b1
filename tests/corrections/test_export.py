import json
import shutil
from contextlib import closing

import numpy as np
import pytest
import torch
from PIL import Image, ImageDraw

from radassist.errors import RadAssistError
from radassist.exchange.training_export.folder import read_export
from radassist.language.labeller import label_report
from radassist.language.tags import Side, State
from radassist.learning.collections import read_collection
from radassist.learning.targets import TARGETS, label_loss
from radassist.records.audit import audit_trail
from radassist.records.corrections.cases import LoggedCases
from radassist.records.entries import DrawnBox
from radassist.records.store import Records
from radassist.workflow.corrections.exporting import Contents, export_training
from tests.dicom_files import chest, pattern
from tests.reporting.drafts import draft_with
from tests.site_records import everything_in, sign, statement

PATIENT = {
    "PatientName": "Okafor^Ngozi",
    "PatientID": "MRN448812",
    "PatientBirthDate": "19610314",
    "InstitutionName": "Lakeside Infirmary",
    "ReferringPhysicianName": "Lindqvist^Per",
}
TEXT = """INDICATION: Fell at the Ferryboat Inn.
FINDINGS:
Ngozi Okafor (MRN448812, ACC90417) has a small left pleural effusion, new since 02/03/2026.
No pneumothorax. Lindqvist was phoned on 555-010-4477 by Quist.
IMPRESSION:
Possible right lower lobe nodule behind a zebra pendant."""


@pytest.fixture
def out(tmp_path):
    return tmp_path / "export"


def test_only_listed_fields_leave_and_no_identifier(records, study, images, out, command):
    signed = sign(records, study("ACC90417", **PATIENT), TEXT)
    shutil.rmtree(images)
    status, said, _ = command("export-training", out)
    assert (status, said.splitlines()[0]) == (0, "Exported 1 report and 1 image, de-identified.")

    line = json.loads((out / "cases.jsonl").read_text())
    assert list(line) == [
        *("format", "study", "patient", "images", "findings", "impression"),
        *("sentences", "evidence", "synthetic"),
    ]
    assert "has a small left pleural effusion, new since XXXX." in line["findings"]
    assert Image.open(out / line["images"][0]["file"]).info == {}
    written = everything_in(out).lower()
    secrets = "okafor ngozi 448812 90417 1961 2026 lakeside lindqvist quist imelda 4477 ferryboat"
    for secret in (*secrets.split(), "source-", "2.25.", signed.key, signed.images[0].instance_uid):
        assert secret.encode() not in written
    assert audit_trail(records.database)[-1].action == "exported for training, de-identified"


def test_pseudonyms_are_stable_for_a_patient_and_differ_between_sites(
    records, study, out, tmp_path
):
    studies = [study("A1", **PATIENT), study("A2", **PATIENT | {"PatientName": "Eze^Ngozi"})]
    for one in (*studies, study("A3")):
        sign(records, one, TEXT)
    export_training(records, out)
    first, second, third = patients = [case.patient for case in read_export(out)]
    assert first == second != third
    assert [case.patient for case in LoggedCases(records)] == patients
    with closing(Records(tmp_path / "elsewhere")) as elsewhere:
        sign(elsewhere, studies[0], TEXT)
        assert next(iter(LoggedCases(elsewhere))).patient != first


def test_images_with_text_are_masked_or_held_back_and_counted(records, study, out, tmp_path):
    picture = Image.fromarray(pattern(300, 300) // 2)
    ImageDraw.Draw(picture).text((6, 6), "OKAFOR NGOZI 448812", 255)
    sign(records, study("TEXT", np.asarray(picture)), TEXT)
    sign(records, study("FLAGGED", BurnedInAnnotation="YES"), TEXT)
    sign(records, study("NO-CHEST", Modality="US"), TEXT)
    sign(records, study("PLAIN"), TEXT)
    result = export_training(records, out)
    assert (result.images, result.images_masked, result.images_held_back) == (2, 1, 2)
    assert json.loads((out / "summary.json").read_text())["reports_without_image"] == 2
    assert len(list(out.glob("images/*"))) == 2
    masked, _ = read_export(out)
    assert not np.asarray(Image.open(masked.images[0].path))[6:18, 6:110].any()

    assert export_training(records, tmp_path / "all", contents=Contents.IDENTIFIED).images == 4
    assert b"Ngozi Okafor" in everything_in(tmp_path / "all")


def test_a_synthetic_export_has_the_findings_and_no_typed_text(records, study, out, command):
    sign(records, study("A1"), TEXT)
    status, said, _ = command("export-training", out, "--synthetic")
    counts = json.loads((out / "summary.json").read_text())
    assert counts["rare_grams_surviving"] / counts["rare_grams"] < 0.1
    assert status == 0
    assert f"{counts['rare_grams_surviving']} of {counts['rare_grams']}" in said
    (case,) = read_export(out)
    text = " ".join(sentence.text for sentence in case.sentences)
    assert case.synthetic
    assert not {"small", "XXXX", "new", "behind", "phoned"} & set(text.split())
    assert {tag: (one.state, one.side) for tag, one in label_report(text).items()} == {
        tag: (one.state, one.side) for tag, one in case.evidence.items()
    }


def test_the_share_of_rare_grams_counts_what_does_survive(records, study, out, tmp_path):
    sign(records, study("A1"), "Left pleural effusion.")
    export_training(records, out, contents=Contents.SYNTHETIC)
    plain = next(read_export(out)).sentences[0].text
    sign(records, study("A2"), plain)
    result = export_training(records, tmp_path / "again", contents=Contents.SYNTHETIC)
    assert result.rare_grams_surviving == result.rare_grams > 0


def test_train_reads_an_export(records, study, out):
    box = {"pleural_effusion": DrawnBox(0, (0.6, 0.6, 0.2, 0.2))}
    sign(records, study("DRAFTED"), TEXT, draft_with(), boxes=box)
    sign(records, study("IMPORTED", chest(), ViewPosition="PA"), "Cardiomegaly.", imported=True)
    sign(records, study("NO-CHEST"), "Cardiomegaly.", imported=True)
    retracted = sign(records, study("RETRACTED"), TEXT, draft_with())
    records.reports.retract(retracted.key, statement("Wrong patient."))
    assert export_training(records, out).reports == 3

    drafted, imported = read_collection(out)
    assert (drafted.labels["pleural_effusion"], drafted.labels["pneumothorax"]) == (1, 0)
    assert "nodule_or_mass" not in drafted.labels
    assert drafted.boxes == (("pleural_effusion", (0.6, 0.6, 0.2, 0.2)),)
    assert drafted.sides == {"pleural_effusion": Side.LEFT}
    assert (imported.findings, imported.projection, imported.lateral) == (
        "Cardiomegaly.",
        "PA",
        False,
    )
    assert next(read_export(out)).evidence["nodule_or_mass"].state is State.UNSURE


def test_a_folder_in_use_is_left_alone_and_a_stopped_export_leaves_nothing(records, study, out):
    with pytest.raises(RadAssistError, match="no signed reports"):
        export_training(records, out)
    for name in ("A1", "A2"):
        sign(records, study(name), TEXT)

    def stop(stage, done, total):
        if done:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        export_training(records, out, progress=stop)
    assert list(out.iterdir()) == []
    export_training(records, out)
    before = everything_in(out)
    with pytest.raises(RadAssistError, match="is not empty"):
        export_training(records, out, contents=Contents.SYNTHETIC)
    assert everything_in(out) == before


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"format":1', '"format":99', "line 1: it is from a newer RadAssist"),
        ('"pneumothorax"', '"dragon"', "'dragon' is not a finding"),
        ("-0.png", "-9.png", "is missing"),
        ("}\n", "", "line 1"),
    ],
)
def test_a_damaged_export_is_named(records, study, out, old, new, cause):
    sign(records, study("A1"), TEXT)
    export_training(records, out)
    (out / "cases.jsonl").write_text((out / "cases.jsonl").read_text().replace(old, new))
    with pytest.raises(RadAssistError, match=cause):
        list(read_export(out))


def test_train_learns_less_from_silence_than_from_a_denial(records, study, out):
    for accession, text in {"A1": "No hiatal hernia.", "A2": "Cardiomegaly."}.items():
        sign(records, study(accession), text, draft_with(), written=())
    export_training(records, out)
    logits = torch.zeros(2, len(TARGETS), requires_grad=True)
    label_loss(logits, read_collection(out)).backward()
    denied, unmentioned = logits.grad[:, TARGETS.index("hernia")].tolist()
    assert denied == pytest.approx(3 * unmentioned)
    assert unmentioned > 0


@pytest.mark.parametrize(
    ("name", "sentence", "tag"),
    [
        ("No^Min-su", "No pneumothorax.", "pneumothorax"),
        ("Okafor^Ngozi", "A pneumothorax as seen by Quist is not present.", "pneumothorax"),
        ("Free^Ann", "The lungs are free of consolidation.", "lung_opacity"),
    ],
)
def test_removing_words_never_turns_a_denial_into_a_finding(
    records, study, out, name, sentence, tag
):
    sign(records, study("A1", PatientName=name), sentence)
    export_training(records, out)
    (case,) = read_export(out)
    read = label_report(case.sentences[0].text)
    assert case.evidence[tag].state is State.ABSENT
    assert tag not in read or read[tag].state is State.ABSENT
