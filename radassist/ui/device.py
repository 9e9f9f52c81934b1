"""In the status bar: where the model runs."""

from html import escape

from radassist.ui.widgets import Label
from radassist.workflow.services import Services


class DeviceLabel(Label):
    def __init__(self, services: Services) -> None:
        super().__init__(style="footnote")
        self._services = services
        services.model_loaded.connect(lambda _: self.refresh())

    def refresh(self) -> None:
        """A GPU may also stop working long after the model was loaded."""
        if placement := self._services.placement:
            failed = " (the GPU did not work)" if placement.gpu_failed else ""
            self.setText(f"Model on {placement.name}{failed}")
            self.setToolTip(f"<p>{escape(str(placement))}</p>")
