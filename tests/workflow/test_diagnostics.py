import subprocess
import sys

from radassist.workflow.diagnostics import LOG

EVERY_WAY_TO_FAIL = """
import logging, sys, threading, warnings
from pathlib import Path
from radassist.workflow.diagnostics import keep_log

keep_log(Path(sys.argv[1]), print)
name = sys.argv[2]

def parse_header():
    try:
        raise KeyError(name)
    except KeyError as error:
        raise ValueError(name) from error

logging.getLogger("pynetdicom").error("Patient %s", name)
warnings.warn(name)
worker = threading.Thread(target=parse_header)
worker.start()
worker.join()
parse_header()
"""


def test_the_log_says_where_and_never_who(tmp_path):
    command = [sys.executable, "-c", EVERY_WAY_TO_FAIL, tmp_path, "Müller^Jo"]
    result = subprocess.run(command, capture_output=True, encoding="utf-8", check=False)
    log = (tmp_path / LOG).read_text()
    assert result.stdout.splitlines() == ["Unexpected ValueError: Müller^Jo"] * 2
    assert "ller" not in log + result.stderr
    for clue in ("ERROR", "UserWarning", "ValueError", "KeyError", "in parse_header"):
        assert clue in log
