from PySide6.QtCore import QEvent, QMimeData, Qt
from PySide6.QtGui import QInputMethodEvent, QKeyEvent, QTextCharFormat
from PySide6.QtWidgets import QApplication, QLabel, QLineEdit

from radassist.language.slots import Role
from radassist.reporting.report import Heading
from radassist.ui.report.marks import MARKS, SHOWN_MARK
from tests.dicom_files import chest, write_dicom
from tests.reporting.drafts import draft_with
from tests.ui.driving import marked

MIXED = {"cardiomegaly": "present", "pneumothorax": "unsure", "granuloma": "unchecked"}


def test_a_clean_normal_study_is_seen_whole_and_signed_with_one_key(read):
    reader = read()
    assert [body.heading for body in reader.reading.report.bodies()] == list(Heading)
    reader.wait_for(lambda: reader.pane.editor.verticalScrollBar().maximum() == 0)
    assert reader.pane.width() < reader.window.viewer.width()
    reader.press("Ctrl+Return")
    assert reader.reading.signed.report.text == reader.text


def test_each_kind_of_sentence_has_its_own_look_and_sign(read):
    reader = read(**MIXED)
    for role, mark in MARKS.items():
        expected = [s.text for s in reader.reading.draft.sentences if s.slot.role is role]
        assert marked(reader.window, mark) == expected != []
    assert len({m.sign for m in MARKS.values()}) == len({m.underline for m in MARKS.values()}) == 3
    reader.wait_for(lambda: reader.pane.editor.verticalScrollBar().maximum() == 0)
    assert "granuloma" in reader.pane.findings.unchecked.text()


def test_pasted_composed_and_typed_words_are_kept_as_they_are_and_highlighted(read):
    reader = read()
    pasted, rich = "🫁🫁 <b>cough</b> ≥ 3\N{NO-BREAK SPACE}weeks", QMimeData()
    rich.setText(pasted)
    rich.setHtml("<h1>cough</h1>")
    QApplication.clipboard().setMimeData(rich)
    reader.write_after("INDICATION: ", "")
    reader.press("Ctrl+V", "Ctrl+End")
    QApplication.clipboard().clear()
    # Input methods and system dictation both arrive as these events.
    QApplication.sendEvent(reader.pane.editor, QInputMethodEvent(" left bas", []))
    assert "left bas" not in reader.reading.report.text
    spoken = QInputMethodEvent()
    spoken.setCommitString(" Left basal")
    QApplication.sendEvent(reader.pane.editor, spoken)
    assert marked(reader.window, MARKS[Role.ASSERT]) == []
    reader.type(" atelectasis.")
    assert reader.reading.report.section(Heading.INDICATION) == pasted
    assert marked(reader.window, MARKS[Role.ASSERT]) == ["Left basal atelectasis."]


def test_undo_and_redo_cross_typing_answers_styles_and_the_normal_report(read):
    reader = read(**MIXED)
    texts = [reader.text]
    reader.write_after("COMPARISON: ", "None.")
    for key in ("Alt+Y", "Alt+3", "Ctrl+N"):
        texts.append(reader.text)
        reader.press(key)
    texts.append(reader.text)
    assert len(set(texts)) == 5
    reader.press("Ctrl+G")
    for earlier in [*reversed(texts[:-1]), texts[0]]:
        reader.press("Ctrl+Z")
        assert reader.text == reader.reading.report.text == earlier
    assert reader.reading.manuscript.work.answers == {}
    assert reader.pane.questions.isVisible()
    assert reader.pane.commands.style_choice.currentText() == "Full prose"
    for later in texts[1:]:
        reader.press("Ctrl+Shift+Z")
        assert reader.text == later


def test_undo_never_brings_back_the_last_study(read, drafted):
    second = drafted(draft_with(), "A2")
    reader = read(hernia="present")
    reader.type("Private words.")
    reader.window.workstation.open_paths([second])
    reader.wait_for(lambda: reader.reading.study.accession == "A2")
    shown = reader.text
    reader.press("Ctrl+Z")
    assert reader.text == shown
    assert "Private" not in shown


def test_tab_moves_between_questions_and_fields_and_nothing_is_the_default(read):
    reader = read(pneumothorax="unsure", pleural_effusion="unsure")
    reader.write_after("COMPARISON: ", "[date]")
    reader.press("Ctrl+Home")
    before, visited = reader.text, []
    for key in ("Tab", "Tab", "Tab", "Tab", "Shift+Backtab"):
        reader.press(key)
        visited.append(reader.selected)
    air, fluid = "Is there a pneumothorax?", "Is there a pleural effusion?"
    assert visited == ["[date]", air, fluid, "[date]", fluid]
    assert reader.text == before
    bar = reader.pane.questions
    assert bar.label.text() == f"{fluid}  (2 of 2)"
    assert not any(button.isDefault() or button.hasFocus() for button in (bar.yes, bar.no))
    reader.press("Alt+N")
    reader.click(bar.yes)
    assert reader.reading.manuscript.stated == {"pneumothorax"}
    assert "?" not in reader.text
    assert not bar.isVisible()


def test_typing_goes_on_in_place_while_the_model_rewrites_the_same_line(qtbot, read):
    reader = read(pneumothorax="unsure")
    reader.write_after("Is there a pneumothorax?", " Skin")
    qtbot.keyClick(reader.pane.editor, Qt.Key.Key_Y, Qt.KeyboardModifier.AltModifier)
    reader.type(" fold on")
    reader.wait_for(lambda: not reader.reading.drafting)
    reader.type(" the left.")
    assert ". Skin fold on the left.\n" in reader.text
    assert "?" not in reader.text


def test_completion_is_grey_until_taken_and_is_a_setting(read):
    reader = read(settings={"completion": True})
    editor = reader.pane.editor
    reader.type("Left pleural eff")
    reader.wait_for(lambda: editor.suggestion)
    offered, painted = editor.suggestion, editor.grab().toImage()
    assert offered.startswith("usion")
    assert "effusion" not in reader.reading.report.section(Heading.FINDINGS).splitlines()[-1]
    reader.press("Right")
    assert f"Left pleural eff{offered}" in reader.reading.report.text
    assert editor.grab().toImage() != painted

    reader.window.workstation.services.update_settings(completion=False)
    reader.press("Ctrl+End")
    reader.type(" Left pleural eff")
    reader.window.workstation.services.model_worker.submit(int).result()
    QApplication.processEvents()
    assert editor.suggestion == ""


def test_macros_come_by_name_or_from_a_list(read):
    macros = {"ett": "The tube ends [n] cm above the carina.", "R&D": "IMPRESSION: For review."}
    reader = read(settings={"macros": macros})
    reader.type("ETT")
    reader.press("Ctrl+M")
    assert reader.selected == "[n]"
    reader.type("4")
    assert "\nThe tube ends 4 cm above the carina.\n\nIMPRESSION:" in reader.text
    reader.press("Ctrl+M")
    for key in (Qt.Key.Key_Down, Qt.Key.Key_Down, Qt.Key.Key_Return):
        reader.qtbot.keyClick(reader.pane.macros, key)
    assert reader.reading.report.section(Heading.IMPRESSION).endswith("\nFor review.")


def test_a_normal_study_that_the_model_doubted_takes_two_keys(read):
    normal = "FINDINGS:\nAll is well.\n\nIMPRESSION:\nNormal chest."
    reader = read(settings={"normal_report": normal}, **MIXED)
    reader.press("Ctrl+N", "Ctrl+Return")
    assert reader.reading.signed.report.text.endswith(normal)


def test_changes_against_the_draft_can_be_shown(read):
    reader = read()
    view = reader.pane.changes
    reader.press("Ctrl+T")
    assert view.isVisible()
    assert view.toPlainText() == ""
    reader.replace("is normal", "is borderline")
    reader.replace("The lungs are clear.", "")

    def words(looks):
        block, found = view.document().begin(), []
        while block.isValid():
            found += [
                block.text()[r.start :][: r.length] for r in block.textFormats() if looks(r.format)
            ]
            block = block.next()
        return found

    assert words(QTextCharFormat.fontStrikeOut) == ["normal.", "The lungs are clear."]
    assert words(QTextCharFormat.fontUnderline) == ["borderline."]
    reader.press("Ctrl+T")
    assert reader.pane.findings.isVisible()


class Greedy(QLineEdit):
    """Claims Ctrl+E, as a field does on X11."""

    def event(self, event):
        if event.type() is QEvent.Type.ShortcutOverride:
            event.accept()
            return True
        return super().event(event)


def test_an_answer_with_no_question_types_nothing(read):
    reader = read()
    before = reader.text
    for key, letter in ((Qt.Key.Key_N, "n"), (Qt.Key.Key_Y, "y")):
        press = QKeyEvent(QEvent.Type.KeyPress, key, Qt.KeyboardModifier.AltModifier, letter)
        QApplication.sendEvent(reader.pane.editor, press)
    assert reader.text == before


def test_a_long_report_folds_the_findings_away_to_be_seen_whole(read):
    present = dict.fromkeys(["cardiomegaly", "hernia", "scoliosis", "atelectasis"], "present")
    reader = read(**present, pneumothorax="unsure", lung_opacity="unsure", device="unchecked")
    reader.wait_for(lambda: reader.pane.editor.verticalScrollBar().maximum() == 0)
    assert not reader.pane.findings.isVisible()
    assert reader.pane.findings.unchecked.isVisible()
    reader.click(reader.pane.unfold)
    assert reader.pane.findings.table.hasFocus()
    reader.press("Ctrl+E")
    reader.wait_for(lambda: not reader.pane.findings.isVisible())


def test_one_key_reaches_the_report_from_anywhere(read):
    reader = read(cardiomegaly="present")
    reader.write_after("silhouette", "")
    greedy = Greedy(reader.window)
    greedy.show()
    for away in (reader.window.studies.search, reader.window.studies.table, greedy):
        away.setFocus()
        assert marked(reader.window, SHOWN_MARK) == ["The cardiac silhouette is enlarged."]
        reader.press("Ctrl+E")
        assert reader.pane.editor.hasFocus()
        assert marked(reader.window, SHOWN_MARK) == []


def test_the_draft_can_be_hidden_until_the_reader_has_looked(read):
    reader = read(settings={"hide_draft": True, "completion": True}, **MIXED)
    assert reader.reading.passages == reader.reading.findings == ()
    assert not reader.pane.findings.isVisible()
    assert not reader.pane.questions.isVisible()
    reader.type("The heart is enlarged.")
    assert reader.reading.inspector.current.heatmap is None
    reader.press("Ctrl+R")
    assert "The heart is enlarged." in reader.text
    assert "silhouette" not in reader.text
    assert reader.pane.findings.isVisible()
    assert reader.pane.questions.isVisible()


def test_a_declined_study_can_be_reported_by_hand(read, tmp_path):
    write_dicom(tmp_path / "dog.dcm", chest(), PatientSpeciesDescription="Canis <b>familiaris")
    reader = read(tmp_path / "dog.dcm")
    assert reader.reading.draft.reason in reader.pane.notice.label.text()
    assert {label.textFormat() for label in reader.pane.findChildren(QLabel)} == {
        Qt.TextFormat.PlainText
    }
    reader.type("Not a human chest.")
    reader.press("Tab")
    reader.type("Wrong study.")
    reader.press("Ctrl+Return")
    assert [p.text for p in reader.reading.passages] == ["Not a human chest.", "Wrong study."]
    assert reader.reading.signed


def test_a_declined_study_is_drafted_on_request_and_marked_so(read, tmp_path):
    write_dicom(tmp_path / "dog.dcm", chest(), PatientSpeciesDescription="Canis familiaris")
    reader = read(tmp_path / "dog.dcm")
    reader.type("Surgical")
    reader.pane.commands.force.trigger()
    reader.wait_for(lambda: reader.reading.findings)
    reader.type(" clips.")
    assert [p.text for p in reader.reading.passages if not p.untouched] == ["Surgical clips."]
    assert "Drafted although declined" in reader.pane.notice.label.text()
