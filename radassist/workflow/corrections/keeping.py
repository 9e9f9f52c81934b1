"""Keeping the pixels and the changes of each report as it is signed."""

from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING

from radassist.errors import RadAssistError
from radassist.imaging.radiograph import Radiograph
from radassist.records.corrections.log import CorrectionLog

if TYPE_CHECKING:
    from radassist.workflow.workstation import Workstation


def keep_signed_reports(workstation: "Workstation") -> None:
    """On a thread of its own, which closing waits for: the source may be a disc about to leave."""
    log, worker = CorrectionLog(workstation.records), ThreadPoolExecutor(1, "keeping")
    caught_up = False

    def keep(key: str, loaded: Mapping[int, Radiograph]) -> None:
        try:
            problems = log.complete(key, {index: one.display() for index, one in loaded.items()})
        except RadAssistError as error:
            problems = [str(error)] if workstation.records.study(key) else []
        if problems and not workstation.closed:
            lines = [f"An image was not kept for learning. {problem}" for problem in problems]
            workstation.services.post(lambda: workstation.problems_found.emit(lines))

    def catch_up() -> None:
        """With what a crash left undone. Whatever fails here is tried again when it is needed."""
        for key in log.incomplete():
            if workstation.closed:
                return
            log.complete(key)

    def signed(key: str) -> None:
        nonlocal caught_up
        reading, loaded = workstation.reading, {}
        if reading and reading.study.key == key:
            loaded = {index: image.radiograph for index, image in reading.images.loaded.items()}
        worker.submit(keep, key, loaded)
        if not caught_up:
            caught_up = True
            worker.submit(catch_up)

    workstation.signed.connect(signed)
    workstation.closing.connect(worker.shutdown)
