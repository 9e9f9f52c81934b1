"""A long worklist, made in a moment."""

from contextlib import closing
from pathlib import Path

from radassist.imaging.study import ImageHeader, Patient, Study
from radassist.records.database import to_json
from radassist.records.store import Records

TEMPLATE = Study("2.25.@", "X@", Patient(id="@", name="Crowd^@"), (ImageHeader("gone.dcm"),))


def fill_worklist(home: Path, count: int) -> None:
    """With accession numbers from X000000, in no order of time or name. They want no draft."""
    with closing(Records(home)) as records, records.database.transaction() as connection:
        connection.execute(
            "WITH RECURSIVE counted(n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM counted LIMIT ?)"
            " INSERT INTO studies SELECT n, 'X' || n, n, '', NULL, '', replace(?, '@', n)"
            " FROM (SELECT printf('%06d', n) AS n FROM counted)",
            (count, to_json(TEMPLATE)),
        )
        connection.execute(
            "INSERT INTO worklist"
            " (study_key, urgency, waiting_since, name, accession, words, wants_draft)"
            " SELECT key, 0, datetime(2e9 + key * 7919 % 1000003, 'unixepoch'),"
            " 'crowd ' || (key * 104729 % 1000003), lower(accession),"
            " 'crowd ' || lower(accession), 0 FROM studies WHERE added_at = ''"
        )
