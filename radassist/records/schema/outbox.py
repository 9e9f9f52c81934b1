"""What is sent and received."""

_THIS_REPORT = """study_key = NEW.study_key AND number < NEW.number AND number >= (
    SELECT max(number) FROM signed_reports WHERE study_key = NEW.study_key AND kind = 'report'
)"""

FIRST: tuple[str, ...] = (
    # A row outlives its file, to tell that the study came from the hospital.
    """CREATE TABLE received_images (
        study_key TEXT NOT NULL REFERENCES studies ON DELETE CASCADE,
        file TEXT NOT NULL,
        instance_uid TEXT NOT NULL,
        size INTEGER NOT NULL,  -- 0 once evicted
        used_at TEXT NOT NULL,
        PRIMARY KEY (study_key, file)
    )""",
    "CREATE INDEX received_images_by_uid ON received_images (instance_uid)",
    "CREATE INDEX received_images_on_disk ON received_images (size) WHERE size > 0",
    "CREATE INDEX studies_by_uid ON studies (json_extract(study, '$.uid'))",
    """CREATE TABLE held_images (
        file TEXT PRIMARY KEY,
        known_key TEXT NOT NULL REFERENCES studies ON DELETE CASCADE,
        size INTEGER NOT NULL,
        study TEXT NOT NULL  -- as this one image describes it, as JSON
    )""",
    # C-MOVE delivers to whichever process is listening, which must tell a prior from new work.
    "CREATE TABLE expected_priors (uid_digest TEXT PRIMARY KEY, since TEXT NOT NULL)",
    "CREATE TABLE watched_files (digest TEXT PRIMARY KEY) WITHOUT ROWID",
    """CREATE TABLE routes (
        server TEXT NOT NULL,
        format TEXT NOT NULL,
        since TEXT NOT NULL,
        PRIMARY KEY (server, format)
    )""",
    """CREATE TABLE outbox (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        study_key TEXT NOT NULL REFERENCES studies ON DELETE CASCADE,
        number INTEGER NOT NULL,  -- of the signature
        server TEXT NOT NULL,
        format TEXT NOT NULL,
        state TEXT NOT NULL DEFAULT 'waiting',
        attempts INTEGER NOT NULL DEFAULT 0,
        retry_at REAL NOT NULL DEFAULT 0,  -- Unix time
        problem TEXT NOT NULL DEFAULT '',
        UNIQUE (study_key, server, format, number)
    )""",
    "CREATE INDEX outbox_unsent ON outbox (id) WHERE state IN ('waiting', 'failed')",
    # Triggers queue a signature in its own transaction, so no crash can come between the two.
    """CREATE TRIGGER reports_of_received_studies_go_out AFTER INSERT ON signed_reports
    WHEN NEW.kind = 'report' AND NOT NEW.imported
        AND EXISTS (SELECT 1 FROM received_images WHERE study_key = NEW.study_key)
        AND (SELECT patient_id FROM studies WHERE key = NEW.study_key) != ''
    BEGIN
        INSERT INTO outbox (study_key, number, server, format)
        SELECT NEW.study_key, NEW.number, server, format FROM routes
        WHERE julianday(since) <= julianday(NEW.signed_at);
    END""",
    f"""CREATE TRIGGER addenda_follow_their_report AFTER INSERT ON signed_reports
    WHEN NEW.kind = 'addendum' BEGIN
        INSERT INTO outbox (study_key, number, server, format)
        SELECT DISTINCT study_key, NEW.number, server, format FROM outbox
        WHERE {_THIS_REPORT} AND format != 'key-images' AND (state != 'cancelled' OR attempts);
    END""",
    # An attempt may have arrived even though no answer did.
    f"""CREATE TRIGGER retractions_follow_their_report AFTER INSERT ON signed_reports
    WHEN NEW.kind = 'retraction' BEGIN
        INSERT INTO outbox (study_key, number, server, format)
        SELECT DISTINCT study_key, NEW.number, server, format FROM outbox
        WHERE {_THIS_REPORT} AND attempts;
        UPDATE outbox SET state = 'withdrawn', problem = ''
        WHERE {_THIS_REPORT} AND state != 'sent';
    END""",
)
