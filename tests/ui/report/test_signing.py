import getpass
from dataclasses import replace
from datetime import datetime, timedelta

from PySide6.QtCore import QDateTime, Qt
from PySide6.QtWidgets import QPushButton

from radassist.records.audit import audit_trail
from radassist.reporting.calls import Outcome
from radassist.ui.report.audit import AuditDialog
from radassist.ui.report.pending import PendingCallsDialog
from radassist.ui.report.retraction import RetractionDialog
from tests.reporting.drafts import draft_with


def actions(reader):
    return [entry.action for entry in audit_trail(reader.window.workstation.records.database)]


def test_the_readers_name_is_on_the_button(read):
    reader = read(settings={"reader": ""})
    button = reader.pane.signing.button
    assert button.text() == f"Sign as {getpass.getuser()}"
    reader.window.workstation.services.update_settings(reader="Ng & Li")
    assert button.text() == "Sign as Ng && Li"
    reader.click(button)
    assert reader.reading.signed.reader == "Ng & Li"
    assert reader.pane.signing.status.text().startswith("Signed by Ng & Li")


def test_signing_first_lists_what_is_open(read):
    reader = read(nodule_or_mass="unsure")
    review, manuscript = reader.pane.review, reader.reading.manuscript
    reader.type("Left basal atelectasis.")
    reader.press("Ctrl+End")
    reader.type(" Right basal atelectasis. Cardiomegaly.")
    # The viewer reports an image only once, so this one now counts as not seen.
    manuscript.work = replace(manuscript.work, viewed=frozenset())
    reader.press("Ctrl+Shift+Return")
    assert not reader.reading.signed
    reader.press("Ctrl+Return", "Ctrl+Return")
    assert not reader.reading.signed
    kinds = [line.split(":")[0] for line in review.lines]
    assert kinds == ["Unanswered", "Left and right disagree", "Contradiction", "Not viewed"]

    row = review.list.visualItemRect(review.list.item(1))
    reader.click(review.list.viewport(), pos=row.center())
    assert reader.selected == "Right basal atelectasis."
    reader.type("Left basal atelectasis.")
    assert len(review.lines) == 3
    reader.click(review.confirm)
    assert reader.reading.signed
    assert not review.isVisible()


def test_an_empty_section_is_listed_and_an_empty_report_cannot_be_signed(read):
    reader = read()
    reader.replace("No acute cardiopulmonary abnormality.", "")
    reader.press("Ctrl+Return")
    assert reader.pane.review.lines == ["Empty section: Impression"]
    reader.press("Ctrl+A", "Del", "Ctrl+Return", "Ctrl+Shift+Return")
    assert "nothing to sign" in reader.pane.review.problem.text()
    assert not reader.reading.signed


def test_a_critical_result_in_the_final_text_asks_who_was_told_and_when(read):
    reader = read(pneumothorax="present")
    review = reader.pane.review
    reader.press("Ctrl+N", "Ctrl+End")
    reader.type(" Free air under the diaphragm.")
    reader.press("Ctrl+Return", "Ctrl+Return", "Ctrl+Shift+Return")
    assert not reader.reading.signed
    assert list(review.forms) == ["free air"]
    reader.type("Dr Ito")
    time = review.forms["free air"].time
    time.setDateTime(QDateTime.currentDateTime().addDays(1))
    reader.press("Ctrl+Return")
    assert "in the future" in review.problem.text()
    time.setDateTime(QDateTime.currentDateTime().addSecs(-3600))
    reader.press("Ctrl+Return")
    (call,) = reader.reading.signed.calls
    assert (call.outcome, call.person) == (Outcome.TOLD, "Dr Ito")
    assert datetime.now().astimezone() - call.at > timedelta(minutes=59)
    assert "communicated to Dr Ito" in reader.pane.aftermath.record.toPlainText()


def test_the_site_edits_the_list_and_known_allows_signing(read):
    reader = read(
        settings={"critical_results": ("fracture",)}, fracture="present", pneumothorax="present"
    )
    reader.press("Ctrl+Return")
    assert list(reader.pane.review.forms) == ["fracture"]
    reader.press("Alt+K")
    reader.wait_for(lambda: reader.pane.review.forms["fracture"].outcome)
    reader.press("Ctrl+Return")
    assert [call.outcome for call in reader.reading.signed.calls] == [Outcome.KNOWN]
    assert reader.window.workstation.records.reports.pending_calls() == []


def test_a_pending_call_stays_listed_until_it_is_made(read, drafted):
    path = drafted(draft_with(pneumothorax="present"))
    reader = read(path)
    reader.press("Ctrl+Return")
    reader.pane.review.forms["pneumothorax"].choose(Outcome.PENDING)
    reader.press("Ctrl+Return")
    assert reader.window.findChild(QPushButton, "pending").isVisible()
    reader.window.close()

    reader = read(path)
    reminder = reader.window.findChild(QPushButton, "pending")
    assert reminder.text() == "1 call pending"
    reader.click(reminder)
    dialog = reader.window.findChild(PendingCallsDialog)
    assert dialog.table.topLevelItem(0).text(3) == "pneumothorax"
    reader.click(dialog.record)
    assert dialog.problem.isVisible()
    reader.qtbot.keyClicks(dialog.form.person, "Dr Ito")
    reader.qtbot.keyClick(dialog.form.person, Qt.Key.Key_Return)
    assert dialog.table.topLevelItemCount() == 0
    assert not reminder.isVisible()
    assert "communicated to Dr Ito" in reader.pane.aftermath.record.toPlainText()
    assert actions(reader) == ["opened", "signed", "opened", "called"]


def test_a_signed_report_cannot_change_but_an_addendum_can_follow(read, drafted):
    path = drafted(draft_with(cardiomegaly="present"))
    reader = read(path)
    reader.type("No mass.")
    reader.press("Ctrl+Return")
    signed = reader.text
    reader.write_after("silhouette", "More")
    assert reader.reading.inspector.current.heatmap
    reader.press("Ctrl+Z", "Ctrl+N", "Alt+3", "Ctrl+M", "Ctrl+G", "N", "Space", "Ctrl+Shift+A")
    reader.type("Tiny left pneumothorax.")
    reader.window.close()

    reader = read(path)
    assert reader.pane.aftermath.addendum.toPlainText() == "Tiny left pneumothorax."
    assert reader.pane.signing.button.text() == "Sign addendum as Dr Ng"
    reader.press("Ctrl+Return")
    reader.type("Dr Ito")
    reader.press("Ctrl+Return")
    history = reader.window.workstation.records.reports.history(reader.reading.study.key)
    (addendum,) = history.addenda
    assert (addendum.text, addendum.calls[0].person) == ("Tiny left pneumothorax.", "Dr Ito")
    assert history.report.report.text == reader.text == signed
    assert "ADDENDUM by Dr Ng" in reader.pane.aftermath.record.toPlainText()
    assert not reader.pane.aftermath.addendum.isVisible()


def test_a_report_is_retracted_with_a_reason_and_all_is_audited(qtbot, read):
    reader = read()
    reader.type("Words for another patient.")
    reader.press("Ctrl+Return")
    reader.pane.commands.retract.trigger()
    dialog = reader.pane.findChild(RetractionDialog)
    qtbot.keyClick(dialog.reason, Qt.Key.Key_Return)
    assert "reason" in dialog.problem.label.text()
    qtbot.keyClicks(dialog.reason, "Wrong patient")
    qtbot.keyClick(dialog.reason, Qt.Key.Key_Return)
    assert not reader.reading.signed
    assert not reader.pane.editor.isReadOnly()
    assert "another patient" not in reader.text
    record = reader.pane.aftermath.record.toPlainText()
    assert "Wrong patient" in record
    assert "Words for another patient." in record
    reader.click(reader.pane.signing.button)

    next(a for a in reader.window.menus.worklist.actions() if "Audit" in a.text()).trigger()
    table = reader.window.findChild(AuditDialog).table
    rows = [table.topLevelItem(n) for n in range(table.topLevelItemCount())]
    assert [row.text(2) for row in rows] == ["signed", "retracted", "signed", "opened"]
    assert {(row.text(1), row.text(4)) for row in rows} == {("Dr Ng", "A1")}


def test_a_call_about_a_retracted_report_stays_out_of_the_next(read):
    reader = read(pneumothorax="present")
    reader.press("Ctrl+Return")
    reader.pane.review.forms["pneumothorax"].choose(Outcome.PENDING)
    reader.press("Ctrl+Return")
    reader.reading.retract("Wrong patient")
    reader.press("Ctrl+N", "Ctrl+Return", "Ctrl+Shift+K")
    dialog = reader.window.findChild(PendingCallsDialog)
    reader.qtbot.keyClicks(dialog.form.person, "Dr Ito")
    reader.click(dialog.record)
    assert dialog.table.topLevelItemCount() == 0
    assert "communicated to Dr Ito" in reader.pane.aftermath.record.toPlainText()
    assert reader.reading.signed
    assert reader.reading.signatures.history.addenda == ()


def test_a_finding_typed_under_the_normal_report_stops_the_signature(read):
    reader = read()
    reader.press("Ctrl+N")
    reader.write_after("bony abnormality.", " Cavity in the right apex.")
    reader.press("Ctrl+Return")
    assert reader.pane.review.lines == ["Not in the impression: “Cavity in the right apex.”"]
    assert not reader.reading.signed
