"""Opening the study that a RIS asks for, when only a PACS has it."""

from typing import TYPE_CHECKING

from radassist.exchange.network.configuration import load_network
from radassist.imaging.study import Study
from radassist.workflow.jobs import Jobs
from radassist.workflow.pacs.threads import Threads

if TYPE_CHECKING:
    from radassist.workflow.workstation import Workstation


class AccessionFetcher:
    """A slow answer never takes away a study that was opened, or asked for, since."""

    def __init__(self, workstation: "Workstation") -> None:
        self._workstation = workstation
        self._jobs = Jobs(workstation.services.post)
        workstation.reading_changed.connect(lambda _: self._jobs.cancel())
        workstation.closing.connect(lambda: self._jobs.cancel())

    def fetch(self, accession: str) -> bool:
        """False if the worklist has that number, or if there is no PACS to ask."""
        workstation, records = self._workstation, self._workstation.records
        self._jobs.cancel()
        # A prior is here without being listed, and perhaps without all of its images.
        listed = records.database.query(
            "SELECT 1 FROM studies JOIN worklist ON key = study_key WHERE studies.accession = ?",
            accession.strip(),
        )
        if listed or not accession.strip() or not (network := load_network()).sources:
            return False

        def retrieve() -> Study:
            from radassist.workflow.pacs.hospital import Hospital

            return Hospital(records, network).retrieve_accession(accession.strip())

        self._tell(f"Fetching {accession} from the PACS…")
        self._jobs = Jobs(workstation.services.post)
        self._jobs.start(Threads(), retrieve, self._open, self._tell)
        return True

    def _open(self, study: Study) -> None:
        self._workstation.problems_found.emit([])
        self._workstation.read(study.key)
        self._workstation.refresh()

    def _tell(self, message: str) -> None:
        self._workstation.problems_found.emit([message])
