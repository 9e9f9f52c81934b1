"""What a user asks of the hospital's systems. Every method waits for the network."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from radassist.errors import RadAssistError
from radassist.exchange.document import document_of
from radassist.exchange.network import queries
from radassist.exchange.network.archive import Archive, open_archive
from radassist.exchange.network.connections import connect
from radassist.exchange.network.inbox import Inbox
from radassist.exchange.network.servers import AnyServer, DicomServer, Hl7Server, Network, Pacs
from radassist.imaging.study import Study
from radassist.records.store import Records


class Hospital:
    def __init__(self, records: Records, network: Network) -> None:
        self.records, self.network = records, network
        self.inbox = Inbox(records, network.cache_gb)

    def pacs(self, name: str | None = None) -> Pacs:
        """By default, the first."""
        for server in self.network.archives:
            if name in (None, server.name):
                return server
        raise RadAssistError(f"No PACS is named {name}." if name else "No PACS is set up.")

    def search(self, server: Pacs, search: queries.Search) -> queries.Matches:
        with self._open(server) as archive:
            return queries.search_studies(archive, search)

    def retrieve(self, server: Pacs, study_uid: str) -> Study:
        """Into the worklist. Images that came before a failure are kept."""
        with self._open(server) as archive:
            series = queries.radiograph_series(archive, study_uid)
            if not series:
                raise RadAssistError(f"{server.name} holds no radiograph of this study.")
            self._fetch(server, archive, study_uid, series)
        if any(held.arrived.uid == study_uid for held in self.inbox.received.held()):
            raise RadAssistError("The study came with other details, and is held for review.")
        for study in reversed(self.inbox.received.by_uid(study_uid)):
            if self._series_here(study) >= set(series) and self.records.listed(study.key):
                return study
        raise RadAssistError(f"{server.name} reported success, but not every image arrived here.")

    def retrieve_all(self, server: Pacs, wanted: list[Study]) -> tuple[list[Study], list[str]]:
        """The studies that came, and what went wrong with the others."""
        studies, problems = [], []
        for study in wanted:
            try:
                studies.append(self.retrieve(server, study.uid))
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
                    with self.inbox.received.expecting_prior(prior.uid):
                        self._fetch(server, archive, prior.uid, missing)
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

    def _fetch(self, server: Pacs, archive: Archive, study_uid: str, series: list[str]) -> None:
        problems: list[RadAssistError] = []
        with ExitStack() as stack:
            if isinstance(server, DicomServer) and server.retrieve == "move":
                stack.enter_context(self.receiving(problems.append))
            for series_uid in series:
                try:
                    archive.retrieve(study_uid, series_uid, self.inbox.take)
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


def check_server(server: AnyServer, own_title: str, password: str = "") -> str:
    """Says what worked, or raises. No patient's data crosses the network."""
    if isinstance(server, Hl7Server):
        connect(server).close()
        return f"{server.name} accepts connections. No message was sent."
    with open_archive(server, own_title, password) as archive:
        archive.find("STUDY", {"StudyInstanceUID": "2.25.0"}, 1)
    return f"{server.name} answers searches."
