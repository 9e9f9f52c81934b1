import json

import pytest

from radassist.cli.main import main
from radassist.learning.evaluation.text import is_faulty
from radassist.learning.text_metrics import Cider, bleu, rouge_l, words_of
from tests.learning import tiny_data


def test_words_are_counted_as_the_literature_does():
    assert words_of("No 1.5 cm left-sided mass, really. Is there?") == [
        *("no", "15", "cm", "left-sided", "mass", "really", "."),
        *("is", "there", "."),
    ]


def test_worked_examples():
    draft, reference = list("abxd"), list("abcde")
    assert bleu([draft], [reference], 1) == pytest.approx(0.75 * 2.718281828 ** (1 - 5 / 4))
    assert rouge_l(draft, reference) == pytest.approx(2.44 * 0.75 * 0.6 / (0.6 + 1.44 * 0.75))
    cider = Cider([reference, list("vwxyz")])
    assert cider(reference, reference) == pytest.approx(10)
    assert cider(list("vwxyz"), reference) == 0


@pytest.mark.parametrize(
    ("sentences", "faulty"),
    [
        (["The heart is enlarged.", "The lungs are clear.", "Cardiomegaly."], False),
        (["Stable cardiomegaly."], True),
        (["XXXX are clear."], True),
        (["No pneumothorax.", "No pneumothorax."], True),
        (["There is atelectasis.", "The lungs are clear."], True),
        (["Is there a pneumothorax?", "No pneumothorax."], True),
    ],
)
def test_faults(sentences, faulty):
    assert is_faulty(sentences) is faulty


def test_every_drafter_is_compared_with_published_reports(trained, tmp_path, capsys):
    published = tmp_path / "peer.csv"
    rows = [(n, (tiny_data.EFFUSION if n % 2 else tiny_data.NORMAL)[1]) for n in range(48)]
    tiny_data.write_table(published, "uid,report", rows)
    command = ["evaluate", str(trained.data / "openi"), "--model", str(trained.folder)]
    assert main([*command, "--text", "--published", str(published), "-o", str(tmp_path)]) == 0
    scores = json.loads((tmp_path / "scores.json").read_text())
    assert (scores["peer"]["BLEU-4"], scores["peer"]["Words to change"]) == (pytest.approx(1), 0)
    assert (scores["constant report"]["Micro F1"], scores["constant report"]["Distinct"]) == (0, 1)
    for name in ("coattention", "kerp", "transformer"):
        planned = scores[f"{name}, planned"]
        assert (planned["Micro F1"], planned["CHAIR"], planned["Faulty"]) == (1, 0, 0)
        assert 1 < scores[f"{name}, free"]["Perplexity"] < 2
    assert "| kerp, free |" in capsys.readouterr().out

    tiny_data.write_table(published, "uid,report", rows[:10])
    assert main([*command, "--text", "--published", str(published)]) != 0
    assert "lacks 10 of the studies" in capsys.readouterr().err
