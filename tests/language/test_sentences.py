import pytest

from radassist.language.sentences import sentence_spans, split_sentences


@pytest.mark.parametrize(
    "sentences",
    [
        ["A 1.5 cm nodule.", "No effusion."],
        ["Told Dr. Roe at 3 p.m. today.", "Scar vs. atelectasis."],
        ["Is there a pneumothorax?", "The heart is normal"],
        ["Basal opacity, ? infection."],
        ["Pneumothorax? No.", "Effusion."],
        ["Wedging of T12.", "Fracture of rib 5.", "2 clips."],
    ],
)
def test_splits_prose(sentences):
    assert split_sentences(" ".join(sentences)) == sentences


@pytest.mark.parametrize(
    "text", ["1. Effusion. 2. Edema.", "1) Effusion.\r\n\r\n2) Edema.", "- Effusion.\n• Edema."]
)
def test_leaves_out_list_markers(text):
    assert split_sentences(text) == ["Effusion.", "Edema."]


def test_a_line_break_or_a_missing_space_still_ends_a_sentence():
    assert split_sentences("No edema\nClips.Hernia.") == ["No edema", "Clips.", "Hernia."]


def test_spans_leave_out_blank_space():
    assert sentence_spans("  Edema.  \n . ") == [(2, 8)]
    assert sentence_spans("") == []
