"""Where received images are kept: a cache with a size limit, shared by all processes."""

import io
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import numpy as np
from filelock import FileLock

from radassist.errors import RadAssistError
from radassist.exchange.network.servers import Network
from radassist.imaging.attributes import text
from radassist.imaging.files import Problem, UnreadableFile, hash_content
from radassist.imaging.headers import read_header
from radassist.imaging.originals import read_dataset
from radassist.imaging.radiograph import Radiograph, load_radiograph
from radassist.imaging.study import ImageHeader, Study, digest
from radassist.records.private_files import write_private_file
from radassist.records.received import Held, Received
from radassist.records.store import Records

GIGABYTE = 10**9


class Inbox:
    def __init__(self, records: Records, limit_gb: float = Network().cache_gb) -> None:
        self.received = Received(records)
        self._folder = records.folder.absolute() / "received"
        self._limit_gb = limit_gb

    def take(self, content: bytes, name: str = "A received image", *, prior: bool = False) -> None:
        """When this returns, the image is on disk and in the records, or held for review."""
        with self._locked():
            if not (arrival := self._examine(content, name)):
                return
            study, pixels = arrival
            contradicted = self.received.contradicted(study)
            prior = prior or self.received.is_expected_prior(study.uid)
            if contradicted and prior:
                return
            image = self._place(study, pixels, content)
            if not Path(image.path).exists():
                self._make_room(len(content))
                write_private_file(Path(image.path), content)
            study = replace(study, images=(image,))
            if contradicted:
                self.received.hold(study, contradicted)
            else:
                self.received.add(study, listed=not prior)

    def accept(self, held: Held) -> None:
        """Another patient's images become a study of their own. The known study stays."""
        with self._locked():
            if held.arrived.key == held.known.key:
                self.received.change_order(held)
            self.received.add(held.arrived, listed=True)
            self.received.release(held)

    def discard(self, held: Held) -> None:
        with self._locked():
            self.received.release(held)
            self._sweep()

    def sweep(self) -> None:
        """Removes the files that the records no longer name."""
        with self._locked():
            self._sweep()

    def _examine(self, content: bytes, name: str) -> tuple[Study, Radiograph] | None:
        """None for our own key images, which a PACS may route back."""
        with tempfile.TemporaryDirectory(dir=self._folder) as folder:
            # A picture's file name is its accession number.
            path = Path(folder, name)
            path.write_bytes(content)
            try:
                study = read_header(path)
                header = read_dataset(study.images[0], pixels=False)
                if header and text(header, "Manufacturer") == "RadAssist":
                    return None
                return study, load_radiograph(study.images[0])
            except UnreadableFile as error:
                raise UnreadableFile(Problem(Path(name), error.problem.cause)) from error

    def _place(self, study: Study, pixels: Radiograph, content: bytes) -> ImageHeader:
        """Other pixels under a known UID are one more image: a reader may have seen the first."""
        (image,) = study.images

        def at(fingerprint: str) -> ImageHeader:
            # Nothing that a sender wrote becomes part of a path.
            path = self._folder / digest(study.key, fingerprint)
            return replace(image, path=str(path), fingerprint=fingerprint)

        first = at(image.fingerprint)
        if not Path(first.path).exists():
            return first
        try:
            same = np.array_equal(load_radiograph(first).stored, pixels.stored)
        except UnreadableFile:
            write_private_file(Path(first.path), content)
            return first
        return first if same else at(hash_content(io.BufferedReader(io.BytesIO(content))))

    def _make_room(self, size: int) -> None:
        excess = sum(self.received.on_disk().values()) + size - self._limit_gb * GIGABYTE
        if excess <= 0:
            return
        evictable = self.received.evictable()
        if sum(freed for _, freed in evictable) < excess:
            raise RadAssistError(
                f"An image was refused: the cache of {self._limit_gb:g} GB is full of unfinished"
                " and recent work. Raise its size in the PACS settings."
            )
        for key, freed in evictable:
            if excess > 0:
                self.received.evict(key)
                excess -= freed
        self._sweep()

    def _sweep(self) -> None:
        kept = self.received.on_disk()
        for path in self._folder.iterdir():
            if path.is_dir():
                shutil.rmtree(path)
            elif path.name not in kept:
                path.unlink()

    @contextmanager
    def _locked(self) -> Iterator[None]:
        try:
            self._folder.mkdir(mode=0o700, exist_ok=True)
            with FileLock(self._folder.with_suffix(".lock"), mode=0o600):
                yield
        except OSError as error:
            raise RadAssistError(f"Could not write to {self._folder}: {error.strerror}.") from error
