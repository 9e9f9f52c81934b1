from dataclasses import replace
from io import BytesIO

import pytest
from pydicom import dcmread
from pydicom.sr.codedict import codes as dictionary

from radassist.exchange.formats import Format, encode
from radassist.exchange.formats.captures import key_image_captures
from radassist.exchange.formats.dicom import to_bytes
from radassist.exchange.formats.sr import structured_report
from tests import signed_reports as reports
from tests.checkers import dciodvfy_errors, pdf_text, run_checker
from tests.signed_reports import ADDENDUM, FINDINGS, IMPRESSION, MODEL, READER, RETRACTION, SIGNS


def objects(document):
    captures = map(to_bytes, key_image_captures(document))
    return [encode(document, Format.SR), encode(document, Format.DICOM_PDF), *captures]


def read(content):
    return dcmread(BytesIO(content))


def sections(document):
    found = {}
    for item in read(encode(document, Format.SR)).ContentSequence:
        if item.ValueType == "CONTAINER":
            name = item.ConceptNameCodeSequence[0].CodeMeaning
            texts = [text.TextValue.replace("\r\n", "\n") for text in item.ContentSequence]
            found.setdefault(name, []).extend(texts)
    return found


def test_every_object_is_valid_and_belongs_to_the_study(document, tmp_path):
    contents = objects(document)
    assert [dciodvfy_errors(content, tmp_path) for content in contents] == [[], [], []]
    datasets = [read(content) for content in contents]
    assert {d.StudyInstanceUID for d in datasets} == {document.study.uid or document.study_uid}
    assert len({d.SOPInstanceUID for d in datasets} | {d.SeriesInstanceUID for d in datasets}) == 6
    assert all(document.status in d.SeriesDescription for d in datasets)
    assert all(("ContributingEquipmentSequence" in d) == bool(document.model) for d in datasets)


def test_the_checker_does_find_errors(case, tmp_path):
    dataset = structured_report(case("final"))
    del dataset.CompletionFlag
    assert "CompletionFlag" in dciodvfy_errors(to_bytes(dataset), tmp_path)[0]


def test_dsrdump_reads_the_sr(document, tmp_path):
    dump = run_checker(["dsrdump", "+Pl", "+Pt"], encode(document, Format.SR), tmp_path)
    assert dump.returncode == 0
    assert SIGNS in dump.stdout
    assert "TID 2000" in dump.stdout
    assert [line for line in dump.stderr.splitlines() if "VR checker" not in line] == []


def test_the_patient_and_the_reader_are_in_each_header(case):
    for dataset in map(read, objects(case("final"))):
        assert (dataset.PatientName, dataset.PatientID) == ("Müller^Jürgen^^Prof", "P1")
        assert (dataset.IssuerOfPatientID, dataset.PatientBirthDate) == (
            "North & South",
            "19700102",
        )
        assert (dataset.AccessionNumber, dataset.StudyID) == ("A1", "7")
        assert (dataset.StudyDate, dataset.StudyTime) == ("20260314", "101500")
        assert dataset.NameOfPhysiciansReadingStudy.family_name == READER
        assert dataset.ContributingEquipmentSequence[0].SoftwareVersions == MODEL


def test_an_identifier_that_does_not_fit_is_never_cut(case):
    document = case("sloppy")
    dataset = read(encode(document, Format.SR))
    assert (dataset.PatientID, dataset.AccessionNumber) == ("", "")
    head = sections(document)["Comment"][0]
    assert f"Accession: {document.study.accession}\n" in head
    assert document.study.patient.id in head


def test_a_name_is_measured_in_characters_not_bytes(study):
    name = "Константинопольский^Александр^Владимирович"
    document = reports.final(replace(study, patient=replace(study.patient, name=name)))
    assert [read(content).PatientName for content in objects(document)] == [name] * 3


def test_each_code_means_what_the_standards_dictionary_says(case):
    found = set()
    for dataset in map(read, objects(case("amended"))):
        sequences = (e.value for e in dataset.iterall() if e.keyword.endswith("CodeSequence"))
        codes = (code for sequence in sequences for code in sequence)
        found |= {(c.CodingSchemeDesignator, c.CodeValue, c.CodeMeaning) for c in codes}
    standard = {
        (code.scheme_designator, code.value, code.meaning)
        for scheme in (dictionary.DCM, dictionary.LN)
        for code in map(scheme.__getattr__, scheme.dir())
    }
    assert found - standard == {("RFC5646", "en", "English")}


@pytest.mark.filterwarnings("ignore:Invalid value for VR UI")
def test_a_malformed_study_uid_is_kept_so_that_the_report_joins_its_images(study):
    document = reports.final(replace(study, uid="1.2.03.4"))
    assert {read(content).StudyInstanceUID for content in objects(document)} == {"1.2.03.4"}


def test_each_section_holds_its_text(case):
    document = case("amended")
    found = sections(document)
    assert (found["Findings"], found["Impressions"]) == ([FINDINGS], [IMPRESSION])
    assert found["Indications for Procedure"] == ["Cough."]
    assert found["Addendum"][0] == ADDENDUM.text
    (series,) = structured_report(document).CurrentRequestedProcedureEvidenceSequence[0][
        "ReferencedSeriesSequence"
    ]
    instance = series.ReferencedSOPSequence[0].ReferencedSOPInstanceUID
    assert instance == document.study.images[0].instance_uid


def test_text_without_headings_or_with_repeated_ones_is_all_there(study):
    found = sections(reports.final(study, "Above.\nimpression: One.\nFINDINGS: Two\tcolumns.\x1b"))
    assert (found["Findings"], found["Impressions"]) == (["Above.", "Two columns."], ["One."])


def test_a_retraction_replaces_the_earlier_srs_and_files_no_findings(case):
    document = case("retracted")
    (earlier,) = structured_report(document).PredecessorDocumentsSequence
    assert [
        series.ReferencedSOPSequence[0].ReferencedSOPInstanceUID
        for series in earlier.ReferencedSeriesSequence
    ] == [structured_report(version).SOPInstanceUID for version in document.versions[:2]]
    (comments,) = sections(document).values()
    assert comments[0].startswith("Entered in error")
    assert RETRACTION.text in comments[1]


@pytest.mark.parametrize("key_images", [False, True])
def test_the_encapsulated_pdf_opens_and_has_key_images_only_on_request(case, tmp_path, key_images):
    dataset = read(encode(case("final"), Format.DICOM_PDF, key_images=key_images))
    pdf = dataset.EncapsulatedDocument[: dataset.EncapsulatedDocumentLength]
    assert SIGNS in pdf_text(pdf, tmp_path)
    assert (b"/Subtype /Image" in pdf) is key_images
