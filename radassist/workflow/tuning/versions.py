"""The models to choose from, as the command and the app list them."""

from dataclasses import dataclass
from pathlib import Path

from radassist.records.models import SHIPPED, ModelVersions, StoredModel

OUTDATED = "This release ships a newer model than the one that yours was tuned from."


@dataclass(frozen=True)
class ListedModel:
    name: str
    summary: str
    folder: Path
    active: bool


@dataclass(frozen=True)
class Listing:
    models: tuple[ListedModel, ...]
    previous: str | None
    """What rolling back would return to."""
    outdated: bool


def list_versions(versions: ModelVersions) -> Listing:
    """The newest first, and the shipped model last."""
    rows = [(model.version, summary_of(model)) for model in versions.stored()]
    rows.append((SHIPPED, "Comes with this release."))
    active = versions.active()
    models = (ListedModel(n, text, versions.folder_of(n), n == active) for n, text in rows)
    return Listing(tuple(models), versions.previous(), versions.outdated())


def summary_of(model: StoredModel) -> str:
    when, tuning = f"{model.added.astimezone():%Y-%m-%d %H:%M}", model.tuning
    if tuning is None:
        return f"Added {when}."
    return (
        f"{when}, from {tuning.reports:,} reports. "
        f"Wording {tuning.wording.verdict}, findings {tuning.findings.verdict}."
    )
