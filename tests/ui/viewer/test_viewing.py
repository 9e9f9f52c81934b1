import numpy as np
import pytest
from PySide6.QtCore import QPoint, QRectF
from PySide6.QtTest import QTest

from radassist.drafting.draft import Correction, Status, View
from radassist.ui.viewer.lettering import Align
from tests.dicom_files import chest, pattern, write_dicom
from tests.ui.driving import PATIENCE_MS, text, wait_until_ready
from tests.ui.viewer.viewing import (
    BOTTOM_LEFT,
    TOP_LEFT,
    TOP_RIGHT,
    Button,
    at,
    bare,
    centre,
    click,
    drag,
    keys,
    painted,
    turn_wheel,
    words,
)


def grey_at(window, view, fraction):
    x, y = at(view, fraction).toTuple()
    return bare(window, view)[y, x]


def between_the_corners(window):
    QTest.qWait(1)
    return painted(window.viewer.views[0])[60:-80]


def unviewed(window):
    QTest.qWait(1)
    return [i.text for i in window.workstation.reading.open_items if "viewed" in i.text]


def test_the_frontal_hangs_left_of_the_lateral_whatever_the_files_order(start, study):
    window = start(study(pattern(), pattern(), views=(View.LATERAL, View.FRONTAL)))
    lateral, frontal = window.viewer.views
    assert frontal.isVisible()
    assert lateral.isVisible()
    assert frontal.geometry().right() < lateral.x()
    assert frontal.y() == lateral.y()
    assert words(lateral, BOTTOM_LEFT) == ["Lateral  1/2"]

    QTest.mouseDClick(lateral, Button.LeftButton)
    assert not frontal.isVisible()
    assert lateral.width() == window.viewer.grid.width()
    keys(window, "F6", "E")
    assert frontal.isVisible()


def test_an_image_counts_as_viewed_only_once_it_has_been_on_the_screen(qtbot, start, study):
    window = start(study(*[pattern()] * 5))
    qtbot.waitUntil(lambda: unviewed(window) == ["Not viewed: image 5"], timeout=PATIENCE_MS)
    assert window.viewer.footer.more.text() == "1 more image"
    window.viewer.footer.more.click()
    qtbot.waitUntil(lambda: not unviewed(window), timeout=PATIENCE_MS)
    keys(window, "F6", "Right")
    assert [view.isVisible() for view in window.viewer.views] == [True] * 4 + [False]


def test_an_image_that_has_gone_says_why_is_not_viewed_and_can_come_back(qtbot, start, study):
    path = study(pattern()) / "0.dcm"
    content = path.read_bytes()
    path.unlink()
    window = start(wait=False)
    window.workstation.open_accession("A1")
    wait_until_ready(qtbot, window)
    (view,), reading = window.viewer.views, window.workstation.reading
    assert "0.dcm" in view.message
    keys(window, "F6", "R", "1", "A", "M", "F9", "Del")
    drag(view, QPoint(50, 50), QPoint(90, 90))
    assert unviewed(window)

    path.write_bytes(content)
    reading.update_study(reading.study)
    qtbot.waitUntil(lambda: not unviewed(window), timeout=PATIENCE_MS)


def test_a_left_drag_windows_at_the_full_bit_depth(start, study):
    stored = np.full((600, 600), 30000, np.uint16)
    stored[:, 300:] += 8
    stored[0, :2] = 0, 60000
    window = start(study(stored))
    (view,) = window.viewer.views
    assert grey_at(window, view, (0.75, 0.5)) - grey_at(window, view, (0.25, 0.5)) <= 1

    for _ in range(9):
        drag(view, QPoint(290, 200), QPoint(40, 200))
    before = grey_at(window, view, (0.25, 0.5))
    assert grey_at(window, view, (0.75, 0.5)) - before == pytest.approx(255 * 8 / 117, abs=1.5)
    drag(view, QPoint(200, 200), QPoint(200, 300))
    assert grey_at(window, view, (0.25, 0.5)) < before - 30


@pytest.mark.parametrize("photometric", ["MONOCHROME2", "MONOCHROME1"])
def test_presets_invert_and_reset_act_alike_on_both_polarities(start, study, photometric):
    stored = chest(8) if photometric == "MONOCHROME2" else ~chest(8)
    window = start(study(stored, PhotometricInterpretation=photometric))
    (view,) = window.viewer.views
    first, seen = bare(window, view), {}
    for key in "1230":
        keys(window, "F6", key)
        seen[key] = bare(window, view).mean()
    assert seen["1"] > seen["3"] > seen["2"]
    assert seen["0"] == first.mean()

    lung = grey_at(window, view, (0.3, 0.4))
    keys(window, "I")
    assert grey_at(window, view, (0.3, 0.4)) == pytest.approx(255 - lung, abs=2)
    drag(view, QPoint(200, 200), QPoint(200, 260))
    assert grey_at(window, view, (0.3, 0.4)) < 255 - lung - 10
    keys(window, "R", "H", "+", "Shift+Left", "Space")
    assert np.array_equal(bare(window, view), first)


def test_the_wheel_and_a_right_drag_zoom_about_the_mouse_and_a_middle_drag_pans(start, study):
    stored = np.zeros((600, 500), np.uint8)
    stored[230:250, 190:210] = 255
    window = start(study(stored))
    (view,) = window.viewer.views
    first, spot = bare(window, view), at(view, (0.4, 0.4))

    turn_wheel(view, spot, 2)
    assert bare(window, view).sum() / first.sum() == pytest.approx(1.2**4, rel=0.05)
    drag(view, spot, spot - QPoint(0, 150), Button.RightButton)
    assert bare(window, view).sum() / first.sum() == pytest.approx(4 * 1.2**4, rel=0.05)
    assert centre(bare(window, view)) == pytest.approx(spot.toTuple(), abs=2)
    drag(view, spot, spot + QPoint(60, -40), Button.MiddleButton)
    assert centre(bare(window, view)) == pytest.approx((spot + QPoint(60, -40)).toTuple(), abs=2)
    keys(window, "F6", "=")
    assert np.array_equal(bare(window, view), first)


def test_one_to_one_shows_each_stored_pixel_unblended_however_it_is_turned(start, study):
    stored = np.random.default_rng(0).integers(1, 256, (201, 150), np.uint8)
    window = start(study(stored))
    (view,) = window.viewer.views
    keys(window, "F6", "A")
    for key, change in (
        ("A", np.asarray),
        ("R", lambda shown: np.rot90(shown, -1)),
        ("H", np.fliplr),
        ("V", np.flipud),
        ("L", np.rot90),
        ("L", np.rot90),
        ("V", np.flipud),
    ):
        keys(window, key)
        stored, shown = change(stored), bare(window, view)
        assert np.array_equal(shown[shown.any(axis=1)][:, shown.any(axis=0)], stored), key


def test_a_line_one_pixel_wide_shows_in_a_reduced_image(start, study):
    stored = np.zeros((3001, 2999), np.uint8)
    stored[:, 101::199] = 255
    window = start(study(stored))
    (view,) = window.viewer.views
    lit = bare(window, view)[view.height() // 2] > 4
    assert np.count_nonzero(lit[1:] & ~lit[:-1]) == 15


def test_the_corners_name_patient_date_and_view_and_the_sides_follow_a_flip(start, study):
    header = {"PatientName": "<b>Roe^Jo", "StudyTime": "0905", "ViewPosition": "PA"}
    window = start(study(pattern(), PatientOrientation=["L", "F"], **header))
    (view,) = window.viewer.views
    middle = Align.AlignVCenter
    edges = (
        middle | Align.AlignLeft,
        middle | Align.AlignRight,
        Align.AlignBottom | Align.AlignHCenter,
    )
    assert words(view, TOP_LEFT) == ["<b>Roe, Jo", "P1"]
    assert words(view, TOP_RIGHT) == ["14 Mar 2026 09:05"]
    for key, letters, state in (
        ("F6", "RLF", []),
        ("H", "LRF", ["Flipped"]),
        ("R", "FHR", ["Flipped, rotated 90°"]),
        ("Space", "RLF", []),
        ("V", "RLH", ["Flipped vertically"]),
    ):
        keys(window, key)
        assert [words(view, edge) for edge in edges] == [[letter] for letter in letters]
        assert words(view, BOTTOM_LEFT) == [*state, "PA"]


@pytest.mark.parametrize("orientation", [None, ["L", "L"], ["P", "F"]])
def test_no_side_is_shown_unless_the_header_gives_one_that_fits(start, study, orientation):
    (view,) = start(study(pattern(), PatientOrientation=orientation)).viewer.views
    assert not words(view, Align.AlignVCenter | Align.AlignLeft)


def test_a_multi_frame_file_says_that_only_its_first_frame_is_shown(start, study):
    frames = np.stack([pattern()] * 3).tobytes()
    (view,) = start(study(pattern(), NumberOfFrames=3, PixelData=frames)).viewer.views
    assert "Only the first of 3 frames is shown" in words(view, BOTTOM_LEFT)


def test_pixels_that_are_not_square_keep_the_anatomy_in_shape(start, study):
    window = start(study(np.full((50, 100), 200, np.uint8), ImagerPixelSpacing=[0.4, 0.2]))
    (view,) = window.viewer.views
    for key in ("F6", "R", "A"):
        keys(window, key)
        lit = bare(window, view) > 100
        assert lit.any(axis=0).sum() == pytest.approx(lit.any(axis=1).sum(), abs=2)
    assert view.scene.framing.transform.mapRect(QRectF(0, 0, 1, 1)).width() == 100


def test_letters_typed_while_windowing_go_to_the_report_and_a_click_takes_the_focus(start, study):
    window = start(study(pattern()))
    (view,) = window.viewer.views
    window.report.editor.setFocus()
    drag(view, QPoint(100, 100), QPoint(140, 130))
    turn_wheel(view, QPoint(100, 100), 1)
    QTest.keyClicks(window.focusWidget(), "rivh 1m")
    assert "rivh 1m" in text(window)
    assert view.scene.framing.correction == Correction()

    click(view, (0.5, 0.5))
    QTest.keyClicks(window.focusWidget(), "r")
    assert view.scene.framing.correction == Correction(quarter_turns=1)


@pytest.mark.parametrize(
    ("spoil", "key"),
    [(np.rot90, ["R"]), (lambda image: image[::-1, ::-1], ["L", "L"]), (np.invert, ["I"])],
    ids=["sideways", "upside down", "negative"],
)
def test_a_declined_image_is_drafted_once_it_is_set_right(qtbot, start, tmp_path, spoil, key):
    window = start(write_dicom(tmp_path / "upright.dcm", chest(), PatientID="P2"))
    upright = window.workstation.reading
    upright.inspector.at_tag("cardiomegaly")
    expected = between_the_corners(window)
    path = write_dicom(
        tmp_path / "a.dcm", np.ascontiguousarray(spoil(chest())), AccessionNumber="B"
    )
    window.workstation.open_paths([path])
    qtbot.waitUntil(lambda: window.workstation.reading is not upright, timeout=PATIENCE_MS)
    wait_until_ready(qtbot, window)
    reading, offer = window.workstation.reading, window.viewer.offer
    assert reading.draft.status is Status.DECLINED
    assert not offer.button.isEnabled()

    keys(window, "F6", *key)
    assert offer.button.isVisible()
    assert not reading.drafting
    keys(window, "F5")
    wait_until_ready(qtbot, window)
    assert not offer.isVisible()
    assert (reading.draft.status, reading.draft.forced) == (Status.DRAFTED, False)
    assert reading.draft.sentences[0].text in text(window)

    # Opened again, it stands as it was drafted, under the upright image's heatmap.
    window.workstation.read(upright.study.key)
    window.workstation.read(reading.study.key)
    wait_until_ready(qtbot, window)
    window.workstation.reading.inspector.at_tag("cardiomegaly")
    keys(window, "F6", "H", "Space")
    shown = between_the_corners(window)
    for measure in (np.mean, np.ptp):
        assert np.corrcoef([measure(p, axis=2).ravel() for p in (shown, expected)])[0, 1] > 0.85


def test_any_shape_of_image_survives_any_order_of_commands(start, study):
    shapes = (1, 1), (1, 3000), (1500, 2), (515, 1027)
    window = start(study(*(np.full(shape, 200, np.uint8) for shape in shapes)))
    random, commands = np.random.default_rng(0), [*"RLHVIAEMCBO123+-=", "Right", "Del", "F9"]
    keys(window, "F6")
    for _ in range(150):
        keys(window, str(random.choice(commands)))
        view = window.viewer.grid.active
        ends = [QPoint(*random.integers(1, 280, 2).tolist()) for _ in range(2)]
        drag(view, *ends, random.choice([Button.LeftButton, Button.MiddleButton]))
        turn_wheel(view, ends[0], int(random.integers(-30, 30)))
        view.repaint()
        assert not view.scene.framing.visible.isEmpty()
