"""One run of `finetune`: look, learn, compare, and only then store."""

import shutil
from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack
from functools import partial
from itertools import chain
from pathlib import Path

from filelock import FileLock, Timeout
from msgspec.structs import replace

from radassist import __version__
from radassist.drafting.manifest import read_manifest, write_manifest
from radassist.drafting.phrasebook.book import Phrasebook
from radassist.errors import RadAssistError
from radassist.exchange.training_export.folder import read_export
from radassist.learning.finetuning.assembling import start_folder, withhold_sides
from radassist.learning.finetuning.evidence import Floats, Use, use_of
from radassist.learning.finetuning.findings import TAG_HEAD, tune_findings
from radassist.learning.finetuning.judging_findings import (
    assess_findings,
    judge_findings,
    object_to_labels,
    worse_sided,
)
from radassist.learning.finetuning.judging_wording import judge_wording
from radassist.learning.finetuning.messages import Outcome, Progress
from radassist.learning.finetuning.sight import CachingModel, Sighting, tokens_of
from radassist.learning.finetuning.thresholds import tune_thresholds
from radassist.learning.finetuning.wording import gather_phrases
from radassist.learning.parallel import by_leader, process_group, share_of, wait_for_all
from radassist.learning.stages.cache import run_stage
from radassist.learning.stages.tokens import run_head
from radassist.locations import home, shipped
from radassist.records.corrections.cases import LoggedCases, TrainingCase
from radassist.records.models import ModelVersions
from radassist.records.store import Records
from radassist.records.tuning import Part, Tuning, write_tuning

FEWEST_REPORTS = 10
MOST_REPORTS = 10_000
"""The newest. Each needs 0.5 MB of disk while the run lasts."""

Report = Callable[[Progress], None]


@process_group()
def finetune(
    exports: Sequence[Path], *, start: Path | None, activate: bool, report: Report
) -> Outcome:
    """From exports or, without any, from this machine's signed reports."""
    # Deleting a patient empties the cache, so nothing of an interrupted run outlives them.
    cache = home() / "cache" / "finetune"
    with ExitStack() as held:
        by_leader(partial(lock, held))
        report(Progress("Reading the signed reports"))
        cases = by_leader(partial(read_cases, exports))
        outcome = Run(cache, start, report).tune(cases, activate=activate)
        by_leader(partial(shutil.rmtree, cache, ignore_errors=True))
    return outcome


def lock(held: ExitStack) -> None:
    home().mkdir(mode=0o700, parents=True, exist_ok=True)
    try:
        held.enter_context(FileLock(home() / "finetune.lock", timeout=0, mode=0o600))
    except Timeout as error:
        raise RadAssistError("The model is being tuned already. Let that run finish.") from error


def read_cases(exports: Sequence[Path]) -> list[TrainingCase]:
    """A study that several exports hold counts once, as the last of them has it."""
    with ExitStack() as opened:
        cases: Iterable[TrainingCase] = chain.from_iterable(map(read_export, exports))
        if not exports:
            records = Records()
            opened.callback(records.close)
            cases = LoggedCases(records)
        return list({case.study: case for case in cases}.values())[-MOST_REPORTS:]


def used_for(sightings: Sequence[Sighting], *uses: Use) -> list[int]:
    return [n for n, sighting in enumerate(sightings) if use_of(sighting.case.patient) in uses]


class Run:
    """Until its last step it writes only to `cache`, from which an interrupted run resumes."""

    def __init__(self, cache: Path, start: Path | None, report: Report) -> None:
        self.cache, self.report, self.versions = cache, report, ModelVersions()
        self.base = CachingModel(start or self.versions.base_folder(), cache)

    def tune(self, cases: Sequence[TrainingCase], *, activate: bool) -> Outcome:
        self.sightings = self.look(cases)
        self.logits: Floats = run_head(self.base.folder / TAG_HEAD, tokens_of(self.sightings))[0]
        head = self.learn_findings()
        return by_leader(lambda: self.finish(head, len(cases), activate=activate))

    def look(self, cases: Sequence[TrainingCase]) -> list[Sighting]:
        own, found = share_of(cases), {}
        for done, case in enumerate(own):
            self.report(Progress("Looking at the images", done, len(own)))
            found[case.study] = self.base.sight(case)
        wait_for_all()
        each = (found[c.study] if c.study in found else self.base.sight(c) for c in cases)
        sightings = [sighting for sighting in each if sighting]
        shared = used_for(sightings, Use.TRAINING) and used_for(sightings, Use.HELD_OUT)
        if len(sightings) < FEWEST_REPORTS or not shared:
            patients = len({sighting.case.patient for sighting in sightings})
            raise RadAssistError(
                f"There is too little to learn from. Signed reports with a frontal chest image: "
                f"{len(sightings)}; patients: {patients}. Tuning needs at least {FEWEST_REPORTS} "
                "reports, with some patients to hold out, and does better with a hundred or more."
            )
        return sightings

    def learn_findings(self) -> Path:
        self.report(Progress("Learning the findings"))
        rows = used_for(self.sightings, Use.TRAINING)
        training = [self.sightings[row] for row in rows]
        taught = [(s.tokens.name, s.image.boxes, s.case.evidence) for s in training]
        make = partial(tune_findings, self.base, training, self.logits[rows])
        inputs = [__version__, self.base.version, taught]
        return run_stage(self.cache, "findings", 0, inputs, make) / TAG_HEAD

    def finish(self, head: Path, cases: int, *, activate: bool) -> Outcome:
        """A part that is worse gives way to the active model's. If both are, both are stored."""
        self.report(Progress("Comparing with the active model"))
        held_out = [self.sightings[n] for n in used_for(self.sightings, Use.HELD_OUT)]
        taught = [s.case for s in self.sightings if use_of(s.case.patient) is not Use.HELD_OUT]
        phrasebook, refused = gather_phrases([case for case in taught if not case.synthetic])
        new = self.assemble(head, len(taught))
        active = CachingModel(self.versions.folder_of(self.versions.active()), self.cache)
        wording, findings = self.judge(new, phrasebook, active, held_out)
        tuning = Tuning(
            base=self.base.version,
            base_shipped=self.base.folder.resolve() == shipped("models").resolve(),
            compared_with=active.version,
            reports=len(taught),
            held_out=len(held_out),
            wording=wording,
            findings=findings,
        )
        folder = self.cache / "result"
        start_folder(new if findings.passed or not tuning.passed else active, folder)
        worded = wording.passed or not tuning.passed
        (phrasebook if worded else active.phrasebook).write(folder)
        write_tuning(folder, tuning)
        version = self.versions.add(folder)
        if activate and tuning.passed:
            self.versions.activate(version)
        return Outcome(
            version=version,
            tuning=tuning,
            activated=activate and tuning.passed,
            skipped=cases - len(self.sightings),
            learned=tuple(phrase.text for phrase in phrasebook.phrases if wording.passed),
            refused=tuple(refused),
        )

    def assemble(self, head: Path, reports: int) -> CachingModel:
        folder = self.cache / "tuned"
        start_folder(self.base, folder)
        shutil.copyfile(head, folder / TAG_HEAD)
        manifest = read_manifest(folder)
        rules = tune_thresholds(self.base, head, self.sightings, self.logits)
        data = manifest.data | {"site": {"train": reports}}
        write_manifest(folder, replace(manifest, tags=rules, data=data))
        return CachingModel(folder, self.cache)

    def judge(
        self, new: CachingModel, book: Phrasebook, active: CachingModel, held_out: list[Sighting]
    ) -> tuple[Part, Part]:
        now, before = (assess_findings(model, held_out) for model in (new, active))
        cases, unseen = ([s.case for s in group] for group in (self.sightings, held_out))
        if objection := object_to_labels(cases, self.logits, unseen, now.scores):
            return objection, objection
        findings = judge_findings(now, before)
        withhold_sides(new.folder, worse_sided(now, before))
        drafting = new if findings.passed else active
        return judge_wording(drafting, book, active.phrasebook, held_out), findings
