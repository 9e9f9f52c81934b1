"""A site for the tiny model, with a wording of its own."""

import numpy as np

from radassist.exchange.training_export.folder import CASES, IMAGES, case_line
from radassist.language.labeller import label_report
from radassist.language.sentences import split_sentences
from radassist.language.slots import Section
from radassist.records.corrections.cases import CaseImage, CaseSentence, TrainingCase
from radassist.records.corrections.changes import Basis, Evidence
from radassist.reporting.corrections import Fate
from tests.learning import tiny_data

OWN = "No pleural fluid is demonstrated."
EFFUSION = "There is a left pleural effusion."


def case_of(number, text, *, path=None, patient=None, basis=Basis.WRITTEN, **fields):
    fate = Fate.KEPT if basis is Basis.ACCEPTED else Fate.ADDED
    return TrainingCase(
        study=f"study-{number}",
        patient=patient or f"patient-{number}",
        images=(CaseImage(path=path),),
        sentences=tuple(
            CaseSentence(section=Section.FINDINGS, text=sentence, fate=fate)
            for sentence in split_sentences(text)
        ),
        evidence={
            tag: Evidence(state=said.state, side=said.side, basis=basis)
            for tag, said in label_report(text).items()
        },
        **fields,
    )


def write_export(folder, count=100, *, shuffled=False, **fields):
    """Every other patient has an effusion."""
    reported = np.random.default_rng(0).permutation(count) if shuffled else range(count)
    lines = []
    for number, other in enumerate(reported):
        path = folder / IMAGES / f"{number}.png"
        tiny_data.write_image(path, 1000 + number, effusion=number % 2)
        text = f"{EFFUSION if other % 2 else OWN} Read by Okafor."
        lines.append(case_line(case_of(number, text, path=path, **fields)))
    (folder / CASES).write_bytes(b"".join(lines))
    return folder
