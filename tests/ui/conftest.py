from contextlib import closing
from dataclasses import replace

import pytest

from radassist.drafting.model import Model
from radassist.imaging.listing import find_studies
from radassist.records.store import Records
from radassist.ui.app import open_window
from radassist.ui.theme import apply_theme
from tests.dicom_files import chest, write_dicom
from tests.ui.driving import wait_until_ready


@pytest.fixture(scope="session", autouse=True)
def theme(qapp):
    apply_theme(qapp)


@pytest.fixture
def start(qtbot, model, monkeypatch):
    """Starts the app on some paths and, unless told otherwise, waits for the first draft.

    Other studies are drafted only with `background`, so that a test knows what is drafted.
    """
    # Each window would otherwise load the shipped model again.
    monkeypatch.setattr(
        "radassist.drafting.model.Model",
        lambda folder, *, device, drafter=None: (
            Model(folder, drafter=drafter) if folder or drafter else model
        ),
    )

    def start(*paths, model=None, wait=True, background=False):
        window = open_window(Records(), list(paths), model)
        qtbot.addWidget(window)
        window.resize(1366, 768)
        if not background:
            window.workstation.backlog.stop()
        with qtbot.waitActive(window):
            window.activateWindow()
        window.menus.complete()
        if wait:
            wait_until_ready(qtbot, window)
        return window

    return start


@pytest.fixture
def drafted(tmp_path, model):
    """Writes a chest radiograph whose draft is in the records, as if the model had made it."""

    def drafted(draft, accession="A1", **attributes):
        path = tmp_path / f"{accession}.dcm"
        own = {"AccessionNumber": accession, "PatientID": accession}
        write_dicom(path, chest(), **own | attributes)
        (study,) = find_studies([path]).studies
        with closing(Records()) as records:
            records.add_studies([study])
            records.save_draft(study.key, replace(draft, model=model.version))
        return path

    return drafted
