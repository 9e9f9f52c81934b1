import os

import pytest
from hypothesis import settings

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=50)
settings.load_profile("seeded")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Tests that share the tiny trained model share a process, so that it is trained once."""
    for item in items:
        group = "trained" if "trained" in item.fixturenames else item.path.stem
        item.add_marker(pytest.mark.xdist_group(group))


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """Each test has its own stored state, and none touches the user's."""
    folder = tmp_path_factory.mktemp("state") / "home"
    monkeypatch.setenv("RADASSIST_HOME", str(folder))
    return folder


@pytest.fixture(scope="session")
def model():
    from radassist.drafting.model import Model

    return Model()
