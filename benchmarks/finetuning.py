"""Does a site's model get better? Imported Open-i reports stand in for a site's.

python -m benchmarks.finetuning DATA [wording] [shuffled] [curve]

The exit status is 1 if a target is missed.
"""

import argparse
import os
import random
import subprocess
import time
from collections.abc import Collection
from contextlib import closing
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path
from statistics import mean

import msgspec

from benchmarks.site_archive import active_model, aurocs, import_archive, new_site, studies
from radassist.drafting.manifest import MANIFEST
from radassist.imaging.headers import read_header
from radassist.language.labeller import label_sentence
from radassist.language.plan import plan_report
from radassist.language.sentences import split_sentences
from radassist.language.slots import Assessment, Section
from radassist.language.tags import TAGS, State
from radassist.language.wording import plain_sentence
from radassist.learning.collections.codes import NIH_LABELS
from radassist.learning.example import Example
from radassist.learning.finetuning.messages import Outcome
from radassist.learning.finetuning.run import Run
from radassist.learning.recipe import read_recipe
from radassist.learning.train import Training
from radassist.records.corrections.cases import LoggedCases
from radassist.records.models import SHIPPED, ModelVersions
from radassist.records.store import Records
from radassist.workflow.tuning.process import command

REPORTS = 150


@dataclass(frozen=True)
class Habit:
    """A sentence that no Open-i report has, and the tags that it denies."""

    text: str
    section: Section
    denies: Collection[str]

    def rewrite(self, example: Example) -> Example:
        """In place of each sentence that says the same."""
        sentences = []
        for text in split_sentences(getattr(example, self.section)):
            read = label_sentence(text)
            same = read.denied == set(self.denies) and not read.asserted | read.uncertain
            sentences.append(self.text if same else text)
        return replace(example, **{self.section: " ".join(dict.fromkeys(sentences))})


HABITS = (
    Habit("The cardiac outline is of normal dimensions.", Section.FINDINGS, ["cardiomegaly"]),
    Habit(
        "No pleural fluid or pneumothorax is demonstrated.",
        Section.FINDINGS,
        ["pleural_effusion", "pneumothorax"],
    ),
)


def run_finetune() -> Outcome:
    """The command itself, from a cold start."""
    began, before = time.monotonic(), os.times()
    printed = subprocess.run([*command(), "--activate"], stdout=subprocess.PIPE, check=True).stdout
    after = os.times()
    cpu = sum(after[2:4]) - sum(before[2:4])
    outcome = msgspec.json.decode(printed.splitlines()[-1], type=Outcome)
    print(*outcome.lines()[:6], sep="\n")
    print(f"finetune took {time.monotonic() - began:.0f} s, and {cpu:.0f} s of CPU.")
    return outcome


def wording(options: argparse.Namespace) -> bool:
    """The site's reports are of the val split, whose images the shipped weights have not seen."""
    archive, measured = studies(options.data, "val")[:REPORTS], studies(options.data, "test")
    for habit in HABITS:
        archive = list(map(habit.rewrite, archive))
    with new_site(options.seed):
        before = mean(aurocs(active_model(options.work), measured).values())
        import_archive(archive)
        began = time.monotonic()
        run_finetune()
        seconds, model = time.monotonic() - began, active_model(options.work)
        after = mean(aurocs(model, measured).values())
        drafts = [model.draft(read_header(example.path)) for example in measured]
    print(f"Mean AUROC on {len(measured)} test studies: {before:.3f} before, {after:.3f} after.")
    shares = []
    for habit in HABITS:
        signed = sum(habit.text in getattr(example, habit.section) for example in archive)
        used = [
            habit.text in [sentence.text for sentence in draft.sentences]
            for draft in drafts
            if {f.tag for f in draft.findings if f.state is State.ABSENT} >= set(habit.denies)
        ]
        shares.append(mean(used))
        print(f"'{habit.text}': in {signed} reports, then in {sum(used)} of {len(used)} drafts.")
    return min(shares) >= 0.6 and seconds < 300 and before - after <= 0.01


def shuffled(options: argparse.Namespace) -> bool:
    archive = studies(options.data, "val")[:REPORTS]
    paths = random.Random(options.seed).sample([e.path for e in archive], len(archive))
    with new_site(options.seed):
        import_archive([replace(e, path=path) for e, path in zip(archive, paths, strict=True)])
        run_finetune()
        return ModelVersions().active() == SHIPPED


def plainly_reported(example: Example) -> Example:
    """NIH has no reports, and a model needs a drafter."""
    states = {
        tag: State.PRESENT if label else State.ABSENT for tag, label in example.labels.items()
    }
    slots = plan_report([Assessment(tag=tag, state=states[tag]) for tag in TAGS if tag in states])
    text = {s: " ".join(plain_sentence(x) for x in slots if x.section is s) for s in Section}
    return replace(example, findings=text[Section.FINDINGS], impression=text[Section.IMPRESSION])


def train_on_nih(data: Path, folder: Path) -> None:
    """From DINOv2 as published, since the shipped encoder has seen Open-i."""
    training = Training(read_recipe("nih-only"), data, folder.parent / "stages")
    training.train[:200] = map(plainly_reported, training.train[:200])
    training.write_model(folder)


def curve(options: argparse.Namespace) -> bool:
    """After each batch of reports the site tunes with --activate. The active model is measured."""
    base = options.work / "nih-only"
    if not (base / MANIFEST).exists():
        train_on_nih(options.data, base)
    archive, measured = studies(options.data, "train"), studies(options.data, options.split)
    print("| Reports | New findings | Mean AUROC, NIH's tags | All tags | Unchecked tags |")
    print("|---|---|---|---|---|")

    def measure(reports: int, verdict: str) -> float:
        model = active_model(options.work)
        scores = aurocs(model, measured)
        known = mean(score for tag, score in scores.items() if tag in NIH_LABELS)
        figures = f"{known:.3f} | {mean(scores.values()):.3f} | {len(model.unchecked)}"
        print(f"| {reports} | {verdict} | {figures} |", flush=True)
        return known

    with new_site(options.seed), closing(Records()) as records:
        versions = ModelVersions()
        versions.activate(versions.add(base))
        points = [measure(0, "")]
        for start, end in pairwise((0, *options.steps)):
            import_archive(archive[start:end])
            # The run's cache is kept, so that each image is encoded once.
            run = Run(options.work, None, lambda _: None)
            part = run.tune(list(LoggedCases(records)), activate=True).tuning.findings
            points.append(measure(len(archive[:end]), f"{part.verdict}. {part.reason}"))
    return points[-1] > points[0]


def main() -> int:
    parts = {part.__name__: part for part in (wording, shuffled, curve)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="holds openi; for the curve, nih320 and lungs too")
    parser.add_argument("parts", nargs="*", help=f"of {', '.join(parts)} (default: all)")
    parser.add_argument("--work", type=Path, default=Path("runs/finetuning"), help="for caches")
    parser.add_argument("--split", choices=("val", "test"), default="test", help="of the curve")
    parser.add_argument("--steps", type=int, nargs="+", default=(150, 400, 1000), help="reports")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    if unknown := set(options.parts) - set(parts):
        parser.error(f"no benchmark is called {min(unknown)}")
    missed = False
    for name in options.parts or parts:
        print(f"\n## {name}", flush=True)
        met = parts[name](options)
        print("Target met." if met else "TARGET MISSED.", flush=True)
        missed |= not met
    return int(missed)


if __name__ == "__main__":
    raise SystemExit(main())
