"""Slow work runs on worker threads. Its results come back on the thread that owns the models."""

import logging
import traceback
from collections.abc import Callable
from concurrent.futures import Executor, Future
from typing import TypeVar

from radassist.errors import RadAssistError

Result = TypeVar("Result")

Post = Callable[[Callable[[], None]], object]
"""Has the owning thread make a call soon. Safe to use from any thread."""

log = logging.getLogger(__name__)


class Jobs:
    """The work of one owner. After `cancel`, none of it reports back, finished or not."""

    def __init__(self, post: Post) -> None:
        self._post = post
        self._pending: set[Future[None]] = set()
        self.cancelled = False

    def start(
        self,
        workers: Executor,
        work: Callable[[], Result],
        done: Callable[[Result], object],
        failed: Callable[[str], object],
    ) -> None:
        def deliver(result: Result) -> None:
            try:
                if not self.cancelled:
                    done(result)
            except RadAssistError as error:
                failed(str(error))

        def report(message: str) -> None:
            if not self.cancelled:
                failed(message)

        def run() -> None:
            try:
                result = work()
            except Exception as error:
                message = _explain(error)
                self._post(lambda: report(message))
            else:
                self._post(lambda: deliver(result))

        future = workers.submit(run)
        self._pending.add(future)
        future.add_done_callback(self._pending.discard)

    def cancel(self) -> None:
        self.cancelled = True
        for future in self._pending.copy():
            future.cancel()


def _explain(error: Exception) -> str:
    if isinstance(error, RadAssistError):
        return str(error)
    # The message may name a patient or a file, so only the screen gets it.
    log.error("%s\n%s", type(error).__name__, "".join(traceback.format_tb(error.__traceback__)))
    return f"Unexpected {type(error).__name__}: {error}"
