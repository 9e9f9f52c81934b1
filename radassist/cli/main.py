"""The `radassist` command.

Each command module has `register(subparsers)`, whose parsers set `run`: a function from the parsed
arguments to an exit status. Modules import their heavy dependencies inside `run`.
"""

import argparse
import difflib
import io
import os
import sys
from collections.abc import Collection, Sequence
from pathlib import Path

from radassist import __version__
from radassist.cli import (
    corrections,
    doctor,
    draft,
    evaluate,
    export,
    finetune,
    pacs,
    render,
    train,
    window,
)
from radassist.cli.terminal import complain
from radassist.errors import RadAssistError

COMMAND_MODULES = (
    window,
    draft,
    render,
    export,
    pacs,
    corrections,
    finetune,
    train,
    evaluate,
    doctor,
)

FAILED = 1
INTERRUPTED = 130
PIPE_CLOSED = 141


def main(argv: Sequence[str] | None = None) -> int:
    # Names come in every script, whatever the terminal's locale.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        arguments = parse(sys.argv[1:] if argv is None else argv)
        status: int = arguments.run(arguments)
        print(end="", flush=True)
        return status
    except KeyboardInterrupt:
        complain("interrupted")
        return INTERRUPTED
    except BrokenPipeError:
        # Python flushes standard output once more as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return PIPE_CLOSED
    except (RadAssistError, OSError) as error:
        complain(error)
        return FAILED


def parse(argv: Sequence[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="radassist",
        usage="%(prog)s [--model DIR] [--device DEVICE] [PATH ...]\n       %(prog)s COMMAND ...",
        description="Draft, inspect, correct and sign chest X-ray reports on your own machine. "
        "Without a command, the app opens on the given files and folders.",
        epilog="RadAssist is a research tool, not a medical device.",
    )
    parser.add_argument("--version", action="version", version=f"%(prog)s {__version__}")
    subparsers = parser.add_subparsers(title="commands", metavar="COMMAND", prog="radassist")
    for module in COMMAND_MODULES:
        module.register(subparsers)
    if argv and argv[0] in (*subparsers.choices, "-h", "--help", "--version"):
        return parser.parse_args(argv)
    arguments = parser.parse_args([window.DEFAULT_COMMAND, *argv])
    if arguments.paths and (meant := guess_command(arguments.paths[0], subparsers.choices)):
        parser.error(f"no such file: {arguments.paths[0]}. Did you mean 'radassist {meant} ...'?")
    return arguments


def guess_command(path: Path, commands: Collection[str]) -> str | None:
    """A mistyped command should not open a window."""
    if os.path.lexists(path):
        return None
    return next(iter(difflib.get_close_matches(str(path), commands, cutoff=0.7)), None)
