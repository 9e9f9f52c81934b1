"""Each collection as its publisher lays it out."""

import gzip

import numpy as np
import pytest
from PIL import Image

from radassist.errors import RadAssistError
from radassist.language.tags import Side
from radassist.learning.collections import read_collection
from radassist.learning.collections.codes import mesh_sides
from tests.dicom_files import chest
from tests.learning.tiny_data import write_image, write_openi


def test_openi_xml(tmp_path):
    (tmp_path / "ecgen-radiology").mkdir()
    (tmp_path / "ecgen-radiology" / "7.xml").write_text(
        '<eCitation><Abstract><AbstractText Label="FINDINGS">Fluid on the left.</AbstractText>'
        '<AbstractText Label="IMPRESSION"/></Abstract>'
        "<MeSH><major>Pleural Effusion/left</major><automatic>Hernia</automatic></MeSH>"
        '<parentImage id="CXR7-1"/><parentImage id="CXR7-2"/><parentImage id="gone"/></eCitation>'
    )
    Image.fromarray(chest()).save(tmp_path / "CXR7-1.png")
    Image.fromarray(np.zeros((50, 50), np.uint8)).save(tmp_path / "CXR7-2.png")
    (example,) = read_collection(tmp_path)
    assert (example.path.name, example.lateral) == ("CXR7-1.png", False)
    assert (example.findings, example.impression) == ("Fluid on the left.", "")
    assert (example.labels["pleural_effusion"], example.labels["hernia"]) == (1, 0)
    assert example.sides == {"pleural_effusion": Side.LEFT}


def test_nih(tmp_path):
    for name in ("a.png", "b.png"):
        write_image(tmp_path / "images_001" / "images" / name, 0)
    (tmp_path / "Data_Entry_2017.csv").write_text(
        "Image Index,Finding Labels,Patient ID,Patient Age,Patient Gender,View Position\n"
        "a.png,Mass|Edema,1,058Y,F,AP\nb.png,No Finding,2,40,M,PA\nc.png,Mass,3,40,M,PA\n"
    )
    (tmp_path / "BBox_List_2017.csv").write_text(
        "Image Index,Finding Label,Bbox [x,y,w,h],,,\na.png,Mass,256,512,128,64,,,\n"
    )
    (tmp_path / "test_list.txt").write_text("a.png\n")
    first, second = read_collection(tmp_path)
    assert (first.split, first.age, first.labels["nodule_or_mass"]) == ("test", 58, 1)
    assert first.boxes == (("nodule_or_mass", (0.25, 0.5, 0.125, 0.0625)),)
    assert first.side("nodule_or_mass") is Side.RIGHT
    assert second.split != "test"
    assert "fracture" not in second.labels


def test_mimic(tmp_path):
    tables = {
        "split": "dicom_id,study_id,subject_id,split\nf,51,1001,validate\nl,51,1001,validate\n",
        "metadata": "dicom_id,ViewPosition\nf,AP\nl,LATERAL\n",
        "chexpert": "subject_id,study_id,Edema,Pneumonia,Fracture,No Finding\n1001,51,-1.0,1.0,,\n",
    }
    for name, text in tables.items():
        (tmp_path / f"mimic-cxr-2.0.0-{name}.csv.gz").write_bytes(gzip.compress(text.encode()))
    study = tmp_path / "files" / "p10" / "p1001" / "s51"
    for name in ("f.jpg", "l.jpg"):
        write_image(study / name, 0)
    study.with_suffix(".txt").write_text(
        " FINAL REPORT\n INDICATION: Hernia.\n\n FINDINGS:\n\n The spine has a\n scoliosis.\n\n"
        " IMPRESSION: Pneumonia.\n"
    )
    frontal, lateral = read_collection(tmp_path)
    assert (frontal.split, frontal.projection, lateral.lateral) == ("val", "AP", True)
    assert (frontal.findings, frontal.impression) == ("The spine has a scoliosis.", "Pneumonia.")
    tags = ("lung_opacity", "pulmonary_edema", "fracture", "scoliosis", "hernia")
    assert [frontal.labels.get(tag) for tag in tags] == [1, None, 0, 1, 0]


@pytest.mark.parametrize(
    ("mesh", "side"),
    [
        ("Opacity/lung/left;Infiltrate/lung/right", Side.BILATERAL),
        ("Opacity/lung/left;Infiltrate/lung", None),
        ("Opacity/lung/left;Nodule/lung/right", Side.LEFT),
    ],
)
def test_a_side_needs_every_code_of_its_tag(mesh, side):
    assert mesh_sides(mesh).get("lung_opacity") is side


def test_a_folder_that_is_no_data_set(tmp_path):
    with pytest.raises(RadAssistError, match="not a data set"):
        read_collection(tmp_path)


def test_a_value_that_is_no_number_names_the_folder(tmp_path):
    write_image(tmp_path / "a.png", 0)
    (tmp_path / "labels.csv").write_text(
        "Image Index,Finding Labels,Patient ID,Patient Age,View Position\na.png,Mass,1,old,PA\n"
    )
    with pytest.raises(RadAssistError, match="'old'"):
        read_collection(tmp_path)


def test_a_table_saved_by_a_spreadsheet_reads_like_a_clean_one(tmp_path):
    write_openi(tmp_path, count=2)
    table = tmp_path / "indiana_projections.csv"
    table.write_text("uid , filename,projection\n0 ,0.jpg,FRONTAL\n1,1.jpg, lateral \n,,\n")
    assert [example.lateral for example in read_collection(tmp_path)] == [False, True]
    table.write_text("uid,filename,projection\n0,0.jpg,Lat\n")
    with pytest.raises(RadAssistError, match="'Lat' is not a projection"):
        read_collection(tmp_path)
