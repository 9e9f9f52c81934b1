"""The real window with the shipped model."""

from PySide6.QtCore import Qt

from radassist.drafting.draft import Status
from radassist.imaging.sample import sample_radiograph
from radassist.language.slots import Role
from radassist.reporting.calls import Outcome
from radassist.ui.report.findings import ATTENTION, VALUE
from radassist.ui.report.marks import MARKS
from tests.dicom_files import chest, write_dicom
from tests.reporting.drafts import draft_with
from tests.ui.driving import (
    choose_study,
    click_row,
    control,
    listed,
    marked,
    press,
    put_cursor_after,
    text,
    type_at_end,
    wait_until_ready,
)


def answer(qtbot, window, key):
    qtbot.keyClick(window.report.editor, key, Qt.KeyboardModifier.AltModifier)
    assert window.workstation.reading.drafting
    wait_until_ready(qtbot, window)
    assert window.workstation.reading.problem is None


def test_open_draft_inspect_edit_sign_and_restart(qtbot, start, model):
    window = start(sample_radiograph())
    reading, findings = window.workstation.reading, window.report.findings
    draft, (view,) = reading.draft, window.viewer.views
    assert "RadAssist" in window.windowTitle()
    assert draft.status is Status.DRAFTED
    assert [passage.text for passage in reading.passages] == [s.text for s in draft.sentences]
    assert marked(window, MARKS[Role.ASSERT]) == [s.text for s in draft.sentences if s.abnormal]

    sentence = next(s for s in draft.sentences if s.heatmap and s.slot.tags)
    tag = sentence.slot.tags[0]
    bare = view.grab().toImage()
    put_cursor_after(window, sentence.text)
    assert view.heatmap == sentence.heatmap
    assert view.grab().toImage() != bare
    assert findings.rows[tag].data(ATTENTION, VALUE) == sentence.tag_attention[tag]

    press(qtbot, window, "Ctrl+G")
    click_row(qtbot, findings.table, findings.rows[tag])
    assert view.heatmap == next(f.heatmap for f in draft.findings if f.tag == tag)

    for _ in {question.tags(Role.CONFIRM) for question in reading.writing.questions}:
        answer(qtbot, window, Qt.Key.Key_N)
    type_at_end(qtbot, window, " Recommend chest CT.")
    final = text(window)
    control(qtbot, window, Qt.Key.Key_Return)
    if not reading.signed:  # What is asked first depends on what these weights found.
        for form in window.report.review.forms.values():
            form.choose(Outcome.KNOWN)
        press(qtbot, window, "Ctrl+Shift+Return")
    assert reading.signed
    window.close()

    window = start(sample_radiograph())
    signed = window.workstation.reading.signed
    assert text(window) == signed.report.text == final
    assert final.endswith("Recommend chest CT.")
    assert (signed.draft, signed.draft.model) == (draft, model.version)
    assert signed.seconds > 0
    assert f"Signed by {signed.reader}" in window.report.signing.status.text()
    assert "Signed" in listed(qtbot, window)[0]


def test_an_answer_rewrites_untouched_sentences_and_undoes_in_one_step(qtbot, start, drafted):
    window = start(drafted(draft_with(pleural_effusion="unsure")))
    put_cursor_after(window, "heart size is ")
    qtbot.keyClicks(window.report.editor, "top ")
    asking = text(window)
    answer(qtbot, window, Qt.Key.Key_Y)
    assert "?" not in text(window)
    assert "heart size is top normal" in text(window)
    assert ["effusion" in words for words in marked(window, MARKS[Role.ASSERT])] == [True, True]
    assert not window.report.questions.isVisible()

    control(qtbot, window, Qt.Key.Key_Z)
    assert text(window) == asking
    assert window.report.questions.isVisible()


def test_answering_no_to_every_question_leaves_a_report_to_sign(qtbot, start, drafted):
    path = drafted(draft_with(nodule_or_mass="unsure", pneumothorax="unsure"))
    for _ in range(2):
        window = start(path)
        answer(qtbot, window, Qt.Key.Key_N)
        window.close()
    assert window.workstation.reading.open_items == ()
    assert marked(window, MARKS[Role.ASSERT]) == []


def test_a_declined_study_shows_its_image_and_why_and_can_be_reported(qtbot, start, tmp_path):
    write_dicom(tmp_path / "dog.dcm", chest(), PatientSpeciesDescription="Canis familiaris")
    window = start(tmp_path / "dog.dcm")
    reading = window.workstation.reading
    assert reading.draft.status is Status.DECLINED
    assert reading.draft.reason in window.report.notice.label.text()
    assert window.viewer.views[0].image
    assert not window.report.findings.isVisible()
    assert "Declined" in listed(qtbot, window)[0]

    put_cursor_after(window, "FINDINGS:\n")
    qtbot.keyClicks(window.report.editor, "Not a human chest.")
    type_at_end(qtbot, window, "Wrong study.")
    control(qtbot, window, Qt.Key.Key_Return)
    assert reading.signed


def test_a_slow_draft_never_lands_in_the_next_study(qtbot, start, drafted, tmp_path):
    first = drafted(draft_with(hernia="present"))
    write_dicom(tmp_path / "slow.dcm", chest(), PatientID="other", AccessionNumber="S")
    window = start(first, tmp_path / "slow.dcm")
    expected = text(window)
    choose_study(qtbot, window, 1)
    slow = window.workstation.reading
    assert slow.drafting
    # The worker takes jobs in turn, so the draft is now finished but not yet delivered.
    slow._services.model_worker.submit(int).result()
    choose_study(qtbot, window, 0)
    wait_until_ready(qtbot, window)
    assert text(window) == expected
    assert window.workstation.reading.study.accession == "A1"


def test_words_typed_before_the_draft_arrives_are_kept(qtbot, start, drafted, tmp_path):
    write_dicom(tmp_path / "slow.dcm", chest(), PatientID="other")
    window = start(drafted(draft_with()), tmp_path / "slow.dcm")
    choose_study(qtbot, window, 1)
    qtbot.keyClicks(window.report.editor, "Surgical")
    wait_until_ready(qtbot, window)
    qtbot.keyClicks(window.report.editor, " clips.")
    sentences = [sentence.text for sentence in window.workstation.reading.draft.sentences]
    assert [p.text for p in window.workstation.reading.passages] == ["Surgical clips.", *sentences]
