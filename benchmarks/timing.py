"""What the speed benchmarks share. Each is a module of `benchmarks.speed` with a `measure`."""

import importlib
import os
import statistics
import time
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple


class Figure(NamedTuple):
    what: str
    value: float
    unit: str
    goal: str = ""


def median_seconds(work: Callable[[], object], repeats: int = 5) -> float:
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def print_figures(name: str) -> None:
    with TemporaryDirectory() as scratch:
        os.environ["RADASSIST_HOME"] = str(Path(scratch) / "home")
        benchmark = importlib.import_module(f"benchmarks.speed.{name}")
        for what, value, unit, goal in benchmark.measure(Path(scratch)):
            digits = 0 if value >= 100 else 1 if value >= 10 else 2
            print(f"| {what} | {value:,.{digits}f} {unit} | {goal} |", flush=True)
