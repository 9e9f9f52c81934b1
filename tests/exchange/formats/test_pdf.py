import re
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from PySide6.QtGui import QFontMetrics, QPalette

from radassist.errors import RadAssistError
from radassist.exchange.formats.sheet import UNSIGNED, unsigned_sheet
from radassist.exchange.pdf.writer import report_pdf, sheet_pdf
from tests import signed_reports as reports
from tests.checkers import pdf_text, run_checker
from tests.signed_reports import MODEL, TEXT


def test_every_line_can_be_selected_as_it_was_written(document, tmp_path):
    text = pdf_text(report_pdf(document, key_images=True), tmp_path)
    assert {line.strip() for line in TEXT.splitlines()} <= set(text.splitlines())
    assert document.status.capitalize() in text
    assert document.study.accession in text
    assert (MODEL in text) == bool(document.model)


@pytest.mark.parametrize(
    "line",
    [
        "日本語のテキスト、右肺 長 門",
        "기흉 없음",
        "אין חזה אוויר",
        "Πνευμοθώρακας, tràn dịch màng phổi",
        "FINDINGS: न्यूमोथोरैक्स नहीं है ≥ 5 mm",
        "ไม่มีน้ำในปอด",
        "நுரையீரல் தெளிவாக உள்ளது",
        "Cafe\u0301 😀 ✓",
    ],
)
def test_other_scripts_are_copied_as_written_on_every_page(study, tmp_path, line):
    text = pdf_text(sheet_pdf(unsigned_sheet(study, f"{line}\nPlain.\n" * 30)), tmp_path)
    assert "Page 2" in text
    assert [text.splitlines().count(each) for each in (line, "Plain.")] == [30, 30]


def test_a_shaped_name_and_a_shaped_paragraph_that_wraps_are_copied_whole(study, tmp_path):
    named = replace(study, patient=replace(study.patient, name="शर्मा^लक्ष्मी"))
    paragraph = " ".join(["😀 न्यूमोथोरैक्स नहीं है"] * 400)
    text = pdf_text(sheet_pdf(unsigned_sheet(named, paragraph)), tmp_path)
    assert {"Patient", "शर्मा, लक्ष्मी"} <= set(text.splitlines())
    assert [text.split().count(word) for word in paragraph.split()[:4]] == [400] * 4


def test_a_space_is_copied_as_a_space(case):
    tables = b"".join(re.findall(rb"(?s)beginbfrange.*?endbfrange", report_pdf(case("final"))))
    meanings = b" ".join(re.findall(rb"\[(.*?)\]", tables))
    assert b"<0020>" in meanings
    assert b"<0009>" not in meanings


def test_long_text_is_all_there_once_and_each_page_says_what_it_is(study, tmp_path):
    lines = [f"Line {number} of many." for number in range(150)]
    pdf = sheet_pdf(unsigned_sheet(study, "\n".join([*lines, "Q" * 500])))
    text = pdf_text(pdf, tmp_path)
    assert re.findall(r"Line \d+ of many\.", text) == lines
    assert text.count("Q") == 500
    pages = text.split("\f")[:-1]
    assert len(pages) > 2
    for number, page in enumerate(pages, 1):
        assert page.startswith(UNSIGNED)
        assert "Accession A1" in page
        assert f"Page {number} of {len(pages)}" in page


def test_text_is_dark_under_a_dark_theme(qapp, study, tmp_path):
    before = qapp.palette()
    qapp.setPalette(QPalette("black"))
    try:
        pdf = report_pdf(reports.final(study, "█" * 40))
    finally:
        qapp.setPalette(before)
    run_checker(["pdftoppm", "-r", "40", "-gray", "-singlefile"], pdf, tmp_path, tmp_path / "page")
    with Image.open(tmp_path / "page.pgm") as page:
        assert (np.asarray(page) < 60).sum(axis=1).max() > 80


def test_a_letter_that_no_font_has_is_refused_not_lost(study, monkeypatch):
    monkeypatch.setattr(QFontMetrics, "inFontUcs4", lambda _, number: number < 0x3000)
    with pytest.raises(RadAssistError, match=r"No installed font has the letter U\+5DE6"):
        report_pdf(reports.final(study))


def test_a_sign_that_no_font_has_is_given_by_number(study, tmp_path):
    pdf = report_pdf(reports.final(study, "\U0010fff0 Clear."))
    assert "<U+10FFF0> Clear." in pdf_text(pdf, tmp_path)


def test_the_report_is_written_without_an_image_that_has_gone(study, tmp_path):
    Path(study.images[0].path).unlink()
    text = pdf_text(report_pdf(reports.final(study), key_images=True), tmp_path)
    assert reports.IMPRESSION in text
    assert "A key image is left out" in text


def test_a_worker_thread_can_write_it(qapp, case, tmp_path):
    with ThreadPoolExecutor(1) as worker:
        pdf = worker.submit(report_pdf, case("final"), key_images=True).result()
    assert reports.SIGNS in pdf_text(pdf, tmp_path)
    assert b"/Subtype /Image" in pdf
