import os

import pytest

from radassist.errors import RadAssistError
from radassist.workflow import handover
from radassist.workflow.handover import Inbox, Request

REQUEST = Request(paths=(b"/films/caf\xe9.dcm",))


def test_a_request_arrives_whole_and_leaves_nothing_behind(home):
    inbox, served = Inbox(home), []
    assert inbox.send(REQUEST, window_is_gone=lambda: inbox.serve(served.append))
    assert served == [REQUEST]
    assert not any(inbox.folder.iterdir())


def test_the_sender_stops_waiting_for_a_window_that_closes(home):
    assert not Inbox(home).send(REQUEST, window_is_gone=lambda: True)
    assert not any(Inbox(home).folder.iterdir())


def test_a_window_that_hangs_is_reported_and_never_gets_the_request_later(home, monkeypatch):
    monkeypatch.setattr(handover, "PATIENCE_SECONDS", 0)
    with pytest.raises(RadAssistError, match="does not answer"):
        Inbox(home).send(REQUEST, window_is_gone=lambda: False)
    assert not any(Inbox(home).folder.iterdir())


def test_the_request_of_a_sender_that_died_long_ago_changes_no_patient(home):
    inbox, served = Inbox(home), []
    inbox.folder.mkdir(parents=True)
    left = inbox.folder / "1.request"
    left.write_text('{"accession": "A1"}')
    os.utime(left, (0, 0))
    inbox.serve(served.append)
    assert (served, left.exists()) == ([], False)
