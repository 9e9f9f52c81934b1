"""Writing the signed reports and their images to a folder, to train on elsewhere."""

import io
import shutil
from dataclasses import dataclass, replace
from enum import StrEnum
from pathlib import Path

import msgspec
import numpy as np
from PIL import Image

from radassist.drafting.draft import View
from radassist.errors import RadAssistError
from radassist.exchange.training_export import folder as layout
from radassist.exchange.training_export.burned_in import without_text
from radassist.exchange.training_export.synthetic import GRAM, RareGrams, regenerated
from radassist.exchange.training_export.text import REMOVED, identifiers_of, scrub
from radassist.imaging.study import Study
from radassist.records.audit import Action, audit_within
from radassist.records.corrections.cases import CaseImage, LoggedCases, TrainingCase
from radassist.records.entries import History, SignedReport, Statement
from radassist.records.private_files import write_private_file
from radassist.records.settings import load_settings
from radassist.records.store import Records
from radassist.workflow.corrections.progress import Progress, counted, plural, quietly


class Contents(StrEnum):
    DEIDENTIFIED = "de-identified"
    SYNTHETIC = "synthetic"
    """De-identified too, and each report is written again from its findings."""
    IDENTIFIED = "identified"
    """The sentences as signed, and the pixels as kept."""


@dataclass
class Exported:
    """Also the export's `summary.json`."""

    contents: Contents
    format: int = layout.FORMAT
    reports: int = 0
    images: int = 0
    images_masked: int = 0
    images_held_back: int = 0
    reports_without_image: int = 0
    sentences_changed: int = 0
    rare_grams: int = 0
    rare_grams_surviving: int = 0

    @property
    def summary(self) -> str:
        reports, images = plural(self.reports, "report"), plural(self.images, "image")
        lines = [f"Exported {reports} and {images}, {self.contents}."]
        if self.contents is not Contents.IDENTIFIED:
            lines.append(
                f"Images that may hold identifiers: {self.images_masked:,} masked,"
                f" {self.images_held_back:,} held back."
            )
        if self.reports_without_image:
            lines.append(f"Reports with no image: {self.reports_without_image:,}.")
        if self.contents is Contents.DEIDENTIFIED:
            lines.append(f"Sentences with words removed: {self.sentences_changed:,}.")
        if self.contents is Contents.SYNTHETIC:
            lines.append(
                f"Rare {GRAM}-grams that survive: {self.rare_grams_surviving:,} of"
                f" {self.rare_grams:,} ({self.rare_grams_surviving / (self.rare_grams or 1):.1%})."
            )
        return "\n".join(lines)


def export_training(
    records: Records,
    folder: Path,
    *,
    contents: Contents = Contents.DEIDENTIFIED,
    progress: Progress = quietly,
) -> Exported:
    """Into a new or empty folder. A run that fails or is stopped leaves it empty."""
    keys = [
        key
        for (key,) in records.database.query(
            "SELECT study_key FROM standing_reports ORDER BY signed_at"
        )
    ]
    if not keys:
        raise RadAssistError("There are no signed reports to export.")
    reader = load_settings(records.folder).reader_name
    _claim(folder)
    try:
        export = _Export(records, folder, contents)
        for key in counted(keys, "Exporting reports", progress):
            export.add(key)
        with records.database.transaction() as connection:
            for key in export.lines:
                audit_within(connection, f"{Action.EXPORTED} for training, {contents}", key, reader)
            return export.finish()
    except BaseException:
        shutil.rmtree(folder / layout.IMAGES, ignore_errors=True)
        for name in (layout.CASES, layout.SUMMARY):
            (folder / name).unlink(missing_ok=True)
        raise


def _claim(folder: Path) -> None:
    """What an earlier export left might be identified, or of a patient deleted since."""
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        if any(folder.iterdir()):
            raise RadAssistError(f"{folder} is not empty. Choose a new or an empty folder.")
    except OSError as error:
        raise RadAssistError(f"Could not use {folder} as a folder: {error.strerror}.") from error


class _Export:
    def __init__(self, records: Records, folder: Path, contents: Contents) -> None:
        self._records, self._folder, self._contents = records, folder, contents
        self._cases, self._rare = LoggedCases(records), RareGrams()
        self._counts = Exported(contents)
        self.lines: dict[str, bytes] = {}

    def add(self, key: str) -> None:
        study, history = self._records.study(key), self._records.reports.history(key)
        if study is None or history is None or history.retraction:
            return
        signed = case = self._cases.case(study, history)
        if self._contents is Contents.SYNTHETIC:
            case = regenerated(signed)
            self._rare.add(signed, case)
        elif self._contents is Contents.DEIDENTIFIED:
            case = self._scrubbed(signed, study, history)
        written = (self._write(image, f"{case.study}-{image.path.name}") for image in case.images)
        case = replace(case, images=tuple(filter(None, written)))
        self._counts.reports += 1
        self._counts.images += len(case.images)
        self._counts.reports_without_image += not case.images
        self.lines[key] = layout.case_line(case)

    def finish(self) -> Exported:
        counts = self._counts
        counts.rare_grams, counts.rare_grams_surviving = self._rare.counts()
        summary = msgspec.json.format(msgspec.json.encode(counts))
        write_private_file(self._folder / layout.SUMMARY, summary)
        # Last, since it is what makes the folder an export.
        write_private_file(self._folder / layout.CASES, b"".join(self.lines.values()))
        return counts

    def _scrubbed(self, case: TrainingCase, study: Study, history: History) -> TrainingCase:
        entries: list[SignedReport | Statement] = [history.report, *history.addenda]
        people = [name for e in entries for name in (e.reader, *(c.person for c in e.calls))]
        identifiers = identifiers_of(study, people)
        sentences = tuple(replace(s, text=scrub(s.text, identifiers)) for s in case.sentences)
        self._counts.sentences_changed += sum(REMOVED in s.text for s in sentences)
        return replace(case, sentences=sentences)

    def _write(self, image: CaseImage, name: str) -> CaseImage | None:
        """None if it is held back."""
        try:
            content = image.path.read_bytes()
            grey = np.asarray(Image.open(io.BytesIO(content)))
        except OSError as error:
            raise RadAssistError(
                f"Could not read {image.path}: {error}. Delete it, and restore a backup."
            ) from error
        if self._contents is not Contents.IDENTIFIED:
            # What is not a chest radiograph may be a scanned form or a photograph.
            clean = None if image.burned_in or image.view is View.OTHER else without_text(grey)
            if clean is None:
                self._counts.images_held_back += 1
                return None
            if clean is not grey:
                self._counts.images_masked += 1
                Image.fromarray(clean).save(png := io.BytesIO(), "PNG", compress_level=3)
                content = png.getvalue()
        path = self._folder / layout.IMAGES / name
        write_private_file(path, content)
        return replace(image, path=path)
