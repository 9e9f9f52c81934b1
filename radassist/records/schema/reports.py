"""Reports, unsigned and signed."""

FIRST: tuple[str, ...] = (
    """CREATE TABLE unsigned_reports (
        study_key TEXT PRIMARY KEY REFERENCES studies ON DELETE CASCADE,
        text TEXT NOT NULL,
        seconds REAL NOT NULL,
        saved_at TEXT NOT NULL,
        answers TEXT NOT NULL,  -- a State for each tag, as JSON
        written TEXT NOT NULL  -- the model's Sentences, as JSON
    )""",
    # The correction log. Each row has its own copy of the draft, which no redraft can change.
    # A study's rows are numbered from 1, so that a later statement can follow its report.
    """CREATE TABLE signed_reports (
        study_key TEXT NOT NULL REFERENCES studies ON DELETE CASCADE,
        number INTEGER NOT NULL,
        text TEXT NOT NULL,
        reader TEXT NOT NULL,
        seconds REAL NOT NULL,
        signed_at TEXT NOT NULL,
        model_version TEXT,
        answers TEXT NOT NULL,
        written TEXT NOT NULL,
        draft TEXT NOT NULL,  -- JSON null for a report signed without one
        PRIMARY KEY (study_key, number)
    )""",
    """CREATE TRIGGER signed_reports_never_change BEFORE UPDATE ON signed_reports
    BEGIN SELECT RAISE(ABORT, 'a signed report cannot change'); END""",
    """CREATE TRIGGER signed_reports_go_only_with_their_study BEFORE DELETE ON signed_reports
    WHEN EXISTS (SELECT 1 FROM studies WHERE key = OLD.study_key)
    BEGIN SELECT RAISE(ABORT, 'a signed report cannot be deleted'); END""",
    """CREATE TRIGGER signed_reports_are_not_reopened BEFORE INSERT ON unsigned_reports
    WHEN EXISTS (SELECT 1 FROM signed_reports WHERE study_key = NEW.study_key)
    BEGIN SELECT RAISE(ABORT, 'this study is already signed'); END""",
)
