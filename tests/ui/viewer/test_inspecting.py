from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from radassist.drafting.draft import Heatmap
from radassist.exchange.colour_scale import heat_colours
from radassist.records.settings import Overlay, Settings, load_settings, save_settings
from radassist.records.store import Records
from tests.dicom_files import chest
from tests.reporting.drafts import draft_with, spot
from tests.ui.driving import put_cursor_after, text, type_at_end, wait_until_ready
from tests.ui.viewer.viewing import (
    Button,
    at,
    bare,
    centre,
    click,
    drag,
    keys,
    painted,
    turn_wheel,
)

GREY = np.full((180, 180), 90, np.uint8)
CELL = (11.5 / 18, 6.5 / 18)


def attending(*heatmaps):
    """A draft whose first sentences, the first of them abnormal, have these heatmaps."""
    draft = draft_with(cardiomegaly="present")
    ours = sorted(draft.sentences, key=lambda sentence: not sentence.abnormal)
    maps = [*heatmaps, *[spot(17, 17)] * len(ours)]
    chosen = {id(s): heatmap for s, heatmap in zip(ours, maps, strict=False)}
    sentences = tuple(replace(s, heatmap=chosen[id(s)]) for s in draft.sentences)
    return replace(draft, sentences=sentences), [sentence.text for sentence in ours]


def colour(view):
    return np.ptp(painted(view), axis=2)


def test_the_sentence_under_the_cursor_shows_its_heatmap_and_tag_attention(start, study):
    draft, (first, *_) = attending(replace(spot(6, 11), image=1))
    window = start(study(GREY, GREY, draft=draft))
    viewer = window.viewer
    assert not viewer.footer.legend.isVisible()
    put_cursor_after(window, first)
    assert [view.heatmap for view in viewer.views] == [None, replace(spot(6, 11), image=1)]
    assert viewer.footer.caption.text() == f"Sentence attention: {first}"
    assert viewer.footer.detail.text() == "Attended to: Enlarged cardiac silhouette >99%"
    assert viewer.footer.legend.isVisible()

    keys(window, "F6", "E")
    assert "not on the screen" in viewer.footer.detail.text()
    keys(window, "Esc")
    assert [view.heatmap for view in viewer.views] == [None, None]


@pytest.mark.parametrize("overlay", Overlay)
@pytest.mark.parametrize("spacing", [[0.2, 0.2], [0.3, 0.2]])
def test_the_heatmap_stays_on_its_anatomy_under_every_turn_flip_and_zoom(
    start, study, overlay, spacing
):
    stored = np.zeros((18 * 61, 18 * 75), np.uint8)
    stored[6 * 61 : 7 * 61, 11 * 75 : 12 * 75] = 255
    draft, (first, *_) = attending(spot(6, 11))
    window = start(study(stored, draft=draft, ImagerPixelSpacing=spacing))
    window.workstation.services.update_settings(overlay=overlay)
    (view,) = window.viewer.views
    put_cursor_after(window, first)
    for step, key in enumerate(["F6", "R", "R", "R", "H", "R", "R", "R"]):
        keys(window, key, "=")
        turn_wheel(view, at(view, CELL), step - 2)
        drag(view, at(view, CELL), view.rect().center() + QPoint(30, -20), Button.MiddleButton)
        tinted = colour(view)[:-80] > 20
        assert centre(tinted) == pytest.approx(centre(bare(window, view)), abs=1.5), step


def test_the_colour_scale_is_fixed_and_its_lightness_only_rises(start, study):
    weak = np.ones((18, 18))
    weak[6, 11] = 3
    draft, sentences = attending(spot(6, 11), Heatmap.of(0, weak / weak.sum()))
    window = start(study(GREY, draft=draft))
    (view,) = window.viewer.views
    x, y = at(view, CELL).toTuple()
    for sentence, level in zip(sentences, (1, np.log(3) / np.log(32)), strict=False):
        window.report.editor.go_to(
            text(window).rindex(sentence) if level < 1 else text(window).index(sentence)
        )
        *rgb, alpha = heat_colours(np.array([[level]]))[0, 0].astype(float)
        assert painted(view)[y, x] == pytest.approx(90 + (np.array(rgb) - 90) * alpha / 255, abs=5)

    linear = (heat_colours(np.linspace(0, 1, 17)[np.newaxis])[0, :, :3] / 255) ** 2.2
    # Luminance for full colour vision, then without red cones, then without green ones.
    for weights in ((0.213, 0.715, 0.072), (0.10, 0.79, 0.11), (0.29, 0.67, 0.04)):
        assert np.all(np.diff(linear @ weights) > 0)


def test_outline_and_opacity_change_the_overlay_and_are_remembered(start, study):
    draft, (first, *_) = attending(spot(6, 11))
    window = start(study(GREY, draft=draft))
    (view,), legend = window.viewer.views, window.viewer.footer.legend
    put_cursor_after(window, first)
    x, y = at(view, CELL).toTuple()
    usual, ramp = colour(view)[y, x], legend.grab().toImage()
    keys(window, "F6", "[", "[", "[")
    assert colour(view)[y, x] == pytest.approx(usual / 2, abs=3)
    keys(window, "O")
    assert colour(view)[y, x] == 0
    assert colour(view)[y, x : x + 60].max() > 40
    assert legend.grab().toImage() != ramp
    assert (load_settings().overlay, load_settings().overlay_opacity) == (Overlay.OUTLINE, 0.3)


def test_a_held_key_hides_every_overlay_even_from_the_editor(start, study):
    draft, (first, *_) = attending(spot(6, 11))
    window = start(study(GREY, draft=draft))
    (view,), editor = window.viewer.views, window.report.editor
    keys(window, "F6", "M")
    drag(view, (0.2, 0.7), (0.6, 0.7))
    put_cursor_after(window, first)
    before, key = painted(view), (Qt.Key.Key_F8, Qt.KeyboardModifier.NoModifier)

    QTest.keyPress(editor, *key)
    QApplication.sendEvent(editor, QKeyEvent(QEvent.Type.KeyRelease, *key, autorep=True))
    assert set(np.unique(painted(view))) == {0, 90}
    QTest.keyRelease(editor, *key)
    assert np.array_equal(painted(view), before)

    QTest.keyPress(editor, *key)
    QApplication.sendEvent(window, QEvent(QEvent.Type.WindowDeactivate))
    assert np.array_equal(painted(view), before)


def test_a_click_finds_the_sentences_about_that_region_in_turn(start, study):
    draft, (first, second, *_) = attending(spot(6, 11), spot(6, 11))
    window = start(study(GREY, draft=draft))
    (view,), viewer, found = window.viewer.views, window.viewer, []
    keys(window, "F6", "R", "H")
    for _ in range(3):
        click(view, CELL)
        passage = window.workstation.reading.manuscript.passage_at(window.report.editor.index())
        assert viewer.footer.caption.text().endswith(passage.text)
        found.append((passage.text, passage.start))
    assert {words for words, _ in found} == {first, second}
    assert found[0] == found[2] != found[1]
    assert "2 sentences" in viewer.footer.detail.text()

    click(view, (0.05, 0.05))
    assert viewer.footer.detail.text() == "No sentence is about this region."
    assert view.heatmap is None


def test_the_readers_sentence_shows_the_region_heatmap_of_its_finding_or_none(qtbot, start, study):
    draft = draft_with(nodule_or_mass="unchecked")
    window = start(study(GREY, draft=draft))
    (view,), viewer = window.viewer.views, window.viewer
    type_at_end(qtbot, window, " Left basal atelectasis.")
    assert viewer.footer.caption.text() == "Region heatmap: Atelectasis"
    assert view.heatmap == next(f.heatmap for f in draft.findings if f.tag == "atelectasis")
    assert "Attended" not in viewer.footer.detail.text()
    for sentence in (" Discussed with the ward.", " Right apical nodule."):
        type_at_end(qtbot, window, sentence)
        assert view.heatmap is None


def test_a_hidden_draft_shows_no_overlay(qtbot, start, study):
    draft = draft_with(atelectasis="present")
    draft = replace(
        draft, findings=tuple(replace(f, box=(0.2, 0.2, 0.3, 0.3)) for f in draft.findings)
    )
    folder = study(GREY, draft=draft)
    save_settings(Settings(hide_draft=True))
    window = start(folder)
    (view,) = window.viewer.views
    type_at_end(qtbot, window, "Atelectasis.")
    for finding in draft.findings:
        click(view, finding.peak)
    keys(window, "B")
    assert not colour(view)[60:-80].any()

    window.workstation.reading.reveal()
    put_cursor_after(window, "Atelectasis.")
    assert colour(view)[60:-80].any()


def test_the_reader_moves_resizes_and_draws_a_box_that_is_signed_with_the_report(start, study):
    draft = draft_with(atelectasis="present")
    draft = replace(
        draft, findings=tuple(replace(f, box=(0.2, 0.3, 0.2, 0.1)) for f in draft.findings)
    )
    window = start(study(GREY, GREY, draft=draft))
    window.workstation.services.update_settings(next_after_signing=False)
    (view, other), reading = window.viewer.views, window.workstation.reading
    keys(window, "Esc", "F6", "B")
    assert "First select a finding" in window.viewer.footer.detail.text()

    reading.inspector.at_tag("atelectasis")
    keys(window, "E", "R", "H", "B")
    for start_at, end, box in (
        ((0.3, 0.35), (0.5, 0.45), (0.4, 0.4, 0.2, 0.1)),
        ((0.6, 0.5), (0.7, 0.8), (0.4, 0.4, 0.3, 0.4)),
        ((0.5, 0.5), (0.95, 0.5), (0.7, 0.4, 0.3, 0.4)),
        ((0.3, 0.2), (0.1, -0.2), (0.1, 0.0, 0.2, 0.2)),
    ):
        drag(view, start_at, end)
        assert reading.boxes["atelectasis"].box == pytest.approx(box, abs=0.01)
    keys(window, "Del")
    assert not reading.boxes
    assert not view.box.by_reader

    keys(window, "E")
    drag(other, (0.1, 0.1), (0.6, 0.5))
    assert view.box is None
    reading.sign(despite=reading.open_items)
    drag(other, (0.3, 0.3), (0.6, 0.6))
    records = Records()
    signed = records.reports.history(reading.study.key).report.boxes["atelectasis"]
    records.close()
    assert (signed.image, signed.box) == (1, pytest.approx((0.1, 0.1, 0.5, 0.4), abs=0.01))
    assert other.box.place == signed.box


def test_a_heatmap_goes_with_its_draft(qtbot, start, study):
    window = start(study(chest(), draft=draft_with(cardiomegaly="present")))
    reading = window.workstation.reading
    reading.inspector.at_tag("cardiomegaly")
    assert window.viewer.views[0].heatmap
    reading.redraft({})
    wait_until_ready(qtbot, window)
    assert (window.viewer.views[0].heatmap, window.viewer.footer.caption.text()) == (None, "")


def test_an_image_leaves_the_list_of_open_items_once_it_is_viewed(qtbot, start, study):
    window = start(study(*[chest()] * 5))
    qtbot.waitUntil(lambda: len(window.workstation.reading.manuscript.work.viewed) == 4)
    keys(window, "Ctrl+Return")
    assert window.report.review.lines == ["Not viewed: image 5"]
    window.viewer.footer.more.click()
    qtbot.waitUntil(window.report.review.isHidden)
