import pytest

from radassist.language.labeller import label_report, label_sentence
from radassist.language.lexicon import ACUTE_TAGS, LUNG_TAGS
from radassist.language.slots import Assessment, Zone
from radassist.language.tags import TAGS, Side, State

# A sentence, then part of the name of each tag asserted (+), doubted (?) or denied (-).
WORDINGS = """
The heart appears moderately enlarged. | +cardio
Cardiothoracic ratio is increased. | +cardio
Gross enlargement of the cardiac shadow. | +cardio
Heart: enlarged. | +cardio
Blunted angle from a sliver of pleural fluid. | +effusion
Plate-like atelectatic change. | +atel
Complete collapse of the left lower lobe. | +atel
Patchy air-space shadowing. | +opacity
RLL PNA | +opacity
Florid pulmonary oedema with upper lobe diversion. | +edema
Tiny apical PTX. | +pneumo
Small volume pneumothorax. | +pneumo
Hydropneumothorax on the right. | +pneumo +effusion
A spiculated lesion measures 2.4 cm. | +nodule
A non-calcified 9 mm nodule. | +nodule
A densely calcified 4 mm nodule. | +granuloma
Over-inflated lungs in keeping with COPD. | +hyper
Poor inspiratory effort. | +low
Biapical fibrotic change. | +scar
Unfolded thoracic aorta. | +aortic
The aortic knuckle is calcified. | +aortic
The aorta is elongated and tortuous. | +aortic
Multilevel endplate osteophytes. | +spine
Degenerative change in the shoulders and thoracic spine. | +spine
Gentle dextroconvex curvature. | +scolio
ETT 4 cm above the carina. | +device
Right IJ line ends in the SVC. | +device
Retrocardiac hiatus hernia. | +hernia
Healed clavicle fx. | +fracture
"""
NEGATIONS = """
No nodule, effusion, or pneumothorax. | -nodule -effusion -pneumo
No nodules, large effusion, left pneumothorax or edema. | -nodule -effusion -pneumo -edema
No lobar pneumonia is present. | -opacity
Neither effusion nor edema is shown. | -effusion -edema
A pneumothorax is not identified. | -pneumo
Effusion and pneumothorax are not seen. | -effusion -pneumo
Pneumothorax: none | -pneumo
Pneumothorax - absent | -pneumo
Pneumothorax? No. | -pneumo
Pleural effusion/pneumothorax: None seen. | -effusion -pneumo
Pneumothorax: There is no pneumothorax. | -pneumo
Lines and tubes: none. | -device
Effusion: small, left. Pneumothorax: no. | +effusion -pneumo
Effusion: yes, pneumothorax: no | +effusion -pneumo
Small effusion: no pneumothorax. | +effusion -pneumo
Lines and tubes: |
No pneumothorax, but there is an effusion. | -pneumo +effusion
No pneumothorax, small left effusion. | -pneumo +effusion
No pneumothorax and a moderate effusion. | -pneumo +effusion
No pneumothorax; atelectasis persists. | -pneumo +atel
No pneumothorax following chest drain insertion. | -pneumo +device
No pneumothorax with the chest tube in place. | -pneumo +device
No pneumothorax is seen, atelectasis at the bases. | -pneumo +atel
No effusion and the heart is enlarged. | -effusion +cardio
Cardiomegaly without edema. | +cardio -edema
Effusion, not loculated. | +effusion
Non-displaced fracture. | +fracture
The heart is not enlarged. | -cardio
The effusion has resolved. | -effusion
The pneumothorax is no longer visible. | -pneumo
Persistent effusion, pneumothorax has resolved. | +effusion -pneumo
Resolved pneumothorax with residual effusion. | -pneumo +effusion
Removal of the left drain and right PICC. | -device
The drain has been removed and a small pneumothorax remains. | -device +pneumo
No opacity concerning for pneumonia. | -opacity
No findings consistent with edema. | -edema
No change in the effusion. | +effusion
No significant interval change in cardiomegaly or edema. | +cardio +edema
The nodule has not increased. | +nodule
The effusion has almost completely resolved. | +effusion
Partial resolution of the consolidation. | +opacity
The effusion has partly resolved. | +effusion
The effusion has not yet cleared. | +effusion
A nodule, not seen on the prior film. | +nodule
Resolution of the effusion and development of a pneumothorax. | -effusion +pneumo
Removal of the chest tube and new right pneumothorax. | -device +pneumo
Resolved effusion, new pneumothorax. | -effusion +pneumo
Negative for pneumothorax, positive for effusion. | -pneumo +effusion
Absent lung markings at the apex consistent with pneumothorax. | +pneumo
No signs of tension in the right pneumothorax. | +pneumo
Not previously seen is a right upper lobe mass. | +nodule
The effusions have resolved on the left but persist on the right. | +effusion
The NG tube tip is not seen. | +device
History of CHF, now has pulmonary edema. | +edema
No new opacity. |
No tension pneumothorax. |
"""
DOUBTS = """
Possible small effusion. | ?effusion
A small pneumothorax cannot be entirely excluded. | ?pneumo
Pneumonia is not excluded. | ?opacity
Cannot rule out a nodule. | ?nodule
Is there a pneumothorax? | ?pneumo
Basal opacity, ?atelectasis | +opacity ?atel
Opacity that may represent atelectasis. | +opacity ?atel
Atelectasis versus scarring. | ?atel ?scar
Basal atelectasis and/or consolidation. | ?atel ?opacity
Possible edema with a large effusion. | ?edema +effusion
Likely atelectasis. | +atel
Correlate clinically for pneumonia. | ?opacity
History of pneumothorax. |
Evaluate for pneumonia. |
Rule out fracture. |
If there is concern for fracture, obtain rib views. |
CT is advised to exclude a mass. |
CT is advised to characterize the mass. | +nodule
Follow up to ensure resolution of the consolidation. | +opacity
"""
LOOKALIKES = """
Pericardial effusion. |
Pleural and pericardial effusions. | +effusion
Extensive subcutaneous emphysema. |
Surgical emphysema in the neck. |
Emphysema in the left chest wall. |
Soft tissue edema. |
No mass effect on the trachea. |
A chest wall mass. |
Degenerative change of both shoulders. |
Vertebral body collapse. |
Fractured sternal wire. |
Calcified aortic valve. |
Calcified aorta and right lung nodule. | +aortic +nodule
Calcified granuloma and a nodule. | +granuloma +nodule
Large right heart border mass. | +nodule
Kerley B lines. | +edema
The trachea is central. |
"""
NORMALS = """
Heart size is normal. | -cardio
Heart and mediastinum are within normal limits. | -cardio
Normal cardiomediastinal contour. | -cardio
Heart size at the upper limit of normal. | -cardio
The heart size is not normal. |
The lungs are otherwise clear. |
The left lung is clear. |
The lungs are clear of consolidation. | -opacity
No acute bony abnormality. |
The bones show no acute abnormality. |
The ribs are intact. | -fracture
"""


def cases(*tables):
    return [line.split(" |") for table in tables for line in table.strip().splitlines()]


@pytest.mark.parametrize(("text", "marks"), cases(WORDINGS, NEGATIONS, DOUBTS, LOOKALIKES, NORMALS))
def test_reads(text, marks):
    states = {"+": State.PRESENT, "?": State.UNSURE, "-": State.ABSENT}
    expected = {
        next(tag for tag in TAGS if f"_{mark[1:]}" in f"_{tag}"): states[mark[0]]
        for mark in marks.split()
    }
    assert {tag: found.state for tag, found in label_report(text).items()} == expected


@pytest.mark.parametrize("text", ["The lungs are clear.", "LUNGS: Clear", "Lung fields clear."])
def test_clear_lungs_deny_every_lung_tag(text):
    assert label_sentence(text).denied == set(LUNG_TAGS)


@pytest.mark.parametrize(
    "text", ["The lungs are hyperinflated but clear.", "Lungs clear apart from emphysema."]
)
def test_clear_lungs_spare_what_the_sentence_asserts(text):
    reading = label_sentence(text)
    assert reading.asserted == {"hyperinflation"}
    assert reading.denied == set(LUNG_TAGS) - {"hyperinflation"}


def test_a_normal_summary_denies_only_acute_tags():
    assert label_sentence("No acute cardiopulmonary process.").denied == set(ACUTE_TAGS)
    assert not label_sentence("Otherwise no acute cardiopulmonary process.").denied


@pytest.mark.parametrize(
    ("text", "places"),
    [
        ("Left effusion and right pneumothorax.", ["left", "right"]),
        ("Effusion on the right with a left pneumothorax.", ["right", "left"]),
        ("Opacity at the left base and right effusion.", ["left lower", "right"]),
        ("Left and right effusions.", ["bilateral"]),
        ("Effusions, right greater than left.", ["bilateral"]),
        ("Right upper and left lower lobe opacities.", ["bilateral"]),
        ("Bibasal atelectasis.", ["bilateral lower"]),
        ("RUL nodule.", ["right upper"]),
        ("Lingular consolidation.", ["left"]),
        ("Left mid zone atelectasis or scarring.", ["left middle", "left middle"]),
        ("Atelectasis and scarring at the right base.", ["right lower", "right lower"]),
        ("Raised right hemidiaphragm and left effusion.", ["left"]),
        ("Left effusion and a raised right hemidiaphragm.", ["left"]),
        ("Left pacemaker and a small effusion.", ["", ""]),
        ("Right pneumothorax with mediastinal shift to the left.", ["right"]),
        ("Pneumothorax with mediastinal shift to the left.", [""]),
        ("Pneumothorax shifting the trachea to the left.", [""]),
        ("Effusion and left ventricular prominence.", [""]),
        ("Opacity obscuring the right heart border.", ["right"]),
        ("Right apical pneumothorax.", ["right"]),
        ("Pneumothorax: small, right.", ["right"]),
        ("Right lung: upper zone nodule.", ["right upper"]),
    ],
)
def test_places(text, places):
    mentions = label_sentence(text).mentions
    assert [" ".join(filter(None, (m.side, m.zone))) for m in mentions] == places


def test_an_assertion_outweighs_a_denial_and_keeps_its_own_side():
    report = "The lungs are clear. No right nodule.\nNodule at the left apex."
    assert label_report(report)["nodule_or_mass"] == Assessment(
        tag="nodule_or_mass", state=State.PRESENT, side=Side.LEFT, zone=Zone.UPPER
    )


def test_two_sides_in_a_report_are_bilateral():
    assert label_report("Left effusion. Right effusion.")["pleural_effusion"].side is Side.BILATERAL


def test_reads_a_long_run_of_findings():
    assert label_sentence("atelectasis and scarring and " * 50).asserted == {
        "atelectasis",
        "scarring",
    }


@pytest.mark.parametrize(
    ("text", "tag", "denied"),
    [
        ("The lung parenchyma is clear.", "lung_opacity", True),
        ("Lung zones are clear.", "lung_opacity", True),
        ("The upper lung zones are clear.", "lung_opacity", False),
        ("Unremarkable lungs.", "lung_opacity", True),
        ("Lungs: no abnormality.", "lung_opacity", True),
        ("No abnormality is seen in the lungs.", "lung_opacity", True),
        ("Both lung fields are free of disease.", "lung_opacity", True),
        ("No acute pulmonary disease.", "lung_opacity", True),
        ("No acute pulmonary edema.", "lung_opacity", False),
        ("Unremarkable cardiac silhouette.", "cardiomegaly", True),
        ("The heart has a normal size.", "cardiomegaly", True),
        ("Heart size lies within the expected range.", "cardiomegaly", True),
        ("Cardiac outline is satisfactory.", "cardiomegaly", True),
    ],
)
def test_normal_statements_deny_only_what_they_cover(text, tag, denied):
    assert (tag in label_sentence(text).denied) is denied
