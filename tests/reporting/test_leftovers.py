"""A stock sentence that the reader's own change has made wrong is never signed unnoticed."""

import pytest

from radassist.records.settings import NORMAL_REPORT
from radassist.reporting.checks import open_items
from tests.reporting.desk import Desk
from tests.reporting.drafts import draft_with


def listed(desk):
    items = open_items(desk.report, desk.manuscript.passages, normal_report=NORMAL_REPORT)
    return [item.text.split(":")[0] for item in items]


@pytest.fixture(params=["draft", "normal report"])
def normal(request):
    desk = Desk(draft_with())
    if request.param == "normal report":
        desk.writing.report_normal()
    return desk


@pytest.mark.parametrize(
    ("words", "kinds"),
    [
        ("Cavity in the right apex.", ["Not in the impression"]),
        ("Well-defined lucency not seen before.", ["Not in the impression"]),
        ("Left hilar lymphadenopathy.", ["Not in the impression"]),
        ("Pneumomediastinum.", ["Contradiction", "Not in the impression"]),
        ("Lytic lesion of the left fifth rib.", ["Contradiction", "Not in the impression"]),
        ("Right clavicle fracture.", ["Contradiction"]),
        ("The trachea is midline.", []),
        ("There is no free air.", []),
        ("Two images were obtained.", []),
        ("Old rib fracture.", []),
        ("The cardiothoracic ratio is 0.45.", []),
    ],
)
def test_a_finding_added_to_a_normal_report(normal, words, kinds):
    normal.change("\n\nIMPRESSION", f"\n{words}\n\nIMPRESSION")
    assert listed(normal) == kinds


def test_an_impression_of_the_readers_own_is_trusted(normal):
    normal.change("\n\nIMPRESSION", "\nCavity in the right apex.\n\nIMPRESSION")
    normal.change("No acute cardiopulmonary abnormality.", "Suggest CT.")
    assert listed(normal) == []


def test_a_finding_deleted_from_the_findings_alone():
    desk = Desk(draft_with(lung_opacity="present"))
    stated = desk.manuscript.passages[0].text
    desk.change(stated, "Right lower lobe consolidation.")
    assert listed(desk) == []
    desk.change("Right lower lobe consolidation.\n", "")
    assert listed(desk) == ["In the impression, but not in the findings"]
