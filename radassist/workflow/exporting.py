"""Taking a report out of the app: to a file, the clipboard or a printer. Each is audited."""

from pathlib import Path

from radassist.errors import RadAssistError
from radassist.exchange.document import ReportDocument, document_of
from radassist.exchange.formats import Format, encode
from radassist.exchange.formats.sheet import Sheet, unsigned_sheet
from radassist.imaging.study import Study
from radassist.records.audit import Action, audit
from radassist.records.private_files import write_private_file
from radassist.records.store import Records
from radassist.reporting.report import Report

UNSIGNED_FORMATS = (Format.TEXT, Format.PDF)
"""People read these, and so see the heading. A system would file the others as a report."""


class Exporter:
    """Exports one study for one user. Safe on a worker thread."""

    def __init__(self, records: Records, study: Study, user: str) -> None:
        self._records, self.study, self._user = records, study, user

    @property
    def signed(self) -> bool:
        """Whether anything has been signed, even if it was then retracted."""
        return self._records.reports.history(self.study.key) is not None

    def unsigned(self) -> Sheet | None:
        """The saved text of a report or an addendum that is not yet signed."""
        key, reports = self.study.key, self._records.reports
        if work := reports.work(key):
            return self.unsigned_report(work.report)
        addendum = reports.unsigned_addendum(key)
        return unsigned_sheet(self.study, addendum, title="ADDENDUM") if addendum else None

    def unsigned_report(self, report: Report) -> Sheet:
        draft = self._records.draft(self.study.key)
        model = draft.model if draft and draft.sentences else None
        return unsigned_sheet(self.study, report.text, model=model)

    def document(self) -> ReportDocument:
        return document_of(self._records, self.study.key)

    def save_signed(self, path: Path, format: Format, *, key_images: bool = False) -> None:
        self._save({path: encode(self.document(), format, key_images=key_images)}, format)

    def save_unsigned(self, path: Path, format: Format, sheet: Sheet) -> None:
        if format not in UNSIGNED_FORMATS:
            raise RadAssistError(f"Unsigned text is exported only as txt or pdf, not as {format}.")
        if format is Format.TEXT:
            content = sheet.text.encode()
        else:
            from radassist.exchange.pdf.writer import sheet_pdf

            content = sheet_pdf(sheet)
        self._save({path: content}, f"unsigned {format}")

    def save_key_images(self, folder: Path) -> list[Path]:
        """Each is named after its UID, so none replaces another study's."""
        from radassist.exchange.formats.captures import key_image_captures
        from radassist.exchange.formats.dicom import to_bytes

        captures = key_image_captures(self.document())
        files = {folder / f"{c.SOPInstanceUID}.dcm": to_bytes(c) for c in captures}
        self._save(files, "key images")
        return list(files)

    def clipboard_text(self) -> str:
        text = encode(self.document(), Format.TEXT).decode()
        self.audit("clipboard")
        return text

    def audit(self, how: str) -> None:
        audit(self._records.database, f"{Action.EXPORTED} {how}", self.study.key, self._user)

    def _save(self, files: dict[Path, bytes], how: str) -> None:
        targets = {self._target(path): content for path, content in files.items()}
        for path, content in targets.items():
            write_private_file(path, content)
        # Last, so that text can still be saved elsewhere when the records' disk is full.
        try:
            self.audit(how)
        except RadAssistError as error:
            raise RadAssistError(f"The export is saved, but not audited. {error}") from error

    def _target(self, path: Path) -> Path:
        """Saving replaces whatever has the name, so it must be an ordinary file and not ours."""
        target = path.resolve()
        if target.exists() and not target.is_file():
            raise RadAssistError(f"{path} is not a file. Give the name of a file to write.")
        database = self._records.database.path.resolve()
        images = [Path(image.path).resolve() for image in self.study.images]
        if str(target).startswith(str(database)) or any(i.is_relative_to(target) for i in images):
            raise RadAssistError(f"Writing {path} would destroy the study's image or its records.")
        return target
