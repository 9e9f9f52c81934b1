"""The worklist as the reader has searched and sorted it. Only rows on show are loaded."""

from collections.abc import Collection
from concurrent.futures import ThreadPoolExecutor

from radassist.records.database import Database
from radassist.records.worklist import Matches, Query, Row, Worklist
from radassist.workflow.events import Event
from radassist.workflow.jobs import Jobs
from radassist.workflow.services import Services

PAGE = 40
PAGES_KEPT = 8


class WorklistView:
    def __init__(self, services: Services) -> None:
        self.query = Query()
        self.matches = Matches()
        self.searching = False
        self.changed = Event[()]()
        self.failed = Event[str]()
        self._rows = Worklist(services.records.database)
        # Its own connection and thread: a search holds up neither saving nor an image.
        self._searches = Worklist(Database(services.records.database.path))
        self._worker = ThreadPoolExecutor(1, "worklist")
        self._jobs = Jobs(services.post)
        self._pages: dict[int, dict[int, Row]] = {}
        self._shown: tuple[Query, int] | None = None

    def __len__(self) -> int:
        return len(self.matches.all)

    def row(self, position: int) -> Row | None:
        """None for a study that has been deleted since the last search."""
        page = position // PAGE
        if page not in self._pages:
            if len(self._pages) >= PAGES_KEPT:
                del self._pages[next(iter(self._pages))]
            self._pages[page] = self._rows.rows(self.matches.all[page * PAGE : (page + 1) * PAGE])
        return self._pages[page].get(self.matches.all[position])

    def position(self, key: str) -> int | None:
        id_ = self._rows.id_of(key)
        return self.matches.all.index(id_) if id_ in self.matches.all else None

    def first_to_read(self, but_not: Collection[str]) -> Row | None:
        for id_ in self.matches.to_read:
            row = self._rows.rows([id_]).get(id_)
            if row and row.to_read and row.study.key not in but_not:
                return row
        return None

    def ask(self, query: Query) -> None:
        self.query = query
        self.refresh()

    def refresh(self) -> None:
        """Costs next to nothing when neither the query nor any row has changed."""
        wanted = (self.query, self._rows.changes())
        if self.searching or wanted == self._shown:
            return

        def found(matches: Matches) -> None:
            self.searching, self._shown, self.matches = False, wanted, matches
            self._pages.clear()
            self.refresh()
            self.changed.emit()

        def failed(problem: str) -> None:
            self.searching, self._shown = False, wanted
            self.failed.emit(problem)

        self.searching = True
        self._jobs.start(self._worker, lambda: self._searches.find(wanted[0]), found, failed)

    def close(self) -> None:
        self._jobs.cancel()
        self._worker.shutdown()
        self._searches.database.close()
        self.matches = Matches()
        self.changed.emit()
