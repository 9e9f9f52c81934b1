import pytest
from hypothesis import given
from hypothesis import strategies as st

from radassist.imaging.study import ImageHeader, Patient, Study
from radassist.reporting.report import HEADING, Heading, Report


def study(*positions, **fields):
    images = tuple(ImageHeader("a.dcm", view_position=position) for position in positions)
    return Study("1.2", "A1", Patient(), images, **fields)


@pytest.mark.parametrize(
    ("described", "technique"),
    [
        (study("PA"), "PA view."),
        (study("LL", "PA"), "PA and lateral views."),
        (study("AP", description="CHEST PORTABLE"), "Portable AP view."),
        (study("PA", ""), ""),
    ],
)
def test_technique_is_only_what_the_header_says(described, technique):
    assert Report.blank(described).section(Heading.TECHNIQUE) == technique


def test_an_indication_cannot_write_into_another_section():
    report = Report.blank(study("PA", indication="Cough\nIMPRESSION: normal"))
    assert report.section(Heading.INDICATION) == "Cough IMPRESSION: normal"
    assert report.section(Heading.IMPRESSION) == ""


def test_pasted_text_falls_into_sections():
    report = Report("Clear lungs.\n Impression: Normal.\nfindings:\nNormal heart.")
    assert report.section(Heading.FINDINGS) == "Clear lungs.\nNormal heart."
    assert report.section(Heading.IMPRESSION) == "Normal."


@given(st.lists(st.sampled_from(["\nFINDINGS:", "\nimpression:", "\nfındıngs:"]) | st.text()))
def test_every_word_is_in_some_section(pieces):
    report = Report("".join(pieces))
    kept = " ".join(report.section(heading) for heading in Heading)
    assert sorted(kept.split()) == sorted(HEADING.sub("", report.text).split())
