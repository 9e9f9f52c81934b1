import pytest

from radassist.records.settings import Settings
from radassist.reporting.checks import open_items
from radassist.reporting.critical import critical_results
from radassist.reporting.passages import match_passages
from radassist.reporting.report import Report

LISTED = Settings().critical_results


def kinds(findings, impression):
    report = Report(f"INDICATION: ?pneumothorax\nFINDINGS:\n{findings}\nIMPRESSION:\n{impression}")
    items = open_items(report, match_passages(report, ()), critical=LISTED)
    return [item.text.split(":")[0] for item in items]


@pytest.mark.parametrize(
    ("findings", "impression", "kind"),
    [
        ("Small left pleural effusion.", "Right pleural effusion.", "Left and right disagree"),
        ("Fracture of the left clavicle.", "Right clavicle fracture.", "Left and right disagree"),
        ("Left IJ line in the SVC.", "Right IJ line is well placed.", "Left and right disagree"),
        ("Opacity in the RLL.", "Left lower lobe pneumonia.", "Left and right disagree"),
        ("Left effusion.", "Bilateral effusions.", "Left and right disagree"),
        ("No pneumothorax.", "Small right pneumothorax.", "Contradiction"),
        ("The heart is enlarged.", "Normal heart size.", "Contradiction"),
        ("The lungs are clear.", "Right lower lobe pneumonia.", "Contradiction"),
        ("Large left effusion.", "No acute cardiopulmonary abnormality.", "Contradiction"),
        ("Free air under the diaphragm.", "No acute abnormality.", "Not in the impression"),
        ("Free air under the diaphragm.", "Normal chest.", "Not in the impression"),
        ("Basal opacity, atelectasis or pneumonia.", "No acute findings.", "Contradiction"),
        ("Is that a skin fold?", "Normal.", "Unanswered"),
        ("A line ends in the [place].", "Line as described.", "Not filled in"),
        ("The lungs are clear.", "", "Empty section"),
        ("", "Normal.", "Empty section"),
    ],
)
def test_what_is_wrong_is_listed(findings, impression, kind):
    assert kind in kinds(findings, impression)


@pytest.mark.parametrize(
    ("findings", "impression"),
    [
        ("Left effusion. No right effusion.", "Left pleural effusion."),
        ("Left effusion. Right effusion.", "Bilateral effusions."),
        ("Bilateral effusions.", "Effusions, larger on the right."),
        ("Left basal atelectasis. The lungs are otherwise clear.", "Left basal atelectasis."),
        ("The lungs are clear. Calcified granuloma.", "No acute abnormality."),
        ("Old rib fracture. No acute fracture.", "No acute abnormality."),
        ("Streaky left opacity. No focal consolidation.", "Left opacity, likely scarring."),
        ("Streaky basal opacity, likely scarring.", "No acute findings."),
        ("A feeding tube is in place.", "The chest tube has been removed."),
        ("Mild cardiomegaly.", "No acute cardiopulmonary abnormality."),
    ],
)
def test_what_radiologists_often_write_passes(findings, impression):
    assert kinds(findings, impression) == []


def results(text, listed=LISTED):
    return critical_results(match_passages(Report(text), ()), listed)


@pytest.mark.parametrize(
    ("text", "result"),
    [
        ("Tiny right apical pneumothorax.", "pneumothorax"),
        ("Cannot exclude a small pneumothorax.", "pneumothorax"),
        ("Left hydropneumothorax.", "pneumothorax"),
        ("No effusion, but there is a small PTX.", "pneumothorax"),
        ("No change in the left pneumothorax.", "pneumothorax"),
        ("Pneumoperitoneum.", "free air"),
        ("There is gas beneath the right hemidiaphragm.", "free air"),
        ("The ET tube tip is in the right main bronchus.", "malpositioned device"),
        ("The NG tube is coiled in the esophagus.", "malpositioned device"),
        ("The NG tube tip is in the distal oesophagus.", "malpositioned device"),
        ("The tube should be withdrawn 3 cm.", "malpositioned device"),
        ("Mal-positioned PICC.", "malpositioned device"),
        ("The mediastinum is widened.", "widened mediastinum"),
        ("Mediastinal widening.", "widened mediastinum"),
    ],
)
def test_a_critical_result_is_found_however_it_is_worded(text, result):
    assert results(text) == (result,)


@pytest.mark.parametrize(
    "text",
    [
        "No pneumothorax or free air.",
        "The pneumothorax has resolved.",
        "The mediastinum is not widened.",
        "No mediastinal widening.",
        "The ET tube ends 4 cm above the carina.",
        "The tube is not malpositioned.",
        "INDICATION: Rule out pneumothorax.\nFINDINGS: Clear lungs.",
    ],
)
def test_a_denied_result_needs_no_call(text):
    assert results(text) == ()


def test_a_site_lists_its_own_results_with_their_other_names():
    listed = ["Tuberculosis, TB", "a+b (", "Pleural effusion"]
    assert results("Findings suggest active TB.", listed) == ("Tuberculosis",)
    assert results("Left effusion. Pneumothorax.", listed) == ("Pleural effusion",)
    assert results("No evidence of tuberculosis.", listed) == ()
