"""A backup: one ZIP of the records, the kept images, the settings and the site's models."""

import os
import zipfile
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from radassist.errors import RadAssistError
from radassist.records.audit import audit
from radassist.records.corrections.log import CorrectionLog
from radassist.records.corrections.pixels import KEPT_FOLDER
from radassist.records.models import ModelVersions
from radassist.records.settings import SETTINGS, load_settings
from radassist.records.store import Records
from radassist.workflow.corrections.progress import Progress, counted, plural, quietly
from radassist.workflow.corrections.scratch import scratch_folder

MEGABYTE = 2**20


@dataclass(frozen=True)
class BackedUp:
    path: Path
    reports: int
    images: int

    @property
    def summary(self) -> str:
        return (
            f"Backed up {plural(self.reports, 'signed report')} and"
            f" {plural(self.images, 'image')} to {self.path}.\n"
            "It names patients and is not encrypted: keep it as safe as the records."
        )


def back_up(records: Records, path: Path, *, progress: Progress = quietly) -> BackedUp:
    """Safe while the app is in use. An earlier backup at `path` goes only once this is whole."""
    home = records.folder
    if path.resolve().is_relative_to(home.resolve()):
        raise RadAssistError(f"Keep the backup outside {home}, which is what it backs up.")
    if path.exists() and not is_backup(records, path):
        raise RadAssistError(f"{path} is there already, and is not a backup. Choose another name.")
    log = CorrectionLog(records)
    for key in counted(log.incomplete(), "Keeping images", progress):
        log.complete(key)
    try:
        with scratch_folder(records) as scratch:
            progress("Copying the records", 0, 0)
            snapshot = scratch / records.database.path.name
            records.database.query("VACUUM INTO ?", str(snapshot))
            with closing(Records(scratch)) as copy:
                ((reports,),) = copy.database.query("SELECT count(*) FROM standing_reports")
            images = sorted(home.glob(f"{KEPT_FOLDER}/*/*/*.png"))
            _write(path, snapshot, home, [*_settings_and_models(home), *images], progress)
    except OSError as error:
        raise RadAssistError(f"Could not write {path}: {error.strerror}.") from error
    audit(records.database, "backed up", None, load_settings(home).reader_name)
    return BackedUp(path, reports, len(images))


def is_backup(records: Records, path: Path) -> bool:
    try:
        with zipfile.ZipFile(path) as archive:
            return records.database.path.name in archive.namelist()
    except (OSError, zipfile.BadZipFile):
        return False


def _settings_and_models(home: Path) -> list[Path]:
    models = ModelVersions(home).folder
    found = (home / SETTINGS, *models.glob("[!.]*"), *models.glob("[!.]*/**/*"))
    return [path for path in found if path.is_file()]


def _write(path: Path, snapshot: Path, home: Path, files: list[Path], progress: Progress) -> None:
    with TemporaryDirectory(dir=path.parent, prefix=".backup-") as folder:
        part = Path(folder, "part")
        part.touch(mode=0o600)
        with part.open("wb") as file:
            with zipfile.ZipFile(
                file, "w", zipfile.ZIP_DEFLATED, compresslevel=1, strict_timestamps=False
            ) as archive:
                total = snapshot.stat().st_size // MEGABYTE + 1
                with (
                    snapshot.open("rb") as source,
                    archive.open(snapshot.name, "w", force_zip64=True) as packed,
                ):
                    for _ in counted(range(total), "Packing the records, in MB", progress):
                        packed.write(source.read(MEGABYTE))
                for one in counted(files, "Packing images and models", progress):
                    archive.write(one, one.relative_to(home), zipfile.ZIP_STORED)
            file.flush()
            os.fsync(file.fileno())
        part.replace(path)
