"""Scores as Markdown tables."""

from collections.abc import Iterable, Iterator, Mapping

from radassist.learning.evaluation.figures import Figure
from radassist.learning.evaluation.scoring import Figures, Scores


def cell(figure: Figure | None) -> str:
    if figure is None:
        return ""
    return f"{figure.value:.3f} ({figure.low:.2f} to {figure.high:.2f}) [{figure.blind:.2f}]"


def table(heading: str, columns: Iterable[str], rows: Mapping[str, Figures]) -> Iterator[str]:
    columns = list(columns)
    yield f"\n| {heading} | {' | '.join(columns)} |"
    yield "|---" * (len(columns) + 1) + "|"
    for name, figures in rows.items():
        yield f"| {name} | {' | '.join(cell(figures.get(column)) for column in columns)} |"


def inner_keys(nested: Mapping[str, Figures]) -> list[str]:
    return list(dict.fromkeys(name for figures in nested.values() for name in figures))


def as_markdown(scores: Scores) -> Iterator[str]:
    studies = ", ".join(f"{count} {name}" for name, count in scores.studies.items())
    yield f"Model {scores.model} on the {scores.split} split: {studies} studies."
    yield f"Unchecked: {', '.join(scores.unchecked) or 'none'}."
    yield "Each cell is: figure (95% interval) [figure without looking at the image]."
    for heading, overall in {"As stored": scores.overall, **scores.dicom}.items():
        turned = {
            name: {column: figures[name] for column, figures in overall.items() if name in figures}
            for name in inner_keys(overall)
        }
        yield from table(heading, overall, turned)
    for heading, nested in (("by tag", scores.tags), ("by group", scores.groups)):
        for collection, rows in nested.items():
            if rows:
                yield from table(f"{collection}, {heading}", inner_keys(rows), rows)
