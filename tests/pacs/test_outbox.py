"""What is sent, when, and how often."""

import time
from contextlib import closing
from datetime import UTC, datetime

import pytest
from hl7apy.parser import parse_message

from radassist.cli.main import main
from radassist.errors import RadAssistError
from radassist.imaging.headers import read_header
from radassist.records.outbox import Outbox
from radassist.records.store import Records
from radassist.workflow.pacs.sending import send_due
from tests.dicom_files import save
from tests.pacs.site import as_bytes, image, just_now, set_up, sign
from tests.signed_reports import ADDENDUM, RETRACTION, SCRIPTS, signed


@pytest.fixture
def hospital(records, ris):
    hospital = set_up(records, **ris.tables(receiving_application="RADIS"))
    hospital.inbox.take(as_bytes(image()))
    return hospital


@pytest.fixture
def outbox(records):
    return Outbox(records.database)


def send(hospital):
    send_due(hospital.records, hospital.network, wait=True)


def states(outbox):
    return [(e.kind, e.state) for e in sorted(outbox.entries(), key=lambda entry: entry.id)]


def statuses(ris):
    messages = (parse_message(text, find_groups=False) for text in ris.messages)
    return [message.obr.obr_25.value for message in messages]


def test_a_signature_survives_a_restart_and_is_sent_once(hospital, records, ris, outbox):
    send(hospital)
    assert ris.messages == []
    study = sign(records)
    with closing(Records()) as restarted:
        send_due(restarted, hospital.network, wait=True)
    outbox.add(study, hospital.network.routes)
    outbox.retry()
    send(hospital)
    (text,) = ris.messages
    message = parse_message(text, find_groups=False)
    assert (message.msh.msh_5.value, message.pid.pid_3.cx_1.value) == ("RADIS", "P1")
    assert all(words in text for words in SCRIPTS)
    actions = [action for (action,) in records.database.query("SELECT action FROM audit")]
    assert actions.count("sent hl7 to RIS") == 1


@pytest.mark.parametrize(
    ("answer", "state", "says"),
    [
        ("MSA|AE|{id}|Unknown order\rERR|||204", "failed", "AE Unknown order 204"),
        ("MSA|CR|{id}", "failed", "CR"),
        ("MSA|AR|{id}|Busy", "waiting", "AR Busy"),
        ("MSA|AA|ANOTHER", "waiting", "did not acknowledge this message"),
        ("MSA|AA|", "waiting", "did not acknowledge this message"),
        ("nonsense", "waiting", "did not acknowledge this message"),
        (None, "waiting", "hung up"),
    ],
)
def test_only_an_acknowledgement_counts(hospital, records, ris, outbox, answer, state, says):
    ris.answers.append(answer)
    sign(records)
    send(hospital)
    (entry,) = outbox.entries()
    assert entry.state == state
    assert says in entry.problem
    assert main(["pacs", "outbox", "--retry"]) == 0
    first, second = ris.messages
    assert first == second


def test_retries_slow_down_and_what_follows_waits(hospital, records, ris, outbox, monkeypatch):
    def send_at(second):
        monkeypatch.setattr(time, "time", lambda: 1e9 + second)
        send(hospital)
        return len(ris.messages)

    ris.answers += [None, None]
    records.reports.add_addendum(sign(records).key, just_now(ADDENDUM))
    assert [send_at(second) for second in (0, 9, 11, 30, 32)] == [1, 1, 2, 2, 4]
    assert statuses(ris) == ["F", "F", "F", "C"]


def test_a_report_that_never_left_is_withdrawn_and_needs_no_retraction(hospital, records, outbox):
    records.reports.retract(sign(records).key, just_now(RETRACTION))
    send(hospital)
    assert states(outbox) == [("report", "withdrawn")]


def test_a_retraction_follows_a_report_whose_answer_was_lost(hospital, records, ris, outbox):
    ris.answers.append(None)
    study = sign(records)
    send(hospital)
    records.reports.retract(study.key, just_now(RETRACTION))
    sign(records)
    send(hospital)
    assert states(outbox) == [("report", "withdrawn"), ("retraction", "sent"), ("report", "sent")]
    assert "Wrong patient" in ris.messages[1]


def test_a_cancelled_retraction_can_still_be_sent(hospital, records, ris, outbox):
    study = sign(records)
    send(hospital)
    records.reports.retract(study.key, just_now(RETRACTION))
    assert main(["pacs", "outbox", "--cancel", str(outbox.unsent()[0].id)]) == 0
    send(hospital)
    assert len(ris.messages) == 1
    assert main(["pacs", "send", "A1"]) == 0
    assert states(outbox) == [("report", "sent"), ("retraction", "sent")]
    with pytest.raises(RadAssistError, match="not retracted"):
        outbox.add(study, hospital.network.routes)


def test_files_and_imported_reports_are_not_sent_unasked(hospital, records, ris, outbox, tmp_path):
    imported = signed(imported=True, signed_at=datetime.now(UTC))
    records.reports.sign(records.by_accession("A1").key, imported)
    for name, patient in (("DISC", "P1"), ("NO ID", "")):
        records.add_studies([read_header(save(image(name, PatientID=patient), tmp_path / name))])
        sign(records, name)
    assert outbox.entries() == []
    assert main(["pacs", "send", "NO ID"]) == 1
    assert main(["pacs", "send", "DISC"]) == 0
    assert len(ris.messages) == 1


def test_a_server_that_is_down_holds_up_no_other(records, ris, outbox, closed_port):
    (up,), (down,) = ris.tables()["hl7"], ris.tables(name="Down", port=closed_port)["hl7"]
    hospital = set_up(records, hl7=[down, up])
    hospital.inbox.take(as_bytes(image()))
    sign(records)
    send(hospital)
    assert {e.server: e.state for e in outbox.entries()} == {"Down": "waiting", "RIS": "sent"}
    set_up(records, hl7=[up])
    assert main(["pacs", "outbox", "--retry"]) == 1
    assert outbox.unsent()[0].problem == "Down is no longer set up."
