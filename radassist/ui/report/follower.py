"""What the parts of the pane have in common."""

from radassist.workflow.reading import Reading


class Follower:
    """A widget that shows the open reading, and is refreshed whenever that changes."""

    reading: Reading | None = None

    def show_reading(self, reading: Reading) -> None:
        self.reading = reading
        self.begin(reading)
        for event in (reading.report_changed, reading.state_changed):
            event.connect(lambda: self.refresh(reading))
        self.refresh(reading)

    def begin(self, reading: Reading) -> None:
        """Drop all that belonged to the last study."""

    def refresh(self, reading: Reading) -> None:
        raise NotImplementedError
