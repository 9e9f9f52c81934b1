"""What every reading shares: the records, the settings, the model and the worker threads."""

import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from msgspec import structs

from radassist.records.models import active_model_folder
from radassist.records.settings import load_settings, save_settings
from radassist.records.store import Records
from radassist.workflow.events import Event
from radassist.workflow.image_cache import ImageCache
from radassist.workflow.jobs import Post

if TYPE_CHECKING:
    from radassist.drafting.model import Model


class Services:
    def __init__(self, records: Records, model_folder: Path | None, post: Post) -> None:
        self.records = records
        self.post = post
        self.settings = load_settings(records.folder)
        self.settings_changed = Event[()]()
        self.model_folder = model_folder
        """As given by `--model`. Without it, the active model is used."""
        self.model_loaded = Event[str]()
        """With its version."""
        self._model: Model | None = None
        self._loading = threading.Lock()
        # Apart, so that an image never queues behind a draft.
        self.file_workers = ThreadPoolExecutor(2, "files")
        self.model_worker = ThreadPoolExecutor(1, "model")
        self.images = ImageCache(self.file_workers)

    @property
    def model(self) -> "Model":
        """Slow the first time: for worker threads only."""
        from radassist.drafting.model import Model

        with self._loading:
            if self._model is None:
                self._model = Model(self.model_folder or active_model_folder())
                self.post(partial(self.model_loaded.emit, self._model.version))
            return self._model

    @property
    def model_version(self) -> str | None:
        """None until the model is loaded. It never waits."""
        model = self._model
        return model.version if model else None

    def load_model_soon(self) -> None:
        """A failure is left for the first draft to report."""
        self.model_worker.submit(lambda: self.model)

    def reload_model(self) -> None:
        """Call after another model is activated. The open report keeps its text."""

        def unload() -> None:
            with self._loading:
                self._model = None

        self.model_worker.submit(unload)
        self.load_model_soon()

    def update_settings(self, **changes: Any) -> None:
        """If they cannot be saved, this raises and nothing changes."""
        settings = structs.replace(self.settings, **changes)
        if settings != self.settings:
            save_settings(settings, self.records.folder)
            self.settings = settings
            self.settings_changed.emit()

    def close(self) -> None:
        self.model_loaded.clear()
        for workers in (self.file_workers, self.model_worker):
            workers.shutdown(cancel_futures=True)
        self.records.close()
