"""Which images were received, which are held for review, and which may be evicted."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from msgspec import json

from radassist.errors import RadAssistError
from radassist.imaging.study import Study, digest
from radassist.records.database import now, to_json
from radassist.records.store import Records

LABELS = {
    "name": "Name",
    "id": "ID",
    "issuer": "Issuer",
    "birth_date": "Born",
    "sex": "Sex",
    "accession": "Accession",
}

# Finished: signed a day ago with nothing left to do, or a prior of no unfinished study.
_EVICTABLE = """
    WITH unfinished AS (
        SELECT study_key FROM worklist WHERE progress != 'signed' OR late_image
        UNION SELECT study_key FROM unsigned_reports
        UNION SELECT study_key FROM unsigned_addenda
        UNION SELECT study_key FROM outbox WHERE state IN ('waiting', 'failed')
        UNION SELECT known_key FROM held_images
        UNION SELECT study_key FROM signed_reports
            WHERE julianday(signed_at) > julianday('now', '-1 day')
    )
    SELECT study_key, sum(size) FROM received_images JOIN studies ON key = study_key
    WHERE size > 0 AND study_key NOT IN unfinished AND (patient_id = '' OR patient_id NOT IN (
        SELECT patient_id FROM studies WHERE key IN unfinished
    ))
    GROUP BY study_key ORDER BY max(used_at)"""


@dataclass(frozen=True)
class Held:
    """Images that a known study was sent again with, under other details."""

    known: Study
    arrived: Study

    @property
    def id(self) -> str:
        return digest(self.arrived.key, self.arrived.accession)[:8]

    @property
    def changes(self) -> str:
        before, after = (
            {**vars(study.patient), "accession": study.accession}
            for study in (self.known, self.arrived)
        )
        return (
            "; ".join(
                f"{LABELS[field]}: {before[field] or 'none'} → {after[field] or 'none'}"
                for field in LABELS
                if before[field] != after[field]
            )
            or "The same images, in another study"
        )


class Received:
    """A `study` here has one image, unless it comes from `held`."""

    def __init__(self, records: Records) -> None:
        self._records, self._database = records, records.database

    def add(self, study: Study, *, listed: bool) -> None:
        # Unlisted first: no one can sign it before it is known to have been received.
        self._records.add_studies([study], listed=False)
        for image in study.images:
            path = Path(image.path)
            self._write(
                "REPLACE INTO received_images VALUES (?, ?, ?, ?, ?)",
                *(study.key, path.name, image.instance_uid, path.stat().st_size, now()),
            )
        if listed:
            self._records.add_studies([study])

    def contradicted(self, study: Study) -> str | None:
        """The key of a known study to which this image gives another patient or order."""
        if known := self._records.study(study.key):
            reordered = study.accession not in ("", known.accession) and known.accession
            return study.key if study.uid and reordered else None
        rows = self._database.query(
            "SELECT key FROM studies WHERE json_extract(study, '$.uid') = ?1 AND ?1 != ''"
            " UNION SELECT study_key FROM received_images WHERE instance_uid = ?2 AND ?2 != ''",
            *(study.uid, study.images[0].instance_uid),
        )
        return rows[0][0] if rows else None

    def hold(self, study: Study, known_key: str) -> None:
        path = Path(study.images[0].path)
        sql = "REPLACE INTO held_images VALUES (?, ?, ?, ?)"
        self._write(sql, path.name, known_key, path.stat().st_size, to_json(study))

    def held(self) -> list[Held]:
        groups: dict[str, Held] = {}
        for row in self._database.query(
            "SELECT studies.study, held_images.study FROM held_images"
            " JOIN studies ON key = known_key ORDER BY held_images.rowid"
        ):
            held = Held(*(json.decode(study, type=Study) for study in row))
            before = groups[held.id].arrived.images if held.id in groups else ()
            images = (*before, *held.arrived.images)
            groups[held.id] = Held(held.known, replace(held.arrived, images=images))
        return list(groups.values())

    def release(self, held: Held) -> None:
        for image in held.arrived.images:
            self._write("DELETE FROM held_images WHERE file = ?", Path(image.path).name)

    def change_order(self, held: Held) -> None:
        """The known study takes the accession and order numbers that came with the resend."""
        study = replace(held.arrived, images=held.known.images)
        with self._database.transaction() as connection:
            sql = "SELECT 1 FROM signed_reports WHERE study_key = ?"
            if connection.execute(sql, (study.key,)).fetchone():
                raise RadAssistError(
                    f"A report was signed under {held.known.accession}, so that number must stay."
                )
            connection.execute(
                "UPDATE studies SET accession = ?, study = ? WHERE key = ?",
                (study.accession, to_json(study), study.key),
            )
            # Adding the images lists it again, under the new number.
            connection.execute("DELETE FROM worklist WHERE study_key = ?", (study.key,))

    def on_disk(self) -> dict[str, int]:
        """The size of each file, by name."""
        return dict(
            self._database.query(
                "SELECT file, size FROM received_images WHERE size > 0"
                " UNION SELECT file, size FROM held_images"
            )
        )

    def evictable(self) -> list[tuple[str, int]]:
        """Keys and sizes, the longest unused first."""
        return self._database.query(_EVICTABLE)

    def evict(self, key: str) -> None:
        self._write("UPDATE received_images SET size = 0 WHERE study_key = ?", key)

    def is_evicted(self, key: str) -> bool:
        sql = "SELECT 1 FROM received_images WHERE study_key = ? AND size = 0"
        return bool(self._database.query(sql, key))

    def touch(self, key: str) -> None:
        self._write("UPDATE received_images SET used_at = ? WHERE study_key = ?", now(), key)

    def by_uid(self, study_uid: str) -> list[Study]:
        sql = "SELECT study FROM studies WHERE json_extract(study, '$.uid') = ?"
        return [json.decode(row[0], type=Study) for row in self._database.query(sql, study_uid)]

    @contextmanager
    def expecting_prior(self, study_uid: str) -> Iterator[None]:
        self._write("REPLACE INTO expected_priors VALUES (?, ?)", digest(study_uid), now())
        try:
            yield
        finally:
            self._write("DELETE FROM expected_priors WHERE uid_digest = ?", digest(study_uid))

    def is_expected_prior(self, study_uid: str) -> bool:
        """A crash leaves its row behind, so rows expire."""
        sql = """SELECT 1 FROM expected_priors
            WHERE uid_digest = ? AND julianday(since) > julianday('now', '-10 minutes')"""
        return bool(self._database.query(sql, digest(study_uid)))

    def watched_files(self) -> set[str]:
        return {row[0] for row in self._database.query("SELECT digest FROM watched_files")}

    def add_watched_file(self, file_digest: str) -> None:
        self._write("INSERT OR IGNORE INTO watched_files VALUES (?)", file_digest)

    def _write(self, sql: str, *parameters: object) -> None:
        with self._database.transaction() as connection:
            connection.execute(sql, parameters)
