"""The demo image."""

from importlib.metadata import distribution
from pathlib import Path


def sample_radiograph() -> Path:
    """A PA chest from the pydicom-data package. This copy is uncompressed, so it opens at once."""
    return Path(str(distribution("pydicom-data").locate_file("data_store/data/RG1_UNCR.dcm")))
