"""Tiny stand-ins for the public collections, made from the sample radiograph."""

import csv
from functools import cache

import numpy as np
from PIL import Image

from radassist.drafting.preprocessing import squash
from radassist.imaging.listing import find_studies
from radassist.imaging.radiograph import load_radiograph
from radassist.imaging.sample import sample_radiograph

SIZE = 64
NORMAL = ("normal", "Heart size is normal. Lungs are clear. XXXX are stable.", "No acute disease.")
EFFUSION = (
    "Pleural Effusion/left/small",
    "There is again a small left pleural effusion. Heart size is normal.",
    "Left pleural effusion.",
)


@cache
def chest():
    (study,) = find_studies([sample_radiograph()]).studies
    return squash(load_radiograph(study.images[0]).display(), SIZE)


def write_image(path, seed, effusion=False):
    """The sample with noise; an effusion is a white block at the patient's left base."""
    pixels = chest() + np.random.default_rng(seed).normal(0, 4, (SIZE, SIZE))
    if effusion:
        pixels[SIZE // 2 :, SIZE // 2 :] = 255
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.fromarray(pixels.clip(0, 255).astype(np.uint8)).save(path)


def write_table(path, header, rows):
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([header.split(","), *rows])


def split_of(number):
    return ("train", "train", "val", "test")[number // 2 % 4]


def write_openi(folder, count=48):
    numbers = range(count)
    for n in numbers:
        write_image(folder / "images" / f"{n}.jpg", n, effusion=n % 2)
    write_table(folder / "splits.csv", "uid,split", [(n, split_of(n)) for n in numbers])
    projections = [(n, f"{n}.jpg", "Frontal") for n in numbers]
    write_table(folder / "indiana_projections.csv", "uid,filename,projection", projections)
    reports = [(n, *(EFFUSION if n % 2 else NORMAL)) for n in numbers]
    write_table(folder / "indiana_reports.csv", "uid,MeSH,findings,impression", reports)


def write_nih(folder, count=24):
    rows, boxes = [], []
    for n in range(count):
        write_image(folder / "images" / f"{n}.jpg", 100 + n, effusion=n % 2)
        label, view = "Effusion" if n % 2 else "No Finding", "AP" if n % 3 else "PA"
        rows.append((f"{n}.jpg", label, n, 30 + n, "FM"[n % 2], view, split_of(n)))
        if n % 2:
            boxes.append((f"{n}.jpg", label, 0.5, 0.5, 0.5, 0.5, split_of(n)))
    header = "Image Index,Finding Labels,Patient ID,Patient Age,Patient Gender,View Position,split"
    write_table(folder / "labels.csv", header, rows)
    write_table(folder / "boxes.csv", "image,finding,x,y,w,h,split", boxes)


def write_lungs(folder, count=8):
    mask = np.zeros((SIZE, SIZE), dtype=bool)
    mask[8:48, 8:28] = mask[8:48, 36:56] = True
    (folder / "masks").mkdir(parents=True)
    for n in range(count):
        write_image(folder / "images" / f"{n}.jpg", 200 + n)
        Image.fromarray(mask).save(folder / "masks" / f"{n}.png")
    rows = [(n, n, "PA", "train") for n in range(count)]
    write_table(folder / "index.csv", "id,patient,view,split", rows)
