"""A PACS by C-FIND, C-GET or C-MOVE, and C-STORE (PS3.4 annexes B and C)."""

import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from pydicom import Dataset, uid
from pynetdicom import AE, build_context, build_role, evt
from pynetdicom.association import Association
from pynetdicom.events import Event
from pynetdicom.presentation import PresentationContext

from radassist.errors import RadAssistError
from radassist.exchange.network.archive import Level, Take
from radassist.exchange.network.connections import (
    Refused,
    Unavailable,
    connect,
    tls_context,
    unavailable,
)
from radassist.exchange.network.servers import DicomServer
from radassist.imaging.attributes import integer, text
from radassist.imaging.files import UnreadableFile

FIND, MOVE, GET = (uid.UID(f"1.2.840.10008.5.1.4.1.2.2.{number}") for number in (1, 2, 3))
"""The Study Root information models."""
VERIFICATION = uid.UID("1.2.840.10008.1.1")

IMAGE_CLASSES = (
    uid.ComputedRadiographyImageStorage,
    uid.DigitalXRayImageStorageForPresentation,
    uid.DigitalXRayImageStorageForProcessing,
    uid.SecondaryCaptureImageStorage,
)
PLAIN: list[str] = [uid.ExplicitVRLittleEndian, uid.ImplicitVRLittleEndian]
# The lossless come first, so that no sender compresses with loss on our account.
COMPRESSED: list[str] = [
    *(uid.JPEGLosslessSV1, uid.JPEGLossless, uid.JPEGLSLossless, uid.JPEG2000Lossless),
    *(uid.HTJ2KLossless, uid.HTJ2KLosslessRPCL, uid.RLELossless),
    *(uid.JPEG2000, uid.HTJ2K, uid.JPEGLSNearLossless),
    *(uid.JPEGExtended12Bit, uid.JPEGBaseline8Bit),
]
LONGEST_PDU = 131072

SUCCESS, OUT_OF_RESOURCES, CANNOT_UNDERSTAND = 0x0000, 0xA700, 0xC000
PENDING = (0xFF00, 0xFF01)
STORED_WITH_WARNING = (0x0001, 0x0107, 0x0116, 0xB000, 0xB006, 0xB007)
DUPLICATE_INSTANCE, PROCESSING_FAILURE, UNKNOWN_DESTINATION = 0x0111, 0x0110, 0xA801


class DimseArchive:
    def __init__(self, server: DicomServer, own_title: str) -> None:
        self._server, self._own_title = server, own_title

    def echo(self) -> None:
        with self._associate([build_context(VERIFICATION, PLAIN)], "C-ECHO") as association:
            status = association.send_c_echo()
        if status.get("Status") != SUCCESS:
            raise self._failure(status, "C-ECHO")

    def find(self, level: Level, keys: Mapping[str, str], most: int) -> list[Dataset]:
        matches: list[Dataset] = []
        with self._associate([build_context(FIND, PLAIN)], "searching") as association:
            for status, match in association.send_c_find(_identifier(level, keys), FIND):
                if status.get("Status") not in (SUCCESS, *PENDING):
                    raise self._failure(status, "the search")
                if match is not None:
                    matches.append(match)
                if len(matches) == most:
                    # Many servers ignore C-CANCEL.
                    association.abort()
                    break
        return matches

    def retrieve(self, study_uid: str, series_uid: str, take: Take) -> None:
        """After C-MOVE the images go to the receiver, and not to `take`."""
        keys = {"StudyInstanceUID": study_uid, "SeriesInstanceUID": series_uid}
        wanted = _identifier("SERIES", keys)
        problems: list[RadAssistError] = []
        if self._server.retrieve == "move":
            with self._associate([build_context(MOVE, PLAIN)], "C-MOVE") as association:
                *_, (status, _) = association.send_c_move(wanted, self._own_title, MOVE)
        else:
            # A server accepts one syntax a context, and may be unable to convert its images.
            contexts = [build_context(GET, PLAIN)] + [
                build_context(sop_class, syntaxes)
                for sop_class in IMAGE_CLASSES
                for syntaxes in (PLAIN, *([syntax] for syntax in COMPRESSED))
            ]
            roles = [build_role(sop_class, scp_role=True) for sop_class in IMAGE_CLASSES]
            with self._associate(contexts, "C-GET", roles) as association:
                association.bind(evt.EVT_C_STORE, answer_store, [take, problems.append])
                *_, (status, _) = association.send_c_get(wanted, GET)
        if problems:
            raise problems[0]
        if status.get("Status") == UNKNOWN_DESTINATION:
            raise Refused(f"{self._server.name} has no address for {self._own_title}.")
        if failed := integer(status, "NumberOfFailedSuboperations"):
            raise Unavailable(f"{self._server.name} could not send {failed} of the images.")
        if status.get("Status") not in (SUCCESS, *STORED_WITH_WARNING):
            raise self._failure(status, "the retrieval")

    def store(self, datasets: Sequence[Dataset]) -> None:
        for dataset in datasets:
            contexts = [build_context(dataset.SOPClassUID, PLAIN)]
            with self._associate(contexts, dataset.SOPClassUID.name) as association:
                status = association.send_c_store(dataset)
            # A duplicate is an earlier try, whose answer was lost.
            if status.get("Status") not in (SUCCESS, DUPLICATE_INSTANCE, *STORED_WITH_WARNING):
                raise self._failure(status, "the report")

    @contextmanager
    def _associate(
        self, contexts: list[PresentationContext], service: str, roles: Sequence[Any] = ()
    ) -> Iterator[Association]:
        """The first context is the one that the server must accept."""
        server = self._server
        connected: list[Event] = []
        started = time.monotonic()
        try:
            association = application_entity(self._own_title, server.timeout).associate(
                server.host,
                server.port,
                contexts,
                server.ae_title,
                max_pdu=LONGEST_PDU,
                ext_neg=list(roles),
                tls_args=(tls_context(server), server.host) if server.tls else None,
                evt_handlers=[(evt.EVT_CONN_OPEN, _opened, [server.timeout, connected])],
            )
        except OSError as error:
            raise unavailable(server, error) from error
        try:
            if association.is_rejected:
                raise Unavailable(
                    f"{server.name} turned {self._own_title} away. Check both AE titles."
                )
            if any(context.context_id == 1 for context in association.rejected_contexts):
                raise Refused(f"{server.name} does not offer {service} to {self._own_title}.")
            if not association.is_established:
                if time.monotonic() - started >= server.timeout:
                    raise unavailable(server, TimeoutError())
                if not connected:
                    connect(server).close()  # Raises the cause, which pynetdicom only logs.
                raise Unavailable(f"{server.name} hung up. Check its port, TLS and the AE titles.")
            try:
                yield association
            except RuntimeError as error:  # The association ended before the request.
                raise unavailable(server, error) from error
            association.release()
        finally:
            if association.is_established:
                association.abort()

    def _failure(self, status: Dataset, subject: str) -> RadAssistError:
        name, code = self._server.name, status.get("Status")
        if code is None:
            return Unavailable(f"{name} stopped answering during {subject}.")
        failure = Unavailable if code >> 8 == 0xA7 or code == PROCESSING_FAILURE else Refused
        comment = text(status, "ErrorComment")
        return failure(f"{name} refused {subject} (status {code:04X}). {comment}".strip())


def application_entity(title: str, timeout: float) -> AE:
    entity = AE(title)
    entity.connection_timeout = entity.acse_timeout = timeout
    entity.dimse_timeout = entity.network_timeout = timeout
    entity.maximum_pdu_size = LONGEST_PDU
    return entity


def answer_store(event: Event, take: Take, report: Callable[[RadAssistError], object]) -> int:
    """Success is returned only after `take`, and so after the image is on disk."""
    try:
        take(event.encoded_dataset())
    except RadAssistError as error:
        report(error)
        return CANNOT_UNDERSTAND if isinstance(error, UnreadableFile) else OUT_OF_RESOURCES
    return SUCCESS


def _opened(event: Any, timeout: float, connected: list[Event]) -> None:
    # pynetdicom clears the socket's timeout, and would wait for ever on half a PDU.
    event.assoc.dul.socket.socket.settimeout(timeout)
    connected.append(event)


def _identifier(level: Level, keys: Mapping[str, str]) -> Dataset:
    identifier = Dataset()
    identifier.QueryRetrieveLevel = level
    # Old servers refuse UTF-8, so it is named only where it is needed.
    if not all(value.isascii() for value in keys.values()):
        identifier.SpecificCharacterSet = "ISO_IR 192"
    for keyword, value in keys.items():
        setattr(identifier, keyword, value or None)
    return identifier
