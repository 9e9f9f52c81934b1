import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageDraw, ImageFont

from radassist.exchange.training_export.burned_in import without_text
from radassist.exchange.training_export.text import identifiers_of, scrub
from radassist.imaging.study import Patient, Study
from radassist.records.corrections.pixels import reduced
from tests.dicom_files import chest


@pytest.mark.parametrize(
    "sentence",
    [
        "No pneumothorax.",
        "A 12 x 8 mm nodule overlies the right 5th rib.",
        "The endotracheal tube ends 3.5 cm above the carina, at T3-T4.",
        "Small left effusion; Kerley B lines.",
        "SMALL LEFT PLEURAL EFFUSION.",
        "This may be atelectasis, so repeat in 6 weeks.",
        "Low lung volumes.",
    ],
)
def test_clinical_text_leaves_whole(sentence):
    assert scrub(sentence) == sentence


@pytest.mark.parametrize(
    ("sentence", "left"),
    [
        ("Pneumothorax discussed with Dr. Small at 10:45.", "Pneumothorax XXXX"),
        ("Stable since 03/14/2024.", "Stable since XXXX."),
        ("Stable since 14 March 2024.", "Stable since XXXX."),
        ("Stable since the 3rd of May.", "Stable since the XXXX."),
        ("Stable since 2024-03-14, no mass.", "Stable since XXXX, no mass."),
        ("No mass (555) 010-4477", "No mass (XXXX) XXXX"),
        ("No nodule, five five five one two.", "No nodule, XXXX."),
        ("Okafor has a nodule.", "XXXX has a nodule."),
        ("okafor has a nodule.", "XXXX has a nodule."),
        ("Иванова 王伟 has a nodule.", "XXXX has a nodule."),
        ("Frank Long has a nodule.", "XXXX has a nodule."),
        ("Frank Long", "XXXX"),
        ("LONG, FRANK", "XXXX"),
        ("Mrs Heart has a nodule.", "XXXX has a nodule."),
        ("Nodule, left.lung@clinic.example", "Nodule, XXXX"),
        ("Nodule in a 94-year-old.", "Nodule in a XXXX."),
        ("No Zorblatt effusion.", "No XXXX effusion."),
        ("Oka\u200bfor has a nodule.", "XXXX has a nodule."),
    ],
)
def test_names_numbers_and_dates_do_not(sentence, left):
    assert scrub(sentence) == left


def test_the_studys_own_names_go_even_when_they_are_clinical_words():
    study = Study("", "T12", Patient(name="Clear^Scar"), (), referring_physician="Stent^A")
    own = identifiers_of(study, ["Dr Valve"])
    assert scrub("clear lungs and scar at T12 near stent or valve", own) == (
        "XXXX lungs and XXXX at XXXX near XXXX or XXXX"
    )


@given(
    st.dates().map(lambda day: f"{day:%d.%m.%Y}") | st.integers(1000, 10**12).map(str),
    st.sampled_from(["Nodule {}.", "{} cm nodule", "rib {}", "in {} weeks", "#{}", "T{}", "{}%"]),
)
def test_no_date_or_long_number_passes_for_a_measurement(number, form):
    assert not any(map(str.isdigit, scrub(form.format(number))))


def stamped(text, size, place=(12, 12), ink=255, turned=False):
    """The chest with text on it, and where the ink is."""
    grey = chest().T if turned else chest()
    layer = Image.new("L", grey.shape[::-1])
    ImageDraw.Draw(layer).multiline_text(place, text, 255, ImageFont.load_default(size))
    alpha = np.asarray(layer).T / 255 if turned else np.asarray(layer) / 255
    return np.rint(chest() + alpha * (ink - chest().astype(float))).astype(np.uint8), alpha > 0.2


@pytest.mark.parametrize(
    "how",
    [
        {"size": 9},
        {"size": 16},
        {"size": 12, "turned": True, "place": (100, 4)},
        {"size": 12, "ink": 0, "place": (180, 440)},
    ],
)
def test_burned_in_text_is_masked(how):
    grey, ink = stamped("OKAFOR, NGOZI 00482913\n14/03/1961", **how)
    masked = without_text(grey)
    assert not masked[ink].any()
    assert (masked == grey).mean() > 0.8


def test_small_white_text_over_the_bright_abdomen_is_masked():
    large = Image.fromarray(chest(1))
    place = 0.55 * large.width, 0.96 * large.height
    ImageDraw.Draw(large).text(place, "14/03/1961 LAKESIDE", 255, ImageFont.load_default(18))
    grey = np.asarray(reduced(np.asarray(large)))
    ink = grey.astype(int) - np.asarray(reduced(chest(1))) > 3
    assert ink.any()
    assert not without_text(grey)[ink].any()


def test_text_across_the_chest_holds_the_image_back():
    assert without_text(stamped("OKAFOR, NGOZI\n00482913", 30, (110, 200))[0]) is None


@pytest.mark.parametrize("marker", ["", "L", "R"])
def test_a_side_marker_is_no_identifier(marker):
    grey, _ = stamped(marker, 26)
    assert without_text(grey) is grey


def test_a_measurement_keeps_its_sign():
    assert scrub("No nodule ≥ 6 mm.") == "No nodule ≥ 6 mm."
