import pytest

from radassist.imaging.listing import find_studies
from tests.dicom_files import chest, write_dicom


@pytest.fixture(scope="session")
def study_of(tmp_path_factory):
    def build(*images, **attributes):
        folder = tmp_path_factory.mktemp("study")
        for number, pixels in enumerate(images or [chest()]):
            write_dicom(folder / f"{number}.dcm", pixels, InstanceNumber=number, **attributes)
        (study,) = find_studies([folder]).studies
        return study

    return build
