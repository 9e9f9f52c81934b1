"""Slow work runs on worker threads. Its results come back on the thread that owns the models."""

from collections.abc import Callable
from concurrent.futures import Executor, Future
from typing import TypeVar

from radassist.errors import RadAssistError
from radassist.workflow.diagnostics import explain

Result = TypeVar("Result")

Post = Callable[[Callable[[], None]], object]
"""Has the owning thread make a call soon. Safe to use from any thread."""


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
                message = explain(error)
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
