"""What a user asks of the hospital's systems. Every method waits for the network."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from functools import partial
from pathlib import Path

from filelock import FileLock, Timeout

from radassist.errors import RadAssistError
from radassist.exchange.document import document_of
from radassist.exchange.network import queries
from radassist.exchange.network.archive import Archive, Take, open_archive
from radassist.exchange.network.inbox import Inbox
from radassist.exchange.network.servers import DicomServer, Network, Pacs
from radassist.imaging.study import Study
from radassist.records.store import Records


class Hospital:
    def __init__(self, records: Records, network: Network) -> None:
        self.records, self.network = records, network
        self.inbox = Inbox(records, network.cache_gb)

    def pacs(self, name: str | None = None) -> Pacs:
        """By default, the first that is searched."""
        for server in (*self.network.sources, *self.network.archives):
            if name in (None, server.name):
                return server
        raise RadAssistError(f"No PACS is named {name}." if name else "No PACS is set up.")

    def search(self, server: Pacs, search: queries.Search) -> queries.Matches:
        with self._open(server) as archive:
            return queries.search_studies(archive, search)

    def retrieve(self, server: Pacs, wanted: Study) -> Study:
        """Into the worklist. Images that came before a failure are kept."""
        with self._open(server) as archive:
            series = queries.radiograph_series(archive, wanted.uid)
            if not series:
                raise RadAssistError(f"{server.name} holds no radiograph of this study.")
            self._fetch(server, archive, wanted.uid, series, self.inbox.take)
        if any(held.arrived.uid == wanted.uid for held in self.inbox.received.held()):
            raise RadAssistError("The study came with other details, and is held for review.")
        here = self.inbox.received.by_uid(wanted.uid)
        whole = [study for study in here if self._series_here(study) >= set(series)]
        for study in reversed(whole):
            if (study.patient.id, study.accession) == (wanted.patient.id, wanted.accession):
                return study
        if whole:
            raise RadAssistError(
                f"The images name another patient ID or accession number than {server.name} lists."
                f" They are in the worklist as {whole[-1].patient.id}, {whole[-1].accession}."
            )
        raise RadAssistError(f"{server.name} reported success, but not every image arrived here.")

    def retrieve_accession(self, accession: str) -> Study:
        """From the first PACS that has it. One that cannot be asked is passed over."""
        problems = []
        for server in self.network.sources:
            try:
                found = self.search(server, queries.Search(accession=accession)).studies
            except RadAssistError as error:
                problems.append(str(error))
                continue
            if len(found) > 1:
                raise RadAssistError(
                    f"{len(found)} studies in {server.name} have the accession number {accession}."
                )
            if found:
                return self.retrieve(server, found[0])
        missing = f"No study with accession number {accession} is in the worklist or a PACS."
        raise RadAssistError(" ".join([missing, *problems]))

    def retrieve_all(self, server: Pacs, wanted: list[Study]) -> tuple[list[Study], list[str]]:
        """The studies that came, and what went wrong with the others."""
        studies, problems = [], []
        for study in wanted:
            try:
                studies.append(self.retrieve(server, study))
            except RadAssistError as error:
                problems.append(f"{study.accession or study.uid}: {error}")
        return studies, problems

    def retrieve_priors(self, server: Pacs, study: Study) -> int:
        """The latest earlier chest radiographs, kept out of the worklist. Returns how many."""
        count = 0
        with self._open(server) as archive:
            for prior in queries.earlier_studies(archive, study) if self.network.priors else ():
                series = queries.radiograph_series(archive, prior.uid, chest_only=True)
                here = map(self._series_here, self.inbox.received.by_uid(prior.uid))
                if missing := sorted(set(series).difference(*here)):
                    expecting = self.inbox.received.expecting_prior(prior.uid)
                    with expecting if _moves(server) else nullcontext():
                        take = partial(self.inbox.take, prior=True)
                        self._fetch(server, archive, prior.uid, missing, take)
                count += bool(series)
                if count == self.network.priors:
                    break
        return count

    def report_warning(self, server: Pacs, study: Study) -> str | None:
        """Says so if the PACS holds a report of the study that was not signed here."""
        if not study.uid:
            return None
        with self._open(server) as archive:
            reports = queries.report_uids(archive, study.uid)
        if reports - self._own_reports(study.key):
            return f"{server.name} already holds a report of this study."
        return None

    @contextmanager
    def receiving(self, report: Callable[[RadAssistError], object]) -> Iterator[bool]:
        """False if another process or thread is already receiving for these records."""
        from radassist.exchange.network.receiver import listening

        assert self.network.receiver
        with ExitStack() as stack:
            try:
                stack.enter_context(FileLock(self.records.folder / "receiver.lock", 0, 0o600))
            except Timeout:
                ours = False
            else:
                ours, title = True, self.network.ae_title
                stack.enter_context(
                    listening(self.network.receiver, title, self.inbox.take, report)
                )
            yield ours

    def _fetch(
        self, server: Pacs, archive: Archive, study_uid: str, series: list[str], take: Take
    ) -> None:
        problems: list[RadAssistError] = []
        with ExitStack() as stack:
            if _moves(server):
                stack.enter_context(self.receiving(problems.append))
            for series_uid in series:
                try:
                    archive.retrieve(study_uid, series_uid, take)
                except RadAssistError as error:
                    problems.append(error)
        if problems:
            causes = " ".join(dict.fromkeys(str(problem).rstrip(".") + "." for problem in problems))
            raise RadAssistError(f"The study is incomplete. {causes}")

    def _own_reports(self, key: str) -> set[str]:
        rows = self.records.database.query(
            "SELECT number FROM signed_reports WHERE study_key = ?", key
        )
        documents = (document_of(self.records, key, number) for (number,) in rows)
        return {d.uid(f"{modality} instance ") for d in documents for modality in ("SR", "DOC")}

    def _open(self, server: Pacs) -> AbstractContextManager[Archive]:
        return open_archive(server, self.network.ae_title)

    @staticmethod
    def _series_here(study: Study) -> set[str]:
        return {image.series_uid for image in study.images if Path(image.path).exists()}


def _moves(server: Pacs) -> bool:
    return isinstance(server, DicomServer) and server.retrieve == "move"
