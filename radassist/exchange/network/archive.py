"""What a PACS can do, by either protocol."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Literal, Protocol

from radassist.exchange.network.servers import DicomServer, Pacs

if TYPE_CHECKING:
    from pydicom import Dataset

Level = Literal["STUDY", "SERIES", "IMAGE"]
UNIQUE_KEYS = {
    "STUDY": "StudyInstanceUID",
    "SERIES": "SeriesInstanceUID",
    "IMAGE": "SOPInstanceUID",
}
MOST_MATCHES = 500

Take = Callable[[bytes], object]
"""Stores one DICOM file, or raises a `RadAssistError`."""


class Archive(Protocol):
    def find(self, level: Level, keys: Mapping[str, str], most: int) -> list["Dataset"]:
        """An empty key matches anything, and asks for that attribute."""

    def retrieve(self, study_uid: str, series_uid: str, take: Take) -> None:
        """Raises if any image failed, after taking those that came."""

    def store(self, datasets: Sequence["Dataset"]) -> None:
        """Raises unless every one was stored."""


@contextmanager
def open_archive(server: Pacs, own_title: str, password: str = "") -> Iterator[Archive]:
    """`password` stands in for the keyring's, to try one before it is stored."""
    if isinstance(server, DicomServer):
        from radassist.exchange.network.dimse import DimseArchive

        yield DimseArchive(server, own_title)
    else:
        from radassist.exchange.network.web import WebArchive, open_session

        with open_session(server, password) as session:
            yield WebArchive(server, session)
