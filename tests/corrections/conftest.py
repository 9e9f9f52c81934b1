from contextlib import closing
from functools import partial

import pytest

from radassist.cli.main import main
from radassist.records.store import Records
from tests.site_records import write_study


@pytest.fixture
def records():
    with closing(Records()) as records:
        yield records


@pytest.fixture
def images(tmp_path):
    return tmp_path / "source-images"


@pytest.fixture
def study(images):
    return partial(write_study, images)


@pytest.fixture
def command(capsys):
    def command(*arguments):
        status = main([str(argument) for argument in arguments])
        return status, *capsys.readouterr()

    return command
