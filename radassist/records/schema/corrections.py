"""What learning needs beside the reports."""

FIRST: tuple[str, ...] = (
    # Apart from signed_reports, whose rows are too large to sum over quickly.
    """CREATE TABLE report_changes (
        study_key TEXT NOT NULL REFERENCES studies ON DELETE CASCADE,
        number INTEGER NOT NULL,  -- of the signed report
        signed_on TEXT NOT NULL,  -- the local date
        model_version TEXT,
        seconds REAL NOT NULL,
        kept INTEGER NOT NULL,
        edited INTEGER NOT NULL,
        removed INTEGER NOT NULL,
        added INTEGER NOT NULL,
        changes TEXT NOT NULL,  -- Changes, as JSON
        PRIMARY KEY (study_key, number)
    )""",
    """CREATE INDEX report_changes_by_day
    ON report_changes (
        signed_on, model_version, study_key, number, seconds, kept, edited, removed, added
    )""",
    # So that finding the reports which stand reads none of their rows.
    "CREATE INDEX signatures_by_kind ON signed_reports (kind, study_key, number, signed_at)",
    """CREATE TABLE finding_changes (
        study_key TEXT NOT NULL REFERENCES studies ON DELETE CASCADE,
        number INTEGER NOT NULL,
        tag TEXT NOT NULL,
        signed_on TEXT NOT NULL,
        kind TEXT NOT NULL,  -- a Mistake
        PRIMARY KEY (study_key, number, tag)
    ) WITHOUT ROWID""",
    # The pixels are files, so that a deletion does not rewrite them with the database.
    """CREATE TABLE kept_images (
        study_key TEXT NOT NULL REFERENCES studies ON DELETE CASCADE,
        image INTEGER NOT NULL,  -- an index into the study's images
        correction TEXT NOT NULL,  -- how the reader had turned it: a Correction, as JSON
        PRIMARY KEY (study_key, image)
    ) WITHOUT ROWID""",
    """CREATE TABLE site_key (
        id INTEGER PRIMARY KEY CHECK (id = 1),
        secret BLOB NOT NULL,
        made_at TEXT NOT NULL
    )""",
    # A hash of each one's key, so that neither a restore nor an import undoes a deletion.
    "CREATE TABLE deleted_studies (hash TEXT PRIMARY KEY, deleted_at TEXT NOT NULL) WITHOUT ROWID",
)
