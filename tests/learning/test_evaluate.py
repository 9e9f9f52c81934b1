import json

import numpy as np
import pytest

from radassist.cli.main import main
from radassist.language.tags import TAGS
from radassist.learning.evaluation import figures
from radassist.learning.evaluation.tallies import Tallies
from radassist.learning.metrics import auroc

EFFUSION, NODULE, HEART = map(
    list(TAGS).index, ("pleural_effusion", "nodule_or_mass", "cardiomegaly")
)


def test_auroc_counts_a_tie_as_half():
    assert auroc(np.array([0, 0, 1, 1], bool), np.array([0.1, 0.5, 0.5, 0.9])) == 0.875


def test_figures_of_a_worked_example():
    def cells(*pairs):
        values = np.zeros((6, len(TAGS)), dtype=bool)
        values[tuple(zip(*pairs, strict=True))] = True
        return values

    # Three effusions: one stated, one asked about, one missed. Two normals, one with a false heart.
    nothing = np.full((6, len(TAGS)), np.nan)
    tallies = Tallies(
        label=cells((0, EFFUSION), (1, EFFUSION), (2, EFFUSION), (3, NODULE)).astype(float),
        probability=np.tile([[0.9], [0.5], [0.1], [0.2], [0], [0]], len(TAGS)),
        stated=cells((0, EFFUSION), (4, HEART)),
        asked=cells((1, EFFUSION)),
        checked=~cells(*((row, NODULE) for row in range(6))),
        peak_in_box=nothing,
        sentence_in_box=nothing,
        side_right=nothing,
        normal=np.arange(6) >= 4,
        declined=np.array([0, 0, 0, 1, np.nan, 0]),
        patient=np.array(list("abcdef")),
    )
    measured = figures.measure(tallies, list(range(len(TAGS))), [EFFUSION])
    assert {
        name: value for name, value in measured.items() if not np.isnan(value)
    } == pytest.approx(
        {
            "Mean AUROC": 8 / 9,
            "Macro F1 of present": 0.5,
            "Stated findings that are labelled so": 0.5,
            "Checked critical findings missed": 1 / 3,
            "Normal studies with nothing raised": 0.5,
            "Adult studies declined": 0.2,
        }
    )


def test_evaluate_scores_any_model_as_stored_and_as_dicom(trained, tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(figures, "RESAMPLES", 20)
    folders = [str(trained.data / name) for name in ("openi", "nih")]
    options = ["--model", str(trained.folder), "--dicom", "-o", str(tmp_path)]
    assert main(["evaluate", *folders, *options]) == 0
    assert "| openi, by tag |" in capsys.readouterr().out
    scores = json.loads((tmp_path / "scores.json").read_text())
    assert scores["studies"] == {"openi": 12, "nih": 6}
    assert scores["tags"]["openi"]["pleural_effusion"]["Mean AUROC"] == {
        "value": 1,
        "low": 1,
        "high": 1,
        "blind": 0.5,
    }
    assert {"AP", "PA", "sex F", "under 40"} <= set(scores["groups"]["nih"])
    assert len(scores["dicom"]) == 3
    for form in scores["dicom"].values():
        assert form["pooled"]["Checked critical findings missed"]["value"] == 0
        assert form["pooled"]["Checked critical findings missed"]["blind"] == 1
    assert {path.stem for path in tmp_path.glob("*.png")} == {"roc", "calibration", "heatmaps"}
