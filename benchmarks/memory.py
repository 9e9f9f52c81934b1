"""`python -m benchmarks.memory [STUDIES...]`: the peak memory of `radassist draft`, on Linux."""

import argparse
import json
import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.speed.images import write_archive
from tests.dicom_files import chest


def measure_megabytes(studies: int) -> float:
    with TemporaryDirectory() as scratch:
        write_archive(Path(scratch), studies, 1, chest())
        command = [sys.executable, "-m", "radassist", "draft", "--json", scratch]
        environment = os.environ | {"RADASSIST_HOME": str(Path(scratch) / "home")}
        with subprocess.Popen(command, stdout=subprocess.PIPE, env=environment) as process:
            drafted = sum(json.loads(line)["status"] == "drafted" for line in process.stdout)
            usage = os.wait4(process.pid, 0)[2]
    assert drafted == studies
    return usage.ru_maxrss / 1024


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("studies", nargs="*", type=int, default=[200, 2000])
    for studies in parser.parse_args().studies:
        peak = measure_megabytes(studies)
        print(f"| Peak memory of drafting {studies:,} studies | {peak:.0f} MB | under 1 GB |")


if __name__ == "__main__":
    main()
