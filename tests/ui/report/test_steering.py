import pytest
from PySide6.QtCore import QPoint, Qt

from radassist.language.slots import Role
from radassist.language.tags import Side
from radassist.records.entries import DrawnBox
from radassist.reporting.report import Heading
from radassist.ui.report.findings import BOX_SIGN, NAME, STATE
from tests.reporting.drafts import draft_with
from tests.ui.driving import wait_for_worklist

BOX = (0.5, 0.6, 0.2, 0.1)


def choose(reader, tag):
    reader.press("Ctrl+G")
    reader.pane.findings.table.setCurrentItem(reader.pane.findings.rows[tag])


def tick(reader, tag):
    table, row = reader.pane.findings.table, reader.pane.findings.rows[tag]
    reader.press("Ctrl+G")
    table.scrollToItem(row)
    reader.click(table.viewport(), pos=QPoint(18, table.visualItemRect(row).center().y()))


def about(reader, tag):
    return [p.text for p in reader.reading.passages if tag in p.tags(Role.ASSERT)]


def test_setting_a_finding_rewrites_its_sentences_and_the_impression_and_no_others(read):
    reader = read()
    reader.replace("is normal", "is top normal")
    before = reader.text.splitlines()
    choose(reader, "pleural_effusion")
    reader.press("Y", "L", "1")
    assert ["mall left" in text for text in about(reader, "pleural_effusion")] == [True, True]
    assert [line for line in before if line not in reader.text.splitlines()] == [
        "There is no focal consolidation, pleural effusion, or pneumothorax.",
        "No acute cardiopulmonary abnormality.",
    ]
    assert reader.pane.findings.rows["pleural_effusion"].text(STATE) == "small left"

    reader.qtbot.keyClick(reader.pane.findings.controls.side, Qt.Key.Key_Down)
    reader.wait_for(lambda: not reader.reading.drafting)
    said = {a.side for p in reader.reading.passages for a in p.assessments if a.severity}
    assert said == {Side.RIGHT}
    tick(reader, "pleural_effusion")
    assert reader.reading.manuscript.stated == set()
    assert "The heart size is top normal." in reader.text
    assert reader.reading.open_items == ()


def test_a_sentence_that_the_reader_touched_stays_and_the_pane_says_so(read):
    reader = read(cardiomegaly="present")
    reader.replace("is enlarged", "is grossly enlarged")
    tick(reader, "cardiomegaly")
    assert about(reader, "cardiomegaly") == ["The cardiac silhouette is grossly enlarged."]
    assert "left as you wrote it" in reader.pane.notice.label.text()
    reader.replace("The cardiac silhouette is grossly enlarged.", "")
    assert not reader.pane.notice.isVisible()


def test_a_device_opens_a_field_even_where_the_model_cannot_check(read):
    reader = read(device="unchecked")
    assert reader.pane.findings.rows["device"].text(STATE) == "not checked"
    tick(reader, "device")
    assert reader.selected == "[type and position]"
    reader.type("right PICC, tip in the SVC")
    assert ": right PICC, tip in the SVC." in reader.text
    assert reader.reading.open_items == ()


def test_styles_leave_the_readers_sentences(read):
    reader = read(pleural_effusion="present")
    reader.replace("is normal", "is top normal")
    prose, impression = reader.text, reader.reading.report.section(Heading.IMPRESSION)
    reader.press("Alt+3")
    lines = reader.reading.report.section(Heading.FINDINGS).splitlines()
    organs = [line.split(":")[0] for line in lines if ":" in line]
    assert organs == ["Lungs", "Pleura", "Heart and mediastinum", "Bones"]
    assert "The heart size is top normal." in lines
    reader.press("Alt+1")
    assert len(reader.text) < len(prose)
    assert "Lungs:" not in reader.text
    assert "The heart size is top normal." in reader.text
    assert reader.reading.report.section(Heading.IMPRESSION) == impression


def test_the_readers_style_is_used_from_the_start(read):
    reader = read(settings={"style": "structured"})
    assert "\nLungs: " in reader.text
    assert not reader.reading.manuscript.begun


def test_a_box_is_kept_with_its_finding(read, drafted):
    path = drafted(draft_with(atelectasis="present", hernia="present"))
    reader = read(path)
    for tag in ("atelectasis", "hernia", "fracture"):
        reader.reading.set_box(tag, 0, BOX)
    choose(reader, "fracture")
    reader.click(reader.pane.findings.controls.remove_box)
    reader.window.close()

    reader = read(path)
    rows = reader.pane.findings.rows
    assert {tag for tag in rows if BOX_SIGN in rows[tag].text(NAME)} == {"atelectasis", "hernia"}
    tick(reader, "hernia")
    reader.press("Ctrl+Return")
    assert reader.pane.review.lines == [
        "Boxed, but not in the report: hiatal or diaphragmatic hernia"
    ]
    reader.press("Ctrl+Shift+Return")
    assert reader.reading.signed.boxes == {"atelectasis": DrawnBox(0, BOX)}


@pytest.mark.parametrize("keys", [("Alt+N", "Alt+N"), ("Ctrl+N",), ("Tab", "Ctrl+N"), ("Alt+3",)])
def test_words_typed_after_a_rewrite_do_not_run_into_a_sentence(read, keys):
    reader = read(
        pleural_effusion="unsure",
        nodule_or_mass="unsure",
        lung_opacity="present",
        pneumothorax="present",
        cardiomegaly="unchecked",
        scoliosis="present",
    )
    reader.press(*keys)
    reader.type("Azygos lobe.")
    assert "\nAzygos lobe.\n\nIMPRESSION" in reader.text


def test_the_next_study_opens_without_the_changes_over_its_impression(read, drafted):
    drafted(draft_with(), "A2")
    reader = read()
    wait_for_worklist(reader.qtbot, reader.window)
    reader.press("Ctrl+T", "Ctrl+J")
    assert reader.reading.study.accession == "A2"
    assert reader.pane.changes.isHidden()
