"""`radassist finetune` and `radassist models`."""

import argparse
import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from radassist.cli.options import Subparsers
from radassist.cli.terminal import one_line
from radassist.cli.train import require_train_extra

if TYPE_CHECKING:
    from radassist.learning.finetuning.messages import Outcome, Progress


def register(subparsers: Subparsers) -> None:
    parser = subparsers.add_parser(
        "finetune",
        help="learn from signed reports",
        description="Tune the model on this machine's signed reports, or on exports of them, and "
        "compare it with the active model on patients that it has not seen.",
    )
    parser.add_argument(
        "exports", nargs="*", type=Path, metavar="EXPORT_DIR", help="written by export-training"
    )
    parser.add_argument(
        "--activate",
        action="store_true",
        help="use the new wording and the new findings, each only if it is no worse",
    )
    parser.add_argument("--model", type=Path, metavar="DIR", help="start from this model")
    parser.add_argument("--json", action="store_true", help="progress and outcome as JSON lines")
    parser.set_defaults(run=run_finetune)

    parser = subparsers.add_parser("models", help="list, add, activate or roll back models")
    parser.set_defaults(run=list_models)
    actions = parser.add_subparsers(title="actions", metavar="ACTION")
    actions.add_parser("list", help="list the versions (the default)")
    add = actions.add_parser("add", help="copy in a model that was trained or tuned elsewhere")
    add.add_argument("folder", type=Path, metavar="DIR")
    add.add_argument("--activate", action="store_true", help="and draft with it")
    add.set_defaults(run=add_model)
    activate = actions.add_parser("activate", help="draft with this version")
    activate.add_argument("version", metavar="VERSION", help="its start is enough; or 'shipped'")
    activate.set_defaults(run=activate_model)
    back = actions.add_parser("rollback", aliases=["roll-back"], help="undo the last activation")
    back.set_defaults(run=roll_back)


def run_finetune(arguments: argparse.Namespace) -> int:
    require_train_extra()
    from radassist.learning.finetuning.run import finetune

    speaks = os.environ.get("RANK", "0") == "0"  # Under torchrun, one process speaks for all.
    report = (write_json if arguments.json else show_progress) if speaks else lambda _: None
    outcome = finetune(
        arguments.exports, start=arguments.model, activate=arguments.activate, report=report
    )
    if speaks:
        (write_json if arguments.json else show_outcome)(outcome)
    return 0


def write_json(message: "Progress | Outcome") -> None:
    import msgspec

    print(msgspec.json.encode(message).decode(), flush=True)


def show_progress(progress: "Progress") -> None:
    if not progress.total:
        print(progress.step, file=sys.stderr)
    elif progress.done % 100 == 0:
        print(f"{progress.step}: {progress.done} of {progress.total}", file=sys.stderr)


def show_outcome(outcome: "Outcome") -> None:
    print(*map(one_line, outcome.lines()), "", sep="\n")
    if outcome.activated:
        print(f"Activated {outcome.version}. To undo that: radassist models rollback")
    elif outcome.tuning.passed:
        print(f"To draft with it: radassist models activate {outcome.version}")
    else:
        print(f"{outcome.version} was not activated. The active model is unchanged.")


def list_models(_: argparse.Namespace) -> int:
    from radassist.records.models import ModelVersions
    from radassist.workflow.tuning.versions import OUTDATED, list_versions

    listing = list_versions(ModelVersions())
    for model in listing.models:
        print(one_line(f"{'*' if model.active else ' '} {model.name}  {model.summary}"))
        print(one_line(f"    {model.folder}"))
    if listing.outdated:
        print(f"\n{OUTDATED} To tune it again: radassist finetune --activate")
    return 0


def add_model(arguments: argparse.Namespace) -> int:
    from radassist.records.models import ModelVersions

    arguments.version = ModelVersions().add(arguments.folder)
    print(f"Added {arguments.version}.")
    if arguments.activate:
        return activate_model(arguments)
    print(f"To draft with it: radassist models activate {arguments.version}")
    return 0


def activate_model(arguments: argparse.Namespace) -> int:
    from radassist.records.models import ModelVersions

    print(f"The active model is {ModelVersions().activate(arguments.version)}.")
    return 0


def roll_back(_: argparse.Namespace) -> int:
    from radassist.records.models import ModelVersions

    print(f"The active model is {ModelVersions().roll_back()}.")
    return 0
