import pytest

from radassist.language.check import fits
from radassist.language.cleaning import training_sentences
from radassist.language.slots import Section


@pytest.mark.parametrize(
    ("text", "cleaned"),
    [
        ("Mild stable cardiomegaly is again noted.", ["Cardiomegaly is noted."]),
        ("The aorta is markedly tortuous.", ["The aorta is tortuous or calcified."]),
        (
            "A 7 mm XXXX nodule is seen in the left upper lobe.",
            ["A nodule or mass is seen in the left upper zone."],
        ),
        (
            "Tiny right effusion with bibasilar atelectasis.",
            ["There is bibasilar atelectasis.", "There is a right pleural effusion."],
        ),
        (
            "The heart and mediastinum remain unremarkable.",
            ["The heart size is unremarkable.", "The mediastinum is unremarkable."],
        ),
        ("No sizable effusion or definite pneumothorax.", ["No effusion or pneumothorax."]),
        (
            "The lungs are clear. Left scarring.",
            ["There is scarring or fibrosis in the left lung."],
        ),
        ("The XXXX is XXXX since last year. Possible edema.", []),
        ("The heart is enlarged and the mediastinum is wide.", ["The heart is enlarged."]),
    ],
)
def test_cleans_findings(text, cleaned):
    pairs = training_sentences(text, Section.FINDINGS)
    assert [sentence for _, sentence in pairs] == cleaned
    assert all(fits(sentence, slot) for slot, sentence in pairs)


def test_an_impression_is_terse():
    pairs = training_sentences("1. There is a worsening left pneumothorax.", Section.IMPRESSION)
    assert [(slot.section, text) for slot, text in pairs] == [
        (Section.IMPRESSION, "Left pneumothorax.")
    ]
