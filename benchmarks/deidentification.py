"""What the text of Open-i's reports loses in an export, and what a synthetic export keeps of it.

python -m benchmarks.deidentification DATA/openi [--split test]
"""

import argparse
import re
from collections import Counter
from datetime import UTC, datetime
from pathlib import Path

from radassist.exchange.training_export.synthetic import RareGrams, regenerated
from radassist.exchange.training_export.text import REMOVED, scrub
from radassist.language.labeller import label_report
from radassist.language.slots import Section
from radassist.language.tags import State
from radassist.learning.collections.tables import read_table
from radassist.records.corrections.cases import CaseSentence, TrainingCase
from radassist.records.corrections.changes import changes_in
from radassist.records.entries import SignedReport
from radassist.reporting.report import Report


def as_case(row):
    report = Report(f"FINDINGS:\n{row['findings']}\nIMPRESSION:\n{row['impression']}")
    signed = SignedReport(report=report, reader="", signed_at=datetime.now(UTC), draft=None)
    changes = changes_in(signed)
    sentences = tuple(
        CaseSentence(section=Section(s.heading), text=s.after, fate=s.fate)
        for s in changes.sentences
    )
    return TrainingCase(
        study=row["uid"],
        patient=row["uid"],
        images=(),
        sentences=sentences,
        evidence=changes.evidence,
    )


def words(text):
    """Without those that Open-i's own de-identification removed."""
    return Counter(re.findall(r"\w+", text.replace(REMOVED, " ").lower()))


def states(sentences):
    return {tag: said.state for tag, said in label_report("\n".join(sentences)).items()}


def raised(sentences):
    return {tag: state for tag, state in states(sentences).items() if state is not State.ABSENT}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--split", default="test")
    parser.add_argument("--lost", type=int, default=0, help="list this many of the words lost")
    arguments = parser.parse_args()
    splits = {row["uid"]: row["split"] for row in read_table(arguments.folder / "splits.csv")}
    rows = read_table(arguments.folder / "indiana_reports.csv")
    cases = [as_case(row) for row in rows if splits.get(row["uid"]) == arguments.split]
    lost, counts, rare = Counter(), Counter(), RareGrams()
    for case in cases:
        before = [sentence.text for sentence in case.sentences]
        after = [scrub(text) for text in before]
        for old, new in zip(before, after, strict=True):
            lost += words(old) - words(new)
            counts.update(words=words(old).total(), sentences=1, whole=words(old) == words(new))
        synthetic = regenerated(case)
        rare.add(case, synthetic)
        counts.update(
            same=states(before) == states(after),
            retold=raised(before) == raised(s.text for s in synthetic.sentences),
        )
    total, surviving = rare.counts()
    print(f"{len(cases)} reports")
    print(f"Words kept: {1 - lost.total() / counts['words']:.1%}")
    print(f"Sentences kept whole: {counts['whole'] / counts['sentences']:.1%}")
    print(f"Reports that read as the same findings: {counts['same'] / len(cases):.1%}")
    print(f"Synthetic reports that raise the same findings: {counts['retold'] / len(cases):.1%}")
    print(f"Rare 4-grams in synthetic reports: {surviving} of {total} ({surviving / total:.2%})")
    print(*(f"{word} {count}" for word, count in lost.most_common(arguments.lost)), sep=", ")


if __name__ == "__main__":
    main()
