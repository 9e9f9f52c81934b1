"""The real window beside a real Orthanc."""

from pathlib import Path

import pytest
from PySide6.QtCore import Qt

from radassist.exchange.formats.sr import structured_report
from radassist.exchange.network.configuration import load_network
from radassist.exchange.network.servers import DicomServer, Receiver
from radassist.ui.pacs.dialogs import Dialog
from radassist.ui.pacs.menu import PacsMenu
from tests.checkers import run_checker
from tests.dicom_files import chest
from tests.pacs.site import HOST, as_bytes, image, listed, set_up, sign
from tests.signed_reports import final
from tests.ui.conftest import start, theme  # noqa: F401
from tests.ui.driving import PATIENCE_MS, type_at_end, wait_until_ready


@pytest.fixture
def until(qtbot):
    return lambda condition: qtbot.waitUntil(lambda: bool(condition()), timeout=PATIENCE_MS)


@pytest.fixture
def launch(start):  # noqa: F811
    return lambda **options: start(wait=False, **options)


def choose(window, words):
    """From the PACS menu. Gives the dialog that opens."""
    (action,) = (a for a in window.menus.pacs.actions() if words in a.text().replace("&", ""))
    action.trigger()
    return next(dialog for dialog in window.findChildren(Dialog) if dialog.alive())


def notes(window):
    label = window.findChild(PacsMenu).notes.label
    return label.text() if label.isVisible() else ""


@pytest.mark.parametrize("protocol", ["web", "get"])
def test_search_retrieve_draft_sign_and_send_across_an_outage_and_a_restart(
    qtbot, until, launch, orthanc, records, protocol, tmp_path
):
    orthanc.put(image(pixels=chest()), image("OLD", StudyDate="20250101"))
    set_up(records, **orthanc.tables(protocol, send=["sr", "dicom-pdf"]))
    window = launch()
    window.workstation.services.update_settings(critical_results=())
    search = choose(window, "Search")
    qtbot.keyClicks(search.patient_id, "P1")
    qtbot.keyClick(search.patient_id, Qt.Key.Key_Return)
    until(lambda: len(search.rows) == 2)
    search.table.topLevelItem(0).setSelected(True)
    search.retrieve.click()
    wait_until_ready(qtbot, window)
    reading = window.workstation.reading
    assert reading.draft.sentences
    until(lambda: records.earlier_studies(reading.study))
    assert listed(records) == {"A1": 1}

    orthanc.stop()
    type_at_end(qtbot, window, " Seen with <b>care</b>.")
    reading.sign(despite=reading.open_items)
    until(lambda: window.findChild(PacsMenu).unsent.text().endswith("2 with a problem"))
    window.close()

    orthanc.start()
    outbox = choose(launch(), "Outbox")
    outbox.retry.click()
    until(lambda: [outbox.table.topLevelItem(n).text(4) for n in (0, 1)] == ["Sent", "Sent"])
    assert len(orthanc.files("DOC")) == 1
    (sr,) = orthanc.files("SR")
    assert "Seen with <b>care</b>." in run_checker(["dsrdump", "+Pl"], sr, tmp_path).stdout


def test_what_arrives_is_drafted_and_a_resend_is_noted_and_reviewed(
    qtbot, until, launch, orthanc, records
):
    set_up(records, **orthanc.receiver())
    window = launch(background=True)
    until(orthanc.reaches_receiver)
    orthanc.push(image(pixels=chest()))
    key = records.by_accession("A1").key
    until(lambda: records.draft(key) and len(window.workstation.worklist) == 1)

    window.workstation.read(key)
    wait_until_ready(qtbot, window)
    type_at_end(qtbot, window, " My own words.")
    reading = window.workstation.reading
    before = reading.report.text
    orthanc.push(image(pixels=chest()[:, ::-1].copy()), image(PatientID="P2"))
    until(lambda: len(reading.study.images) == 2 and "ID: P1 → P2" in notes(window))
    wait_until_ready(qtbot, window)
    assert reading.report.text == before

    held = choose(window, "Held")
    held.table.topLevelItem(0).setSelected(True)
    held.accept_details.click()
    until(lambda: len(window.workstation.worklist) == 2 and not notes(window))


def test_a_ris_opens_a_study_that_only_the_pacs_has(until, launch, orthanc, records):
    orthanc.put(image(), image("OLD", StudyDate="20250101"))
    set_up(records, **orthanc.tables("web"))
    window = launch()
    workstation = window.workstation
    workstation.open_accession("A1")
    until(lambda: workstation.reading and records.earlier_studies(workstation.reading.study))
    assert (workstation.reading.study.accession, listed(records)) == ("A1", {"A1": 1})
    assert not window.problems.isVisible()

    orthanc.put(structured_report(final(records.by_accession("OLD"))))
    workstation.open_accession("OLD")
    assert workstation.reading is None
    until(lambda: "Main already holds a report" in notes(window))
    assert listed(records) == {"A1": 1, "OLD": 1}

    workstation.open_accession("NONE")
    until(lambda: "No study with accession number NONE" in window.problems.label.text())
    assert workstation.reading is None


def test_a_slow_answer_does_not_change_the_patient(qtbot, until, launch, orthanc, records):
    orthanc.put(image("SLOW", PatientID="P2"))
    set_up(records, **orthanc.tables("web")).inbox.take(as_bytes(image()))
    workstation = launch().workstation
    workstation.open_accession("SLOW")
    workstation.open_accession("A1")
    until(lambda: len(workstation.worklist) == 2)
    qtbot.wait(200)
    assert workstation.reading.study.accession == "A1"


def test_evicted_images_are_fetched_again(until, launch, orthanc, records):
    orthanc.put(image())
    hospital = set_up(records, **orthanc.tables("get", send=[]))
    hospital.retrieve_accession("A1")
    study = sign(records)
    hospital.inbox.received.evict(study.key)
    hospital.inbox.sweep()
    assert not Path(study.images[0].path).exists()
    workstation = launch().workstation
    workstation.read(study.key)
    until(lambda: workstation.reading.images.loaded)


def test_a_server_is_set_up_tested_and_saved(until, launch, orthanc):
    dialog = choose(launch(), "Settings")
    fields = dialog.add_page(DicomServer).fields
    for name, value in {"name": "<b>Main", "host": HOST}.items():
        fields[name].setText(value)
    fields["port"].setValue(orthanc.dicom_port)
    dialog.save.click()
    assert "ae_title must be" in dialog.status.text()
    fields["ae_title"].setText("ORTHANC")
    dialog.test.click()
    until(lambda: dialog.status.text() == "<b>Main answers searches.")

    receiver = dialog.add_page(Receiver).fields
    receiver["host"].setText(HOST)
    receiver["port"].setValue(orthanc.receiver_port)
    receiver["callers"].setText(f"ORTHANC@{HOST}")
    dialog.save.click()
    assert load_network().dicom[0].port == orthanc.dicom_port
    until(orthanc.reaches_receiver)
