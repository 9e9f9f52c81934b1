"""`python -m benchmarks [NAME...]` prints the table of docs/speed.md."""

import argparse
import multiprocessing
import pkgutil
from concurrent.futures import ProcessPoolExecutor

from benchmarks import speed
from benchmarks.timing import print_figures

NAMES = [module.name for module in pkgutil.iter_modules(speed.__path__)]


def main() -> None:
    parser = argparse.ArgumentParser(description="Time RadAssist.")
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of: {', '.join(NAMES)}")
    names = parser.parse_args().names or NAMES
    print("| What | Measured | Goal |\n|---|---|---|", flush=True)
    for name in names:
        # A process of its own, so that no benchmark inherits another's imports or memory.
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
            process.submit(print_figures, name).result()


if __name__ == "__main__":
    main()
