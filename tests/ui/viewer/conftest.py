from contextlib import closing
from dataclasses import replace

import pytest

from radassist.drafting.draft import View
from radassist.imaging.listing import find_studies
from radassist.records.store import Records
from tests.dicom_files import write_dicom
from tests.reporting.drafts import draft_with

PATIENT = {"IssuerOfPatientID": "H", "PatientBirthDate": "19600101"}


@pytest.fixture
def study(tmp_path, model):
    """Writes a study with these images and a chosen draft, and gives its folder."""

    def study(*images, draft=None, views=None, accession="A1", **attributes):
        folder = tmp_path / accession
        own = {"AccessionNumber": accession, "StudyInstanceUID": f"2.25.{accession[1:]}"}
        for number, pixels in enumerate(images):
            named = PATIENT | own | {"SeriesNumber": number + 1} | attributes
            write_dicom(folder / f"{number}.dcm", pixels, **named)
        (found,) = find_studies([folder]).studies
        views = views or (View.FRONTAL,) * len(images)
        draft = replace(draft or draft_with(), model=model.version, views=views)
        with closing(Records()) as records:
            records.add_studies([found])
            records.save_draft(found.key, draft)
        return folder

    return study
