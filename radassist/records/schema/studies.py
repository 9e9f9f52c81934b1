"""Studies, their drafts and the worklist."""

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
    # Narrow rows of what is searched and sorted. A prior has none.
    """CREATE TABLE worklist (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        study_key TEXT NOT NULL UNIQUE REFERENCES studies ON DELETE CASCADE,
        urgency INTEGER NOT NULL,
        waiting_since TEXT NOT NULL,  -- local time, as in a header
        name TEXT NOT NULL,
        accession TEXT NOT NULL,
        words TEXT NOT NULL,
        progress TEXT NOT NULL DEFAULT 'new',
        late_image INTEGER NOT NULL DEFAULT 0,  -- one arrived after the last signature
        concern REAL NOT NULL DEFAULT 0,  -- how strongly the draft raises a critical finding
        drafted_by TEXT,  -- the model's version
        wants_draft INTEGER NOT NULL DEFAULT 1
    )""",
    """CREATE INDEX worklist_backlog ON worklist (urgency DESC, waiting_since)
    WHERE wants_draft AND progress IN ('new', 'declined')""",
    "CREATE TABLE worklist_changes (count INTEGER NOT NULL)",
    "INSERT INTO worklist_changes VALUES (0)",
    *(
        f"""CREATE TRIGGER worklist_counts_{change.lower()} AFTER {change} ON worklist
        BEGIN UPDATE worklist_changes SET count = count + 1; END"""
        for change in ("INSERT", "UPDATE", "DELETE")
    ),
)

_PROGRESS = """CASE
    WHEN EXISTS (SELECT 1 FROM standing_reports WHERE study_key = NEW.study_key) THEN 'signed'
    WHEN EXISTS (SELECT 1 FROM unsigned_reports WHERE study_key = NEW.study_key) THEN 'in progress'
    WHEN (SELECT status FROM drafts WHERE study_key = NEW.study_key) = 'declined' THEN 'declined'
    ELSE 'new' END"""

# Triggers keep the worklist true, whichever process or command writes a report.
AFTER_REPORTS: tuple[str, ...] = (
    *(
        f"""CREATE TRIGGER progress_follows_{table} AFTER INSERT ON {table} BEGIN
            UPDATE worklist SET progress = {_PROGRESS}
            WHERE study_key = NEW.study_key AND progress != {_PROGRESS};
        END"""
        for table in ("worklist", "drafts", "unsigned_reports", "signed_reports")
    ),
    """CREATE TRIGGER a_signature_covers_late_images AFTER INSERT ON signed_reports
    WHEN NEW.kind != 'addendum' OR json_extract(NEW.entry, '$.images') IS NOT NULL
    BEGIN UPDATE worklist SET late_image = 0 WHERE study_key = NEW.study_key; END""",
)
