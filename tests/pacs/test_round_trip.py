"""Studies from a real Orthanc and reports back to it, by every protocol."""

import io
import subprocess
import sys
from dataclasses import replace
from datetime import date

import numpy as np
import pydicom
import pytest
from pydicom import uid

from radassist.cli.main import main
from radassist.errors import RadAssistError
from radassist.exchange.document import document_of
from radassist.exchange.formats.sr import structured_report
from radassist.exchange.network.queries import Search
from radassist.imaging.radiograph import load_radiograph
from radassist.imaging.study import Patient
from radassist.records.outbox import Outbox
from radassist.workflow.pacs.sending import send_due
from tests.checkers import dciodvfy_errors, pdf_text, run_checker
from tests.dicom_files import pattern
from tests.pacs.site import image, just_now, listed, set_up, sign, wait_until
from tests.signed_reports import ADDENDUM, RETRACTION, SCRIPTS, SIGNS, final

every_protocol = pytest.mark.parametrize("protocol", ["web", "get", "move"])
both_protocols = pytest.mark.parametrize("protocol", ["web", "get"])


def read(content):
    return pydicom.dcmread(io.BytesIO(content))


def descriptions(files):
    return sorted(read(file).SeriesDescription for file in files)


@both_protocols
def test_a_report_and_all_that_follows_it_go_back_into_the_study(
    orthanc, records, protocol, tmp_path, qapp
):
    orthanc.put(image(), image())
    set_up(records, **orthanc.tables(protocol, send=["sr", "dicom-pdf"]))
    assert main(["pacs", "retrieve", "A1"]) == 0
    assert listed(records) == {"A1": 2}
    assert main(["pacs", "send", "A1"]) == 1
    assert orthanc.files("SR") == []

    study = sign(records)
    assert main(["pacs", "outbox", "--retry"]) == 0
    assert main(["pacs", "send", "A1"]) == 0
    (sr,), (pdf,) = orthanc.files("SR"), orthanc.files("DOC")
    assert orthanc.files("OT") == []
    dump = run_checker(["dsrdump", "+Pl"], sr, tmp_path)
    assert dump.returncode == 0
    assert "Small left pleural effusion." in dump.stdout
    texts = [element.value for element in read(sr).iterall() if element.keyword == "TextValue"]
    assert all(words in "\n".join(texts) for words in (SIGNS, *SCRIPTS))
    assert "Small left pleural effusion." in pdf_text(read(pdf).EncapsulatedDocument, tmp_path)

    assert main(["pacs", "send", "A1", "--key-images"]) == 0
    (key_image,) = orthanc.files("OT")
    for file in (sr, pdf, key_image):
        assert dciodvfy_errors(file, tmp_path) == []
        assert (read(file).PatientName, read(file).AccessionNumber) == ("Müller^Jürgen", "A1")

    records.reports.add_addendum(study.key, just_now(ADDENDUM))
    assert main(["pacs", "outbox", "--retry"]) == 0
    records.reports.retract(study.key, just_now(RETRACTION))
    assert main(["pacs", "outbox", "--retry"]) == 0
    versions = ["Report (amended)", "Report (entered in error)", "Report (final)"]
    assert descriptions(orthanc.files("SR")) == descriptions(orthanc.files("DOC")) == versions
    assert descriptions(orthanc.files("OT")) == [
        "Key images (entered in error)",
        "Key images (final)",
    ]


@every_protocol
def test_orthanc_stops_during_a_retrieval_and_again_before_the_report(
    orthanc, records, protocol, monkeypatch, capsys
):
    orthanc.put(image(), image())
    hospital = set_up(records, **orthanc.tables(protocol))
    (found,) = hospital.search(hospital.pacs(), Search(accession="A1")).studies
    take = hospital.inbox.take
    monkeypatch.setattr(hospital.inbox, "take", lambda file: (take(file), orthanc.stop()))
    with pytest.raises(RadAssistError, match=r"The study is incomplete.*Main could not be reached"):
        hospital.retrieve(hospital.pacs(), found)
    assert listed(records) == {"A1": 1}

    orthanc.start()
    assert main(["pacs", "retrieve", "A1"]) == 0
    assert listed(records) == {"A1": 2}

    orthanc.stop()
    sign(records)
    assert main(["pacs", "outbox", "--retry"]) == 1
    assert "Main\twaiting\tMain could not be reached" in capsys.readouterr().out
    orthanc.start()
    assert main(["pacs", "outbox", "--retry"]) == 0
    assert len(orthanc.files("SR")) == 1


@both_protocols
def test_a_crash_before_the_answer_is_recorded_makes_no_second_report(
    orthanc, records, protocol, monkeypatch
):
    orthanc.put(image())
    hospital = set_up(records, **orthanc.tables(protocol))
    hospital.retrieve_accession("A1")
    sign(records)
    with monkeypatch.context() as crash:
        crash.setattr(Outbox, "mark_sent", lambda *_: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            send_due(records, hospital.network, wait=True)
    send_due(records, hospital.network, wait=True)
    (entry,) = Outbox(records.database).entries()
    assert (entry.state, entry.attempts, len(orthanc.files("SR"))) == ("sent", 2, 1)


@every_protocol
def test_priors_are_this_patients_latest_earlier_chests_and_are_not_listed(
    orthanc, records, protocol
):
    orthanc.put(
        image("NOW"),
        image("LATER", StudyDate="20260401"),
        image("NAMESAKE", StudyDate="20260301", PatientBirthDate="19990909"),
        image("KNEE", StudyDate="20260201", BodyPartExamined="KNEE"),
        image("CT", StudyDate="20260115", Modality="CT"),
        *(image(f"Y{year}", StudyDate=f"{year}0101") for year in (2023, 2024, 2025)),
    )
    set_up(records, **orthanc.tables(protocol))
    assert main(["pacs", "retrieve", "NOW"]) == 0
    priors = records.earlier_studies(records.by_accession("NOW"))
    assert [prior.accession for prior in priors] == ["Y2025", "Y2024"]
    assert listed(records) == {"NOW": 1}


@every_protocol
def test_compressed_images_arrive_with_their_pixels(orthanc, records, protocol):
    compressed = image()
    compressed.compress(uid.RLELossless)
    orthanc.put(compressed)
    (header,) = set_up(records, **orthanc.tables(protocol)).retrieve_accession("A1").images
    assert np.array_equal(load_radiograph(header).stored, pattern())


@both_protocols
def test_searches(orthanc, records, protocol, monkeypatch):
    odd = "A*&,+ %41"
    orthanc.put(
        *(image(f"A{day}", StudyDate=f"2026030{day}") for day in range(1, 6)),
        image(odd, PatientID="P/2#", PatientName="O'Neil^Zoë", Modality="DX"),
        image("Axyz+ %41", PatientID="P3", PatientName="王^小明"),
    )
    hospital = set_up(records, **orthanc.tables(protocol))

    def found(**criteria):
        return [s.accession for s in hospital.search(hospital.pacs(), Search(**criteria)).studies]

    assert found(patient_id="P1") == found(name="müll, jür") == ["A5", "A4", "A3", "A2", "A1"]
    assert found(since=date(2026, 3, 2), until=date(2026, 3, 3)) == ["A3", "A2"]
    assert found(accession=odd) == found(patient_id="P/2#") == found(name="o'neil") == [odd]
    assert found(name="王") == ["Axyz+ %41"]
    assert found(accession="A*") == found(name="Nobody") == []
    with pytest.raises(RadAssistError, match="Give a name"):
        found(name=" ")
    monkeypatch.setattr("radassist.exchange.network.queries.MOST_MATCHES", 3)
    assert hospital.search(hospital.pacs(), Search(patient_id="P1")).incomplete


@both_protocols
def test_only_someone_elses_report_is_warned_of(orthanc, records, protocol):
    orthanc.put(image())
    hospital = set_up(records, **orthanc.tables(protocol))
    study = hospital.retrieve_accession("A1")
    dose = structured_report(final(study, "FINDINGS:\nDose."))
    dose.SOPClassUID = uid.XRayRadiationDoseSRStorage
    sign(records)
    orthanc.put(dose, structured_report(document_of(records, study.key)))
    assert hospital.report_warning(hospital.pacs(), study) is None
    orthanc.put(structured_report(final(study, reader="Dr Elsewhere")))
    assert "Main already holds a report" in hospital.report_warning(hospital.pacs(), study)


def test_an_ambiguous_accession_number_retrieves_nothing(orthanc, records):
    orthanc.put(image(), image(PatientID="P2", StudyInstanceUID="1.2.3"))
    hospital = set_up(records, **orthanc.tables("web"))
    with pytest.raises(RadAssistError, match="2 studies in Main"):
        hospital.retrieve_accession("A1")
    assert main(["pacs", "retrieve", "A1"]) == 1
    assert listed(records) == {}


def test_images_that_name_another_patient_than_the_search_did_are_not_opened(orthanc, records):
    orthanc.put(image())
    hospital = set_up(records, **orthanc.tables("web"))
    (found,) = hospital.search(hospital.pacs(), Search(accession="A1")).studies
    with pytest.raises(RadAssistError, match="name another patient ID"):
        hospital.retrieve(hospital.pacs(), replace(found, patient=Patient(id="MERGED")))


def test_listen_receives_and_sends_without_a_window(orthanc, records):
    set_up(records, **orthanc.tables("move", send=["dicom-pdf"]))
    command = "from radassist.cli.main import main; main(['pacs', 'listen'])"
    with subprocess.Popen([sys.executable, "-c", command]) as listener:
        try:
            wait_until(orthanc.reaches_receiver)
            orthanc.put(image(), image("OLD", StudyDate="20250101"))
            # The other process receives these, and must know which is the prior.
            assert main(["pacs", "retrieve", "A1"]) == 0
            assert (listed(records), len(records.by_accession("OLD").images)) == ({"A1": 1}, 1)
            sign(records)
            wait_until(lambda: orthanc.files("DOC"))
        finally:
            listener.kill()


@pytest.mark.parametrize(
    ("protocol", "change", "status", "says"),
    [
        ("web", {}, 0, "Main answers searches."),
        ("get", {}, 0, "Main answers searches."),
        ("none", {}, 0, "Main answers C-ECHO."),
        ("get", {"ae_title": "OTHER"}, 1, "Main turned RADASSIST away"),
    ],
)
def test_the_test_command(orthanc, records, capsys, protocol, change, status, says):
    set_up(records, **orthanc.tables(protocol, **change))
    assert main(["pacs", "test"]) == status
    assert says in "".join(capsys.readouterr())
