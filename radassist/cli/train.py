"""`radassist train`."""

import argparse
import importlib.util
import logging
from pathlib import Path

from radassist.cli.options import Subparsers
from radassist.errors import RadAssistError


def register(subparsers: Subparsers) -> None:
    parser = subparsers.add_parser("train", help="train a model from a TOML recipe")
    parser.add_argument("recipe", metavar="RECIPE", help="a file, or the name of a shipped recipe")
    parser.add_argument(
        "--data",
        type=Path,
        metavar="DIR",
        default=Path("data"),
        help="the folder that holds the recipe's collections (default: data)",
    )
    parser.add_argument(
        "-o", "--out", type=Path, metavar="DIR", help="the model folder (default: runs/NAME)"
    )
    parser.add_argument(
        "--cache",
        type=Path,
        metavar="DIR",
        default=Path("runs/cache"),
        help="where finished stages are kept (default: runs/cache)",
    )
    parser.add_argument("--encoder", metavar="NAME", help="another DINOv2 checkpoint or folder")
    parser.set_defaults(run=run)


def require_train_extra() -> None:
    if not all(map(importlib.util.find_spec, ("torch", "transformers", "onnxscript", "sklearn"))):
        raise RadAssistError(
            "Training needs the train extra. In RadAssist's source folder, run: "
            "pip install '.[train]'"
        )


def show_progress() -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(logging.Formatter("%(asctime)s %(message)s", "%H:%M:%S"))
    log = logging.getLogger("radassist.learning")
    log.handlers, log.propagate = [handler], False
    log.setLevel(logging.INFO)


def run(arguments: argparse.Namespace) -> int:
    from radassist.learning.recipe import read_recipe

    recipe = read_recipe(arguments.recipe)
    require_train_extra()
    show_progress()

    from radassist.learning.networks.encoder import with_checkpoint
    from radassist.learning.train import Training

    if arguments.encoder:
        recipe = with_checkpoint(recipe, arguments.encoder)
    folder = arguments.out or Path("runs") / recipe.name
    Training(recipe, arguments.data, arguments.cache).write_model(folder)
    print(f"The model is in {folder}. Try it: radassist demo --model {folder}")
    return 0
