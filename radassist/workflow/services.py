"""What every reading shares: the records, the model and the worker threads."""

from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from radassist.records.store import Records
from radassist.workflow.jobs import Post

if TYPE_CHECKING:
    from radassist.drafting.model import Model


class Services:
    def __init__(self, records: Records, model_folder: Path | None, post: Post) -> None:
        self.records = records
        self.post = post
        self._model_folder = model_folder
        # Apart, so that an image never queues behind a draft.
        self.file_workers = ThreadPoolExecutor(2, "files")
        self.model_worker = ThreadPoolExecutor(1, "model")

    @cached_property
    def model(self) -> "Model":
        """Slow the first time: for the model worker only."""
        from radassist.drafting.model import Model

        return Model(self._model_folder)

    def close(self) -> None:
        for workers in (self.file_workers, self.model_worker):
            workers.shutdown(cancel_futures=True)
        self.records.close()
