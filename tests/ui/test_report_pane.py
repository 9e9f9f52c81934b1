from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QLabel

from radassist.language.slots import Role
from radassist.ui.report.marks import MARKS
from tests.reporting.drafts import draft_with
from tests.ui.driving import control, marked, put_cursor_after, text, type_at_end

MIXED = draft_with(cardiomegaly="present", pneumothorax="unsure", granuloma="unchecked")


def test_each_kind_of_sentence_has_its_look_and_unchecked_tags_are_listed(start, drafted):
    window = start(drafted(MIXED))
    for role, mark in MARKS.items():
        expected = [sentence.text for sentence in MIXED.sentences if sentence.slot.role is role]
        assert marked(window, mark) == expected != []
    assert "granuloma" in window.report.findings.unchecked.text()
    assert "granuloma" not in window.report.findings.rows


def test_a_typed_finding_is_highlighted_and_shows_its_region(qtbot, start, drafted):
    draft = draft_with()
    window = start(drafted(draft))
    put_cursor_after(window, "INDICATION: ")
    QApplication.clipboard().setText("🫁🫁 <b>cough</b> ≥ 3\N{NO-BREAK SPACE}weeks")
    control(qtbot, window, Qt.Key.Key_V)
    type_at_end(qtbot, window, " Left basal atelectasis.")
    assert QApplication.clipboard().text() in window.workstation.reading.report.text
    assert marked(window, MARKS[Role.ASSERT]) == ["Left basal atelectasis."]
    assert window.viewer.caption.text() == "Region heatmap: Atelectasis"
    qtbot.keyClick(window.report.editor, Qt.Key.Key_Escape)
    assert window.viewer.views[0].heatmap is None


def test_undo_crosses_sections_and_stops_at_the_draft(qtbot, start, drafted):
    window = start(drafted(MIXED))
    original = text(window)
    put_cursor_after(window, "COMPARISON: ")
    qtbot.keyClicks(window.report.editor, "None.")
    control(qtbot, window, Qt.Key.Key_A)
    qtbot.keyClicks(window.report.editor, "Gone")
    assert window.workstation.reading.report.text == "Gone"
    for _ in range(5):
        control(qtbot, window, Qt.Key.Key_Z)
    assert text(window) == original
    assert all(passage.untouched for passage in window.workstation.reading.passages)


def test_an_open_question_is_signed_only_on_purpose(qtbot, start, drafted):
    window = start(drafted(MIXED))
    signing = window.report.signing
    for _ in range(3):
        control(qtbot, window, Qt.Key.Key_Return)
    assert window.workstation.reading.signed is None
    assert "Unanswered: Is there a pneumothorax?" in signing.obstacles.text()
    qtbot.mouseClick(signing.sign_anyway, Qt.MouseButton.LeftButton)
    assert window.workstation.reading.signed


def test_an_empty_report_cannot_be_signed(qtbot, start, drafted):
    window = start(drafted(MIXED))
    control(qtbot, window, Qt.Key.Key_A)
    qtbot.keyClick(window.report.editor, Qt.Key.Key_Delete)
    control(qtbot, window, Qt.Key.Key_Return)
    assert "nothing to sign" in window.report.signing.obstacles.text()
    assert not window.report.signing.sign_anyway.isVisible()


def test_a_signed_report_can_be_inspected_but_not_changed(qtbot, start, drafted):
    window = start(drafted(draft_with()))
    type_at_end(qtbot, window, " Done.")
    control(qtbot, window, Qt.Key.Key_Return)
    signed = text(window)
    type_at_end(qtbot, window, " More.")
    control(qtbot, window, Qt.Key.Key_Z)
    assert text(window) == signed
    put_cursor_after(window, "The lungs")
    assert window.viewer.views[0].heatmap


def test_markup_in_a_name_is_shown_as_it_is(start, drafted):
    window = start(drafted(MIXED, PatientName="<h1>Doe</h1>^Jane"))
    assert window.banner.name.text() == "<h1>Doe</h1>, Jane"
    formats = {label.textFormat() for label in window.findChildren(QLabel)}
    assert formats == {Qt.TextFormat.PlainText}
