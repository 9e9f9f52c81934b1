from contextlib import closing
from queue import SimpleQueue

import pytest

from radassist.imaging.radiograph import load_radiograph
from radassist.records.store import Records
from radassist.workflow.intake import Intake
from radassist.workflow.services import Services
from tests.dicom_files import build_dicom, encoded, pattern, write_dicom, zipped


@pytest.fixture
def take():
    """Lists paths to the end. Returns the keys stored, the problems and the progress shown."""
    calls = SimpleQueue()

    def run(*paths, cancel=False):
        keys, problems, progress = [], [], []

        def post(call):
            # The first post tells of the first file, from the thread that lists.
            progress.append(intake.progress)
            if cancel:
                intake.cancel()
            calls.put(call)

        with closing(Services(Records(), None, post)) as services:
            intake = Intake(services)
            intake.problems_found.connect(problems.extend)
            intake.take(paths, keys.extend)
            while intake.pending:
                calls.get(timeout=60)()
            intake.close()
        return keys, problems, progress

    return run


def test_a_study_from_a_zip_opens_after_a_restart(take, tmp_path):
    (tmp_path / "a.zip").write_bytes(zipped({"IM1": encoded(build_dicom()), "b.dcm": b""}))
    (key,), problems, _ = take(tmp_path)
    assert problems == [f"{tmp_path / 'a.zip' / 'b.dcm'}: the file is empty"]
    with closing(Records()) as records:
        assert (load_radiograph(records.study(key).images[0]).display() == pattern()).all()


def test_a_cancelled_listing_stores_no_study_that_lacks_an_image(take, tmp_path):
    for name in "ab":
        write_dicom(tmp_path / name)
    keys, problems, progress = take(tmp_path, cancel=True)
    assert (keys, problems, progress[0]) == ([], [], (1, 2))
    with closing(Records()) as records:
        assert records.worklist() == []


def test_a_folder_without_images_is_named(take, tmp_path):
    assert take(tmp_path)[1] == [f"No images were found in {tmp_path}."]
