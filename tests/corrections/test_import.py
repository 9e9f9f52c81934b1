import csv

import pytest

from radassist.errors import RadAssistError
from radassist.exchange.archive.table import read_rows
from radassist.language.tags import State
from radassist.records.corrections.cases import LoggedCases
from radassist.records.entries import Work
from radassist.reporting.report import Heading, Report
from radassist.workflow.corrections.importing import import_reports
from tests.site_records import sign

HEADER = "accession,findings,impression,reader\n"


@pytest.fixture
def table(tmp_path):
    def table(content, encoding="utf-8"):
        path = tmp_path / "reports.csv"
        path.write_bytes(content.encode(encoding))
        return path

    return table


def rows(*accessions):
    return HEADER + "".join(f"{one},Clear lungs {one}.,Normal.,Zoë\n" for one in accessions)


@pytest.mark.parametrize(
    "content",
    [
        HEADER + '007,"Clear, ""dry"".\nNo mass.",Normal.,Zoë',
        "\ufeffAccession;Findings;Impression;Reader\r\n"
        '007;"Clear, ""dry"".\r\nNo mass.";Normal.;Zoë\r\n',
        "sep=\t\nreader\tsite\timpression\tfindings\tAccession Number\t\n"
        'Zoë\tX\tNormal.\t"Clear, ""dry"".'
        '\nNo mass."\t007\t\n\t\t\t\t\t\n',
        "Reports of March,,,\n,,,\n"
        + HEADER
        + '\n"=""007""", "Clear, ""dry"".\nNo mass.", Normal. ,Zoë\n',
        HEADER + '007\0,"Clear,\xa0""dry"".\nNo\xa0mass.",Normal.\0\0,Zoë',
        (HEADER + '\'007,"Clear, ""dry"".\nNo mass.",Normal.,Zoë\n' + HEADER).replace("\n", "\r"),
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(table, content):
    (row,) = read_rows(table(content))
    assert (row.accession, row.impression, row.reader, row.fault) == ("007", "Normal.", "Zoë", None)
    assert row.findings == 'Clear, "dry".\nNo mass.'


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_excels_unicode_text_is_read_as_it_is(table, encoding):
    path = table("\ufeff" + rows("A1").replace(",", "\t"), encoding)
    assert read_rows(path)[0].reader == "Zoë"


@pytest.mark.parametrize("encoding", ["cp1252", "mac-roman"])
def test_another_encoding_is_named_and_never_guessed(table, encoding):
    path = table(rows("A1"), encoding)
    with pytest.raises(RadAssistError, match="is not UTF-8 text"):
        read_rows(path)
    assert read_rows(path, encoding)[0].reader == "Zoë"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "is empty"),
        ("accession,findings,reader\n", "no column impression"),
        ("accession,findings,findings,impression,reader\n", "two columns named findings"),
        (rows("A1") + 'A2,"Clear,Normal.,Zoë\nA3,Clear,Normal,Zoë\n', "row 3: a quotation mark"),
    ],
)
def test_a_table_that_cannot_be_trusted_is_refused_whole(table, content, cause):
    with pytest.raises(RadAssistError, match=cause):
        read_rows(table(content))


@pytest.mark.parametrize(
    ("findings", "state"),
    [
        ("There is no\npneumothorax.", State.ABSENT),
        (
            "THE LUNGS ARE CLEAR AND THERE IS NO EVIDENCE OF EFFUSION OR\nPNEUMOTHORAX.",
            State.ABSENT,
        ),
        ("No effusion\nLeft pneumothorax", State.PRESENT),
        ("Comparison: None.\nLarge left pneumothorax.", State.PRESENT),
        ("Technique: PA.\nCOMPARISON: None. Large left pneumothorax.", State.PRESENT),
        ("Indication: Pain. Left pneumothorax.\nFindings: No pneumothorax.", State.ABSENT),
        ("NO EFFUSION\nLEFT PNEUMOTHORAX", State.PRESENT),
        ("no effusion\nleft pneumothorax", State.PRESENT),
        (
            "There is no focal consolidation and no evidence of any effusion\nLeft pneumothorax",
            State.PRESENT,
        ),
    ],
)
def test_wrapped_lines_lists_and_headings_within_a_cell_keep_their_sense(
    records, study, table, images, findings, state
):
    study("A1")
    import_reports(records, table(f'{HEADER}A1,"{findings}",,Zoë\n'), images)
    (case,) = LoggedCases(records)
    assert case.evidence["pneumothorax"].state is state


def test_it_imports_names_what_it_could_not_and_is_safe_to_repeat(
    records, study, table, images, command
):
    first, _, _, _ = map(study, ["A1", "TWICE", "TWICE", "A4"])
    path = table(rows("A1", "GONE", "TWICE", "") + "A4,Clear, dry lungs.,Normal.,Zoë\n")
    status, out, err = command("import-reports", path, "--images", images)
    assert (status, out) == (1, "Imported 1 report; 0 already there; 4 rows not imported.\n")
    assert [line.split(": ")[1] for line in err.splitlines()] == [
        "Row 3 (GONE)",
        "Row 4 (TWICE)",
        "Row 5 (blank)",
        "Row 6 (A4)",
    ]
    signed = records.reports.signed(first.key)
    assert signed.report.section(Heading.FINDINGS) == "Clear lungs A1."
    assert (signed.reader, signed.imported) == ("Zoë", True)
    assert records.worklist() == []

    status, out, _ = command("import-reports", table(rows("A1", "A4")), "--images", images)
    assert (status, out) == (0, "Imported 1 report; 1 already there; 0 rows not imported.\n")
    assert records.reports.signed(first.key) == signed
    assert len(list(LoggedCases(records))) == 2


@pytest.mark.parametrize(
    ("accessions", "cell"),
    [
        (["00123"], "123"),
        (["00123", "123"], "123"),
        (["1234567890123456", "1234567890123450"], "1234567890123450"),
        (["123456789012"], "1.23457E+11"),
        (["12E3", "12000"], "12000"),
    ],
)
def test_a_number_that_a_spreadsheet_changed_never_matches(
    records, study, table, images, accessions, cell
):
    for accession in accessions:
        study(accession)
    result = import_reports(records, table(rows(cell)), images)
    assert result.new == 0
    assert "spreadsheet" in result.refused[0]


def test_numbers_that_came_through_whole_match(records, study, table, images):
    accessions = ["00123", "123", "1234567890123456", "1234567890123450"]
    for accession in accessions:
        study(accession)
    assert import_reports(records, table(rows(*accessions)), images).new == 4


def test_two_reports_for_one_study_are_both_refused(records, study, table, images):
    study("A1")
    result = import_reports(records, table(rows("A1") + "A1,Mass.,Mass.,Zoë\n"), images)
    assert (result.new, len(result.refused)) == (0, 2)


def test_a_readers_words_are_never_replaced(records, study, table, images):
    signed, begun = sign(records, study("A1"), "Mine."), study("A2")
    records.add_studies([begun])
    records.reports.save_work(begun.key, Work(report=Report("Half")))
    assert len(import_reports(records, table(rows("A1", "A2")), images).refused) == 2
    assert records.reports.signed(signed.key).report.text == "Mine."
    assert records.reports.work(begun.key).report.text == "Half"


def test_a_run_that_was_stopped_is_finished_by_the_next(records, study, tmp_path, images):
    path = tmp_path / "reports.csv"
    with path.open("w", newline="") as file:
        lines = [(study(name).accession, "Clear.", "", "") for name in ("A1", "A2", "A3")]
        csv.writer(file).writerows([HEADER.strip().split(","), *lines])

    def stop(stage, done, total):
        if (stage, done) == ("Importing reports", 2):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        import_reports(records, path, images, progress=stop)
    result = import_reports(records, path, images)
    assert (result.new, result.already) == (1, 2)
