"""Records that any release wrote still open. `stored/make.py` makes the copies."""

import shutil
from contextlib import closing
from pathlib import Path

import pytest

from radassist.language.tags import Side, State
from radassist.records.audit import audit_trail
from radassist.records.corrections.acceptance import acceptance
from radassist.records.corrections.cases import LoggedCases
from radassist.records.schema import MIGRATIONS
from radassist.records.settings import load_settings
from radassist.records.store import Records
from radassist.workflow.corrections.entry import log_entry
from radassist.workflow.corrections.restoring import restore

SCHEMA = "SELECT name, sql FROM sqlite_schema ORDER BY name"


@pytest.fixture(params=range(1, len(MIGRATIONS) + 1))
def stored(request):
    return Path(__file__).parent / "stored" / f"version-{request.param}.zip"


@pytest.mark.parametrize("restored", [False, True])
def test_a_stored_copy_opens_in_place_and_as_a_backup(stored, home, restored):
    if not restored:
        shutil.unpack_archive(stored, home)
    with closing(Records()) as records:
        if restored:
            restore(records, stored)
        entry = log_entry(records, records.by_accession("CORRECTED"))
        assert entry.text.endswith("Left pneumothorax.")
        assert (entry.model, entry.addenda[0].text) == ("test-1", "Right rib fracture.")
        assert log_entry(records, records.by_accession("RETRACTED")).retraction
        begun = records.by_accession("BEGUN").key
        assert records.reports.work(begun).report.text == "Half a sentence"
        assert records.draft(begun).findings[0].heatmap.grid.sum() == 1
        assert [call.result for call in records.reports.pending_calls()] == ["pneumothorax"]
        assert sorted(one.progress for one in records.worklist()) == [
            "in progress",
            "new",
            "signed",
        ]

        corrected, imported = LoggedCases(records)
        assert corrected.evidence["pneumothorax"].side is Side.LEFT
        assert corrected.images[0].boxes == {"pneumothorax": (0.5, 0.1, 0.25, 0.25)}
        assert imported.evidence["cardiomegaly"].state is State.PRESENT
        assert imported.images[0].path.read_bytes().startswith(b"\x89PNG")
        assert list(acceptance(records).corrected) == ["pneumothorax"]
        assert "deleted" in [one.action for one in audit_trail(records.database)]
    assert load_settings().macros == {"n": "Normal."}


def test_a_stored_copy_ends_up_with_the_tables_of_new_records(stored, home, tmp_path):
    """This fails when a migration is edited instead of added."""
    shutil.unpack_archive(stored, home)
    with closing(Records()) as old, closing(Records(tmp_path)) as new:
        assert old.database.query(SCHEMA) == new.database.query(SCHEMA)
