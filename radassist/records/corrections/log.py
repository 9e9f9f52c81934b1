"""Completing the log entry of a signed report: its changes and its pixels."""

from collections.abc import Mapping

import numpy as np
from msgspec import json
from numpy.typing import NDArray

from radassist.drafting.draft import Correction
from radassist.errors import RadAssistError
from radassist.imaging.radiograph import load_radiograph
from radassist.imaging.study import Study
from radassist.records.corrections.changes import Changes, changes_in
from radassist.records.corrections.pixels import KeptPixels
from radassist.records.database import to_json
from radassist.records.entries import History, SignedReport
from radassist.records.store import Records
from radassist.reporting.corrections import Fate

Shown = Mapping[int, NDArray[np.uint8]]
"""Images that are already in memory, by index into the study's."""
NONE: Shown = {}
FATES = (Fate.KEPT, Fate.EDITED, Fate.REMOVED, Fate.ADDED)
"""In the order of their columns."""


class CorrectionLog:
    """Every method is safe to repeat, so an entry that a crash cut short is completed later."""

    def __init__(self, records: Records) -> None:
        self._records, self._database = records, records.database
        self.pixels = KeptPixels(records)

    def incomplete(self) -> list[str]:
        """The signed studies that lack their changes, or have no image kept."""
        return self._lacking("report_changes JOIN kept_images USING (study_key)")

    def complete_changes(self) -> None:
        """Of every report that lacks them. No image is read."""
        for key in self._lacking("report_changes"):
            if history := self._records.reports.history(key):
                self.changes(key, history)

    def complete(self, key: str, shown: Shown = NONE) -> list[str]:
        """Returns why any image could not be kept."""
        history, study = self._records.reports.history(key), self._records.study(key)
        if history is None or study is None:
            return []
        self.changes(key, history)
        return self.keep_pixels(study, history.report, shown)

    def changes(self, key: str, history: History) -> Changes:
        """Worked out once, so that a later release's labeller does not rewrite the past."""
        signed, report = history.report, (key, history.number)
        sql = "SELECT changes FROM report_changes WHERE study_key = ? AND number = ?"
        if rows := self._database.query(sql, *report):
            return json.decode(rows[0][0], type=Changes)
        changes, day = changes_in(signed), signed.signed_at.astimezone().date().isoformat()
        model = signed.draft.model if signed.draft and signed.written else None
        with self._database.transaction() as connection:
            connection.execute(
                "INSERT OR IGNORE INTO report_changes VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                (*report, day, model, signed.seconds, *map(changes.count, FATES), to_json(changes)),
            )
            connection.executemany(
                "INSERT OR IGNORE INTO finding_changes VALUES (?, ?, ?, ?, ?)",
                [(*report, t, day, e.mistake) for t, e in changes.evidence.items() if e.mistake],
            )
        return changes

    def keep_pixels(self, study: Study, signed: SignedReport, shown: Shown = NONE) -> list[str]:
        """Those that the report was signed on, each the way up that the reader set it."""
        kept, problems = self.pixels.kept(study.key), []
        corrections = signed.draft.corrections if signed.draft else {}
        for image, header in enumerate(study.images[: signed.images]):
            correction = corrections.get(image, Correction())
            if kept.get(image) == correction:
                continue
            try:
                display = shown[image] if image in shown else load_radiograph(header).display()
            except RadAssistError as error:
                problems.append(str(error))
            else:
                self.pixels.keep(study.key, image, display, correction)
        return problems

    def _lacking(self, tables: str) -> list[str]:
        rows = self._database.query(
            f"SELECT study_key, number FROM standing_reports"
            f" EXCEPT SELECT study_key, number FROM {tables}"
        )
        return [key for key, _ in rows]
