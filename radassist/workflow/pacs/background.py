"""The work that needs no one: receiving, watching and sending. It follows the settings file."""

import threading
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from radassist.exchange.network.configuration import load_network
from radassist.exchange.network.servers import Network
from radassist.records.outbox import Outbox
from radassist.records.store import Records
from radassist.workflow.diagnostics import explain

TICK_SECONDS = 1.0
QUIET_SECONDS = 600
"""How long the same problem is not told again."""
STOP_SECONDS = 2
REST_PER_WORK, LONGEST_REST = 20, 15


def load_and_route(records: Records) -> Network:
    """The settings, once the records know where they send new reports."""
    network = load_network()
    Outbox(records.database).set_routes(network.routes)
    return network


class Background:
    """Nothing is loaded for a duty that is not set up. `report` is called from any thread."""

    def __init__(self, records: Records, report: Callable[[str], object]) -> None:
        self._records, self._report = records, report
        self._stopped = threading.Event()
        self._told: dict[str, float] = {}
        self._threads = [
            threading.Thread(target=self._keep, args=[duty], name="pacs", daemon=True)
            for duty in (self._receive, self._watch, self._send)
        ]
        for thread in self._threads:
            thread.start()

    def stop(self) -> None:
        """A send that is under way is left behind, and is repeated after the next start."""
        self._stopped.set()
        for thread in self._threads:
            thread.join(STOP_SECONDS)

    def _keep(self, duty: Callable[[Network], None]) -> None:
        while not self._stopped.is_set():
            try:
                duty(load_and_route(self._records))
            except Exception as error:
                self._tell(explain(error))
            self._stopped.wait(TICK_SECONDS)

    def _receive(self, network: Network) -> None:
        if network.receiver:
            from radassist.workflow.pacs.hospital import Hospital

            with Hospital(self._records, network).receiving(self._tell) as ours:
                for _ in self._ticks(network) if ours else ():
                    pass

    def _watch(self, network: Network) -> None:
        if network.watch_folder:
            from radassist.exchange.network.inbox import Inbox
            from radassist.exchange.network.watching import WatchedFolder

            inbox = Inbox(self._records, network.cache_gb)
            folder = WatchedFolder(Path(network.watch_folder), inbox)
            for _ in self._ticks(network):
                started = time.thread_time()
                for problem in folder.look(self._stopped.is_set):
                    self._tell(problem)
                # A folder of years of files must not keep the window from running Python.
                work = time.thread_time() - started
                self._stopped.wait(min(work * REST_PER_WORK, LONGEST_REST))

    def _send(self, network: Network) -> None:
        if Outbox(self._records.database).next_due():
            from radassist.workflow.pacs.sending import send_due

            send_due(self._records, network, wait=False, stopped=self._stopped.is_set)

    def _ticks(self, network: Network) -> Iterator[None]:
        """Until the settings change."""
        while not self._stopped.is_set() and load_network() == network:
            yield
            self._stopped.wait(TICK_SECONDS)

    def _tell(self, problem: object) -> None:
        message, now = str(problem), time.monotonic()
        due = now > self._told.get(message, -QUIET_SECONDS) + QUIET_SECONDS
        if due and not self._stopped.is_set():
            self._told[message] = now
            self._report(message)
