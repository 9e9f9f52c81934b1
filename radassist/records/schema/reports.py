"""Reports, unsigned and signed, what follows them, and the audit trail."""

FIRST: tuple[str, ...] = (
    """CREATE TABLE unsigned_reports (
        study_key TEXT PRIMARY KEY REFERENCES studies ON DELETE CASCADE,
        saved_at TEXT NOT NULL,
        work TEXT NOT NULL  -- Work, as JSON
    )""",
    # The correction log. Each row has its own copy of the draft, which no redraft can change.
    # A study's signatures are numbered from 1: a report, its addenda, perhaps its retraction, and
    # only then another report.
    """CREATE TABLE signed_reports (
        study_key TEXT NOT NULL REFERENCES studies ON DELETE CASCADE,
        number INTEGER NOT NULL,
        kind TEXT NOT NULL CHECK (kind IN ('report', 'addendum', 'retraction')),
        reader TEXT NOT NULL,
        signed_at TEXT NOT NULL,
        imported INTEGER NOT NULL,
        model_version TEXT,
        entry TEXT NOT NULL,  -- SignedReport or Statement, as JSON
        PRIMARY KEY (study_key, number)
    )""",
    """CREATE VIEW standing_reports AS SELECT * FROM signed_reports AS signed
    WHERE kind = 'report' AND NOT EXISTS (
        SELECT 1 FROM signed_reports
        WHERE study_key = signed.study_key AND number > signed.number AND kind = 'retraction'
    )""",
    """CREATE TABLE unsigned_addenda (
        study_key TEXT PRIMARY KEY REFERENCES studies ON DELETE CASCADE,
        text TEXT NOT NULL
    )""",
    """CREATE TABLE pending_calls (
        study_key TEXT NOT NULL REFERENCES studies ON DELETE CASCADE,
        result TEXT NOT NULL,
        reader TEXT NOT NULL,
        since TEXT NOT NULL,
        PRIMARY KEY (study_key, result)
    )""",
    # Pending calls that were settled after their report had been retracted.
    """CREATE TABLE late_calls (
        study_key TEXT NOT NULL REFERENCES studies ON DELETE CASCADE,
        entry TEXT NOT NULL,  -- Statement, as JSON
        PRIMARY KEY (study_key, entry)
    )""",
    # The key is a hash of the patient's identifiers, so it goes when the patient does.
    """CREATE TABLE audit (
        id INTEGER PRIMARY KEY,
        at TEXT NOT NULL,
        action TEXT NOT NULL,
        reader TEXT NOT NULL,
        study_key TEXT REFERENCES studies ON DELETE SET NULL,
        trail TEXT NOT NULL  -- random, and the same for all of one study's rows
    )""",
    "CREATE INDEX audit_by_study ON audit (study_key)",
    "CREATE INDEX audit_by_time ON audit (at)",
    """CREATE TRIGGER signed_reports_never_change BEFORE UPDATE ON signed_reports
    BEGIN SELECT RAISE(ABORT, 'a signed report cannot change'); END""",
    """CREATE TRIGGER signed_reports_go_only_with_their_study BEFORE DELETE ON signed_reports
    WHEN EXISTS (SELECT 1 FROM studies WHERE key = OLD.study_key)
    BEGIN SELECT RAISE(ABORT, 'a signed report cannot be deleted'); END""",
    """CREATE TRIGGER signed_reports_are_not_reopened BEFORE INSERT ON unsigned_reports
    WHEN EXISTS (SELECT 1 FROM standing_reports WHERE study_key = NEW.study_key)
    BEGIN SELECT RAISE(ABORT, 'this study is already signed'); END""",
    """CREATE TRIGGER signatures_come_in_order BEFORE INSERT ON signed_reports BEGIN
        SELECT CASE
            WHEN NEW.kind = 'report' AND count(*) THEN RAISE(ABORT, 'this study is already signed')
            WHEN NEW.kind != 'report' AND NOT count(*)
                THEN RAISE(ABORT, 'this study has no signed report, or it is retracted')
        END FROM standing_reports WHERE study_key = NEW.study_key;
    END""",
)
