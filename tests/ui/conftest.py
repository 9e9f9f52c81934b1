import pytest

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
def start(qtbot):
    """Starts the app on some paths and, unless told otherwise, waits for the first draft.

    Other studies are drafted only with `background`, so that a test knows what is drafted.
    """

    def start(*paths, model=None, wait=True, background=False):
        window = open_window(Records(), list(paths), model)
        qtbot.addWidget(window)
        if not background:
            window.workstation.backlog.stop()
        with qtbot.waitActive(window):
            window.activateWindow()
        if wait:
            wait_until_ready(qtbot, window)
        return window

    return start


@pytest.fixture
def drafted(tmp_path):
    """Writes a chest radiograph whose draft is already in the records."""

    def drafted(draft, accession="A1", **attributes):
        path = tmp_path / f"{accession}.dcm"
        write_dicom(path, chest(), AccessionNumber=accession, PatientID=accession, **attributes)
        (study,) = find_studies([path]).studies
        records = Records()
        records.add_studies([study])
        records.save_draft(study.key, draft)
        records.close()
        return path

    return drafted
