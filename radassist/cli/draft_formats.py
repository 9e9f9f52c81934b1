"""The forms in which `radassist draft` prints a study."""

import csv
import json
import re
import sys
from collections.abc import Iterator
from itertools import groupby

from radassist.cli.terminal import one_line
from radassist.drafting.draft import Draft, Status
from radassist.language.slots import Section, Style
from radassist.language.tags import TAGS, State
from radassist.workflow.batch import UNSIGNED, Result

# Where the list separator is a semicolon, a spreadsheet starts a new cell after one.
FORMULA_START = re.compile(r"""(^|;)(?=[\s"]*[=+\-@＝＋－＠])""")


def write_json(result: Result, *, first: bool) -> None:
    print(json.dumps(result.as_json()))


def write_csv(result: Result, *, first: bool) -> None:
    row = csv_row(result)
    writer = csv.writer(sys.stdout, lineterminator="\n")
    if first:
        writer.writerow(row.keys())
    writer.writerow(FORMULA_START.sub(r"\1'", one_line(cell)) for cell in row.values())


def write_text(result: Result, *, first: bool) -> None:
    if not first:
        print(f"\n{'-' * 72}\n")
    for line in text_lines(result):
        print(one_line(line))


def csv_row(result: Result) -> dict[str, str]:
    draft = result.draft
    row = {
        "notice": UNSIGNED,
        "study": result.name,
        "accession": result.study.accession,
        "images": " | ".join(image.path for image in result.study.images),
        "status": draft.status.value,
        "reason": draft.reason or "",
        "forced": str(draft.forced).lower(),
        "warnings": " | ".join(result.warnings),
        "model": draft.model,
    }
    row |= {section.value: " ".join(section_texts(draft, section)) for section in Section}
    found = {finding.tag: finding for finding in draft.findings}
    for tag in TAGS:
        finding = found.get(tag)
        row[f"{tag}_probability"] = f"{finding.probability:.4f}" if finding else ""
        row[f"{tag}_state"] = finding.state.value if finding else ""
    return row


def text_lines(result: Result) -> Iterator[str]:
    study, draft = result.study, result.draft
    facts = [
        ("Patient", " ".join(study.patient.name.replace("^", " ").split())),
        ("Patient ID", study.patient.id),
        ("Accession", study.accession),
        ("Date", study.study_date),
        *(("Image", f"{image.path} ({view})") for image, view in result.images),
        ("Model", draft.model),
        *(("Warning", warning) for warning in result.warnings),
    ]
    yield UNSIGNED
    yield ""
    yield from (f"{label + ':':<12}{value}" for label, value in facts if value)
    if draft.forced:
        yield from ("", f"FORCED: this study would have been declined. {draft.reason}")
    elif draft.status is not Status.DRAFTED:
        yield from ("", f"No draft ({draft.status}): {draft.reason}")
    for section in Section:
        if sentences := section_texts(draft, section):
            yield from ("", section.upper(), *sentences)
    unchecked = [TAGS[f.tag].label for f in draft.findings if f.state is State.UNCHECKED]
    routine = [sentence.text for sentence in draft.sentences if not sentence.slot.tags]
    if unchecked or routine:
        yield from ("", "NOT CHECKED BY THE MODEL", *unchecked, *(f'"{text}"' for text in routine))


def section_texts(draft: Draft, section: Section) -> list[str]:
    sentences = [sentence for sentence in draft.sentences if sentence.slot.section is section]
    if draft.style is not Style.STRUCTURED or section is not Section.FINDINGS:
        return [sentence.text for sentence in sentences]
    return [
        " ".join([f"{organ.capitalize()}:", *(sentence.text for sentence in group)])
        for organ, group in groupby(sentences, key=lambda sentence: sentence.slot.organ)
    ]
