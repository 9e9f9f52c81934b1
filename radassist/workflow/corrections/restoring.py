"""Restoring a backup. It adds what the records lack, so nothing signed since is lost."""

import zipfile
import zlib
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from radassist.errors import RadAssistError
from radassist.records.audit import audit
from radassist.records.corrections.merging import Merged, merge
from radassist.records.corrections.pixels import KeptPixels
from radassist.records.models import ModelVersions
from radassist.records.received import Received
from radassist.records.settings import SETTINGS, load_settings
from radassist.records.store import Records
from radassist.workflow.corrections.backup import is_backup
from radassist.workflow.corrections.progress import Progress, counted, plural, quietly
from radassist.workflow.corrections.scratch import scratch_folder


@dataclass(frozen=True)
class Restored:
    studies: int
    images: int
    still_deleted: int
    conflicts: list[str]
    """Each names a study that was left as it is."""

    @property
    def summary(self) -> str:
        studies = plural(self.studies, "study", "studies")
        deleted = f" Left out, because they were deleted since: {self.still_deleted:,}."
        return f"Restored {studies} and {plural(self.images, 'image')}." + (
            deleted if self.still_deleted else ""
        )


def restore(records: Records, path: Path, *, progress: Progress = quietly) -> Restored:
    """The whole backup is checked before anything changes. It is safe to repeat."""
    if not is_backup(records, path):
        cause = "is not a RadAssist backup, or is cut short" if path.exists() else "does not exist"
        raise RadAssistError(f"{path} {cause}.")
    try:
        with scratch_folder(records) as scratch:
            _unpack(path, scratch, progress)
            progress("Checking the records", 0, 0)
            with closing(_open_copy(scratch, path)) as copy:
                progress("Restoring the records", 0, 0)
                merged = _merge_keeping_images(records, copy)
                images = _restore_pixels(records, copy, merged)
            _restore_settings_and_models(records.folder, scratch)
    except OSError as error:
        raise RadAssistError(f"Could not restore {path}: {error.strerror}.") from error
    audit(records.database, "restored", None, load_settings(records.folder).reader_name)
    conflicts = [
        f"Study {accession or 'with no accession number'} has another report here, which stays."
        for accession in merged.conflicts.values()
    ]
    return Restored(len(merged.taken), images, merged.deleted, conflicts)


def _unpack(path: Path, scratch: Path, progress: Progress) -> None:
    try:
        with zipfile.ZipFile(path) as archive:
            for member in counted(archive.infolist(), "Unpacking the backup", progress):
                Path(archive.extract(member, scratch)).chmod(0o700 if member.is_dir() else 0o600)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise RadAssistError(f"{path} is damaged, and nothing was restored: {error}.") from error


def _open_copy(scratch: Path, path: Path) -> Records:
    """Opening it brings an older schema up to date."""
    try:
        return Records(scratch)
    except RadAssistError as error:
        raise RadAssistError(str(error).replace(str(scratch), str(path))) from error


def _merge_keeping_images(records: Records, copy: Records) -> Merged:
    """A study that is here already may have more images than in the copy, or newer paths."""
    here = {key: records.study(key) for (key,) in records.database.query("SELECT key FROM studies")}
    merged = merge(records.database, copy.database.path)
    records.add_studies(filter(None, map(here.get, merged.taken)), listed=False)
    # Received images are no part of a backup. Those that are not here count as evicted.
    sql = "SELECT DISTINCT study_key FROM received_images WHERE size > 0"
    for (key,) in records.database.query(sql):
        if (study := records.study(key)) and not any(Path(i.path).exists() for i in study.images):
            Received(records).evict(key)
    return merged


def _restore_pixels(records: Records, copy: Records, merged: Merged) -> int:
    ours, theirs, taken, count = KeptPixels(records), KeptPixels(copy), set(merged.taken), 0
    rows = "SELECT study_key, image, correction FROM kept_images"
    for key, image, _ in set(records.database.query(rows)) & set(copy.database.query(rows)):
        source, target = theirs.path(key, image), ours.path(key, image)
        wanted = key in taken or not (target.exists() or key in merged.conflicts)
        if wanted and source.exists():
            target.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            source.replace(target)
            count += 1
    return count


def _restore_settings_and_models(home: Path, scratch: Path) -> None:
    """Those that are here stay, and so does the choice of the active model."""
    ours, theirs = ModelVersions(home).folder, ModelVersions(scratch).folder
    # Each model before the file that makes it active.
    models = sorted(theirs.glob("*"), key=Path.is_file)
    for source, folder in ((scratch / SETTINGS, home), *((model, ours) for model in models)):
        if source.exists() and not (folder / source.name).exists():
            folder.mkdir(mode=0o700, exist_ok=True)
            source.rename(folder / source.name)
