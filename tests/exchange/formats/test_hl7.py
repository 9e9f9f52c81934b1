import re
from dataclasses import replace

import pytest
from hl7apy.parser import parse_message
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from radassist.exchange.formats import Format, encode
from radassist.exchange.formats.hl7 import Routing, oru_message
from radassist.exchange.formats.sheet import printable
from radassist.imaging.study import Code, Priority
from tests import signed_reports as reports

UNESCAPED = {"F": "|", "S": "^", "T": "&", "R": "~", "E": "\\", "X2222": '""'}


def unescape(value):
    return re.sub(r"\\(.*?)\\", lambda match: UNESCAPED[match[1]], value)


def segments(message, name):
    return [s.split("|") for s in message.decode().split("\r") if s.startswith(f"{name}|")]


def text_of(message):
    values = [fields[5] for fields in segments(message, "OBX") if fields[2] == "TX"]
    assert not any(re.search(r'[~^&]|^""$', value) for value in values)
    return "".join(f"{unescape(value)}\n" for value in values)


def test_hl7apy_validates_it_and_the_text_comes_back(document):
    message = oru_message(document)
    parsed = parse_message(message.decode())
    assert parsed.name == "ORU_R01"
    assert parsed.validate()
    assert parsed.msh.msh_10.value == document.message_id
    assert parsed.msh.msh_18.value == "UNICODE UTF-8"
    assert text_of(message) == encode(document, Format.TEXT).decode()


def test_fields_are_where_hl7apy_expects_them(study):
    ordered = replace(
        study,
        placer_order="PL1",
        procedure=Code("CXR", "LOCAL", "Chest & ribs"),
        priority=Priority.STAT,
    )
    message = oru_message(reports.final(ordered), Routing(receiving_application="RIS"))
    parsed = parse_message(message.decode(), find_groups=False)
    pid, obr = parsed.pid, parsed.obr
    assert parsed.msh.receiving_application.value == "RIS"
    assert pid.pid_3.id_number.value == "P1"
    assert unescape(pid.pid_3.assigning_authority.value) == "North & South"
    assert (pid.pid_5.family_name.value, pid.pid_5.xpn_5.value) == ("Müller", "Prof")
    assert (pid.date_time_of_birth.value, pid.administrative_sex.value) == ("19700102", "M")
    assert (obr.placer_order_number.value, obr.placer_field_1.value) == ("PL1", "A1")
    assert obr.universal_service_identifier.value == "CXR^Chest \\T\\ ribs^LOCAL"
    assert obr.observation_date_time.value == "20260314101500"
    assert obr.ordering_provider.family_name.value == "Ward"
    assert obr.quantity_timing.priority.value == "S"
    assert obr.principal_result_interpreter.ndl_1.cnn_2.to_er7() == reports.READER
    assert parsed.obx[-1].observation_value.value == study.uid


@pytest.mark.parametrize(
    ("name", "order", "result"),
    [("final", "F", "F"), ("amended", "C", "C"), ("retracted", "C", "W")],
)
def test_status(case, name, order, result):
    message = oru_message(case(name))
    assert segments(message, "OBR")[0][25] == order
    assert {fields[11] for fields in segments(message, "OBX")} == {result}


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.text(st.sampled_from('|^&~\\"\r\n\x0b\x1c\x00\u2028\t FEX.br≥')))
def test_no_text_can_break_the_message_or_its_frame(study, text):
    odd = replace(study, accession=text, patient=replace(study.patient, id=text, name=text))
    message = oru_message(reports.final(odd, text, reader=text))
    assert not re.search(rb"[\x00-\x08\x0a-\x0c\x0e-\x1f]", message)
    assert {len(fields) for fields in segments(message, "OBX")} == {12}
    assert segments(message, "OBR")[0][25] == "F"
    assert printable(text) in text_of(message)
