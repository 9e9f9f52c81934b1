from dataclasses import replace

import numpy as np
import pytest

from radassist.drafting.draft import Correction
from radassist.exchange.formats.captures import key_image_captures
from radassist.exchange.formats.key_images import CAPTION_HEIGHT, choose_key_images
from radassist.language.tags import Side, State
from radassist.records.entries import DrawnBox
from tests import signed_reports as reports
from tests.dicom_files import pattern


@pytest.fixture
def study(tmp_path):
    return reports.write_study(tmp_path, pattern(48, 48))


def picture(document):
    (capture,) = key_image_captures(document)
    return capture.pixel_array[:-CAPTION_HEIGHT].astype(int)


def centre_of_colour(pixels):
    rows, columns = np.nonzero(np.ptp(pixels, axis=2) > 40)
    return columns.mean() / pixels.shape[1], rows.mean() / pixels.shape[0]


@pytest.mark.parametrize(
    ("correction", "heat", "brightest"),
    [
        (Correction(), (0.81, 0.81), (-1, -1)),
        (Correction(mirrored=True), (0.19, 0.81), (-1, 0)),
        (Correction(quarter_turns=3), (0.81, 0.19), (0, -1)),
        (Correction(inverted=True), (0.81, 0.81), (0, 0)),
    ],
)
def test_the_heatmap_stays_on_its_anatomy(study, correction, heat, brightest):
    draft = replace(reports.signed().draft, corrections={0: correction})
    pixels = picture(reports.final(study, draft=draft))
    assert centre_of_colour(pixels) == pytest.approx(heat, abs=0.02)
    assert pixels[brightest].min() > 240


def test_the_readers_box_comes_before_the_heatmap(study):
    document = reports.final(study, boxes={"pleural_effusion": DrawnBox(0, (0.1, 0.2, 0.2, 0.4))})
    assert centre_of_colour(picture(document)) == pytest.approx((0.2, 0.4), abs=0.01)
    assert "drawn by the reader" in key_image_captures(document)[0].ImageComments


@pytest.mark.parametrize(
    ("text", "finding"),
    [
        ("No pleural effusion.", reports.finding()),
        ("Left pleural effusion.", reports.finding(side=Side.RIGHT)),
        ("Left pleural effusion.", reports.finding(state=State.ABSENT)),
        ("Left pleural effusion.", reports.finding(state=State.UNCHECKED)),
    ],
)
def test_no_heatmap_is_shown_where_the_reader_and_the_model_disagree(study, text, finding):
    assert np.ptp(picture(reports.final(study, text, findings=[finding])), axis=2).max() == 0


def test_each_located_finding_has_its_own_image(study):
    findings = [reports.finding(), reports.finding("pneumothorax", State.UNSURE, None)]
    document = reports.final(study, "Left effusion. Right pneumothorax.", findings=findings)
    titles = [key.title for key in choose_key_images(document)]
    assert titles == ["Pleural effusion, left", "Pneumothorax, right"]
    first, second = key_image_captures(document)
    assert first.SeriesInstanceUID == second.SeriesInstanceUID
    assert first.SOPInstanceUID != second.SOPInstanceUID
    assert first.SourceImageSequence[0].ReferencedSOPInstanceUID == study.images[0].instance_uid


def test_a_retraction_shows_no_anatomy(study):
    document = reports.retracted(study)
    assert choose_key_images(document) == []
    (card,) = key_image_captures(document)
    assert (card.Rows, card.ImageComments) == (CAPTION_HEIGHT, "Entered in error")
