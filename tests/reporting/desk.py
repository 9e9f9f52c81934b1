"""A report being written, without a window, a disk or threads. The words are the plan's own."""

from concurrent.futures import Executor, Future
from dataclasses import replace
from types import SimpleNamespace

from radassist.drafting.draft import Sentence
from radassist.drafting.model import Model
from radassist.drafting.phrasebook.book import Phrasebook
from radassist.imaging.study import ImageHeader, Patient, Study
from radassist.language.wording import plain_sentence
from radassist.records.entries import Work
from radassist.records.settings import Settings
from radassist.reporting.report import Report
from radassist.workflow.assistant import Assistant
from radassist.workflow.manuscript import Manuscript
from radassist.workflow.writing import Writing

STUDY = Study("1.2", "A1", Patient(), (ImageHeader("a.dcm"),), indication="?pneumonia")


class AtOnce(Executor):
    def submit(self, work):
        future = Future()
        future.set_result(work())
        return future


class PlainModel:
    """With a site's phrases, if it is given some."""

    def __init__(self, *phrases):
        self.phrasebook = Phrasebook(phrases)

    plan = Model.plan

    def revise(self, study, draft, findings, style):
        slots = self.plan(findings, style=style)
        sentences = tuple(Sentence(text=s.wording or plain_sentence(s), slot=s) for s in slots)
        return replace(draft, findings=tuple(findings), sentences=sentences, style=style)


class Desk:
    """The model's results wait in `posted` until `settle`, as they would for a slow model."""

    def __init__(self, draft, model=None, **settings):
        self.posted = []
        services = SimpleNamespace(
            post=self.posted.append,
            settings=Settings(**settings),
            records=SimpleNamespace(draft=lambda key: draft),
            model=model or PlainModel(),
            model_version=draft.model,
            model_worker=AtOnce(),
        )
        self.manuscript = Manuscript(Work(report=Report.blank(STUDY)), begun=False)
        self.assistant = Assistant(STUDY, self.manuscript, services)
        unsigned = SimpleNamespace(signed=None)
        self.writing = Writing(self.manuscript, self.assistant, unsigned, services)
        self.assistant.start()

    @property
    def report(self):
        return self.manuscript.work.report

    @property
    def own(self):
        return [(p.heading, p.text) for p in self.manuscript.passages if not p.untouched]

    def change(self, old, new):
        assert old in self.report.text
        self.writing.edit(self.report.text.replace(old, new, 1))

    def set(self, tag, present=True):
        self.writing.set_state(tag, present=present)
        self.settle()

    def settle(self):
        while self.posted:
            self.posted.pop(0)()
        assert self.assistant.problem is None
