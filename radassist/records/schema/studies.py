"""Studies and their drafts."""

FIRST: tuple[str, ...] = (
    """CREATE TABLE studies (
        key TEXT PRIMARY KEY,
        accession TEXT NOT NULL,
        patient_id TEXT NOT NULL,
        issuer TEXT NOT NULL,
        birth_date TEXT,
        added_at TEXT NOT NULL,
        study TEXT NOT NULL  -- Study, as JSON
    )""",
    "CREATE INDEX studies_by_accession ON studies (accession)",
    "CREATE INDEX studies_by_patient ON studies (patient_id, issuer, birth_date)",
    """CREATE TABLE drafts (
        study_key TEXT PRIMARY KEY REFERENCES studies ON DELETE CASCADE,
        status TEXT NOT NULL,
        draft TEXT NOT NULL  -- Draft, as JSON
    )""",
)
