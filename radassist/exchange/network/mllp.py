"""HL7 v2 over the minimal lower layer protocol."""

import re
import socket
import time

from radassist.exchange.network.connections import Refused, Unavailable, connect, unavailable
from radassist.exchange.network.servers import Hl7Server

START, END = b"\x0b", b"\x1c\r"
LONGEST_ANSWER = 1_000_000
# HL7 table 0008. AR and CE do not blame the message, so it may be taken later.
ACCEPTED, PUT_OFF = ("AA", "CA"), ("AR", "CE")


def send_message(server: Hl7Server, message: bytes, message_id: str) -> None:
    """Returns only once the server has acknowledged this very message."""
    with connect(server) as connection:
        try:
            connection.sendall(START + message + END)
            answer = _read_frame(connection, server)
        except OSError as error:
            raise unavailable(server, error) from error
    # MSH-1 is the field separator, whichever character that is.
    segments = [line.split(answer[3:4] or "|") for line in re.split(r"[\r\n]+", answer)]
    _, code, answered_id, *remarks = next(
        (s + [""] * 3 for s in segments if s[0] == "MSA"), [""] * 3
    )
    # A server that cannot parse a message cannot quote its ID either.
    if not code or (answered_id != message_id and (answered_id or code in ACCEPTED)):
        raise Unavailable(f"{server.name} answered, but did not acknowledge this message.")
    if code not in ACCEPTED:
        remarks += [field for segment in segments if segment[0] == "ERR" for field in segment[1:]]
        reason = " ".join(filter(None, [code, *remarks]))[:300]
        failure = Unavailable if code in PUT_OFF else Refused
        raise failure(f"{server.name} did not accept the message: {reason}")


def _read_frame(connection: socket.socket, server: Hl7Server) -> str:
    deadline = time.monotonic() + server.timeout
    received = b""
    while END not in received and len(received) < LONGEST_ANSWER:
        if time.monotonic() > deadline:
            raise TimeoutError
        if not (chunk := connection.recv(65536)):
            raise Unavailable(f"{server.name} hung up without an acknowledgement.")
        received += chunk
    return received.partition(END)[0].rpartition(START)[2].decode(errors="replace")
