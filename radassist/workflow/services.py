"""What every reading shares: the records, the settings, the model and the worker threads."""

import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from msgspec import structs

from radassist.drafting.devices import Device, Placement
from radassist.locations import shipped
from radassist.records.models import active_model_folder
from radassist.records.settings import load_settings, save_settings
from radassist.records.store import Records
from radassist.workflow.events import Event
from radassist.workflow.image_cache import ImageCache
from radassist.workflow.jobs import Post

if TYPE_CHECKING:
    from radassist.drafting.model import Model


class Services:
    def __init__(
        self, records: Records, model_folder: Path | None, post: Post, device: Device = Device.AUTO
    ) -> None:
        self.records = records
        self.post = post
        self.settings = load_settings(records.folder)
        self.settings_changed = Event[()]()
        self.model_folder = model_folder
        """As given by `--model`. Without it, the active model is used."""
        self._device = device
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
                wanted = self.settings.drafter
                drafter = wanted if wanted in self.drafters() else None
                self._model = Model(
                    self.model_folder or active_model_folder(), drafter=drafter, device=self._device
                )
                self.post(partial(self.model_loaded.emit, self._model.version))
            return self._model

    @property
    def model_version(self) -> str | None:
        """None until the model is loaded. It never waits."""
        model = self._model
        return model.version if model else None

    @property
    def placement(self) -> Placement | None:
        """None until the model is loaded. It never waits."""
        model = self._model
        return model.placement if model else None

    def drafters(self) -> list[str]:
        """Those of the model in use, which need not be loaded."""
        from radassist.drafting.drafter import drafter_names

        return drafter_names(self.model_folder or active_model_folder() or shipped("models"))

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
            before, self.settings = self.settings, settings
            if settings.drafter != before.drafter:
                self.reload_model()
            self.settings_changed.emit()

    def close(self) -> None:
        self.model_loaded.clear()
        for workers in (self.file_workers, self.model_worker):
            workers.shutdown(cancel_futures=True)
        self.records.close()
