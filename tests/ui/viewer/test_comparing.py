"""Measurements and priors."""

import re

import numpy as np
import pytest

from radassist.drafting.draft import Draft, Status, View
from radassist.reporting.report import Heading
from tests.dicom_files import pattern
from tests.ui.driving import PATIENCE_MS, put_cursor_after, text, type_at_end, wait_until_ready
from tests.ui.viewer.viewing import TOP_RIGHT, click, drag, keys, painted, words

BLANK = np.full((500, 1000), 90, np.uint8)


def section(window, heading):
    return window.workstation.reading.report.section(heading)


@pytest.mark.parametrize(
    ("header", "length", "unit"),
    [
        ({"ImagerPixelSpacing": [0.4, 0.1]}, 100, "mm (at the detector)"),
        ({"ImagerPixelSpacing": [0.4, 0.1], "PixelSpacing": [0.36, 0.09]}, 90, "mm (calibrated)"),
        ({}, 632, "pixels"),
    ],
)
def test_the_ruler_says_which_spacing_it_used_and_goes_in_at_the_cursor(
    start, study, header, length, unit
):
    window = start(study(BLANK, **header))
    (view,) = window.viewer.views
    put_cursor_after(window, "COMPARISON: ")
    keys(window, "F6", "R", "V", "M")
    drag(view, (0.2, 0.3), (0.5, 0.5))
    drag(view, (0.5, 0.5), (0.8, 0.7))
    keys(window, "F9")
    number, said = section(window, Heading.COMPARISON).split(" ", 1)
    assert (float(number), said) == (pytest.approx(length, rel=0.01), unit)

    before = text(window)
    keys(window, "Del", "F9")
    assert text(window) == before
    assert "no measurement" in window.viewer.footer.detail.text()


@pytest.mark.parametrize(("position", "turn"), [("PA", "F6"), ("AP", "R")])
def test_the_cardiothoracic_ratio_counts_only_transverse_widths(start, study, position, turn):
    window = start(study(BLANK, ViewPosition=position))
    (view,), order = window.viewer.views, -1 if turn == "R" else 1
    keys(window, "F6", turn, "C")
    drag(view, (0.4, 0.55)[::order], (0.8, 0.8)[::order])
    keys(window, "F9")
    assert "ratio" not in text(window)
    drag(view, (0.9, 0.9)[::order], (0.1, 0.9)[::order])
    keys(window, "F9")
    caveat = " (AP view, which magnifies the heart)" if position == "AP" else ""
    assert f"The cardiothoracic ratio is 0.50{caveat}." in section(window, Heading.FINDINGS)


def test_no_ratio_is_taken_on_a_lateral_and_half_of_one_is_dropped(start, study):
    window = start(study(BLANK, BLANK, views=(View.FRONTAL, View.LATERAL)))
    keys(window, "F6", "C")
    for view in window.viewer.views:
        drag(view, (0.3, 0.5), (0.7, 0.5))
    assert [len(view.scene.measurements) for view in window.viewer.views] == [1, 0]
    keys(window, "Esc")
    assert not window.viewer.views[0].scene.measurements


def open_study(qtbot, window, accession):
    window.workstation.open_accession(accession)
    wait_until_ready(qtbot, window)
    qtbot.waitUntil(
        lambda: all(view.image for view in window.viewer.grid.prior_views), timeout=PATIENCE_MS
    )


def test_the_prior_opens_alongside_with_its_signed_report_and_one_key_cites_it(qtbot, start, study):
    window = start(study(BLANK, accession="A0", StudyDate="20250102", PixelSpacing=[0.1, 0.1]))
    window.workstation.services.update_settings(next_after_signing=False, reader="Reader One")
    earlier, panel = window.workstation.reading, window.viewer.prior
    type_at_end(qtbot, window, " Old <i>rib</i> deformity.")
    study(pattern(), pattern(), views=(View.FRONTAL, View.LATERAL))
    open_study(qtbot, window, "A1")
    assert (panel.signature.text(), panel.report.toPlainText()) == ("No signed report", "")

    open_study(qtbot, window, "A0")
    assert not panel.isVisible()
    earlier = window.workstation.reading
    earlier.sign(despite=earlier.open_items)
    earlier.edit_addendum("Also a granuloma.")
    earlier.sign(despite=earlier.open_items)
    open_study(qtbot, window, "A1")
    (frontal, _), (prior,) = window.viewer.views, window.viewer.grid.prior_views
    assert prior.isVisible()
    assert prior.x() > frontal.geometry().right()
    assert prior.y() == frontal.y()
    assert words(prior, TOP_RIGHT) == ["PRIOR  2 Jan 2025"]
    assert (panel.title.text(), panel.signature.text()) == (
        "Prior: 2 Jan 2025",
        "Signed by Reader One",
    )
    assert re.match(r"ADDENDUM.*Also a granuloma.\n.*<i>rib</i>", panel.report.toPlainText())

    window.report.editor.setFocus()
    keys(window, "F7", "F7")
    assert section(window, Heading.COMPARISON) == "Radiograph of 2 Jan 2025."

    click(prior, (12.5 / 18, 0.5 / 18))
    assert (frontal.heatmap, prior.heatmap) == (None, None)
    keys(window, "M")
    drag(prior, (0.1, 0.5), (0.9, 0.5))
    keys(window, "F9")
    assert "mm (at the detector) on 2 Jan 2025" in text(window)


@pytest.mark.parametrize(
    "differs",
    [
        {"PatientID": "P2"},
        {"IssuerOfPatientID": "G"},
        {"PatientBirthDate": "19600102"},
        {"StudyDate": "20270101"},
    ],
    ids=lambda differs: next(iter(differs)),
)
def test_another_patients_study_or_a_later_one_is_no_prior(start, study, differs):
    study(pattern(), accession="A0", **{"StudyDate": "20250102"} | differs)
    window = start(study(pattern()))
    keys(window, "F6", "P", "F7")
    assert not window.viewer.grid.prior_views
    assert not section(window, Heading.COMPARISON)


def test_late_priors_appear_and_the_reader_steps_through_them_or_puts_them_away(
    qtbot, start, study
):
    window = start(study(pattern()))
    panel = window.viewer.prior
    knee = Draft(status=Status.DECLINED, model="", views=(), reason="Not a chest.")
    study(pattern(), accession="A2", StudyDate="20260101", draft=knee)
    study(pattern(), accession="A3", StudyDate="20240101")
    qtbot.waitUntil(panel.isVisible, timeout=PATIENCE_MS)
    assert panel.title.text() == "Prior 2 of 2: 1 Jan 2024"
    keys(window, "F6", "Shift+P")
    assert panel.title.text() == "Prior 1 of 2: 1 Jan 2026"

    keys(window, "P")
    study(pattern(), accession="A4", StudyDate="20230101")
    window.viewer.comparison.refresh()
    assert not panel.isVisible()
    assert not window.viewer.grid.prior_views


def test_a_retracted_report_is_not_shown_as_the_priors(qtbot, start, study):
    window = start(study(pattern(), accession="A0", StudyDate="20250102"))
    window.workstation.services.update_settings(next_after_signing=False)
    earlier = window.workstation.reading
    earlier.sign(despite=earlier.open_items)
    earlier.retract("Wrong patient")
    study(pattern())
    open_study(qtbot, window, "A1")
    assert window.viewer.prior.signature.text() == "Its report was retracted: Wrong patient"
    assert not window.viewer.prior.report.toPlainText()


def test_a_single_image_keeps_its_height_beside_a_prior_with_two(qtbot, start, study):
    both = (View.LATERAL, View.FRONTAL)
    study(pattern(), pattern(), views=both, accession="A0", StudyDate="20250102")
    window = start(study(pattern()))
    grid = window.viewer.grid
    assert grid.views[0].height() == grid.height()
    assert [view.isVisible() for view in grid.prior_views] == [False, True]
    keys(window, "F6", "Left")
    assert [view.isVisible() for view in grid.prior_views] == [True, False]


def test_the_prior_button_is_dim_when_there_is_no_prior(start, study):
    commands = start(study(BLANK)).viewer.commands
    prior, enlarge = (commands.widgetForAction(a) for a in (commands.prior, commands.enlarge))
    assert not prior.isEnabled()
    assert painted(prior).max() < painted(enlarge).max() / 2
