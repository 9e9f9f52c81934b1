"""The tables. A released migration never changes: add one to the end."""

from radassist.records.schema import corrections, outbox, reports, studies

MIGRATIONS: tuple[tuple[str, ...], ...] = (
    (*studies.FIRST, *reports.FIRST, *studies.AFTER_REPORTS, *outbox.FIRST, *corrections.FIRST),
)
"""The statements that lead to each version. SQLite's `user_version` counts those applied."""
