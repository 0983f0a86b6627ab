"""Where tests find the checkout, the outside data, and the program that FORMFIT names."""

import os
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]


@pytest.fixture(scope="session")
def root():
    """The top of the checkout."""
    return ROOT


@pytest.fixture(scope="session")
def program():
    path = Path(os.environ.get("FORMFIT", ROOT / "build" / "formfit")).resolve()
    assert path.exists(), f"{path} is not built: run make"
    return path


@pytest.fixture(scope="session")
def shared():
    """The folder of outside test data."""
    folder = ROOT.parent / "shared"
    if not (folder / "data").is_dir():
        stop = pytest.fail if os.environ.get("FORMFIT_REQUIRE_SHARED") else pytest.skip
        stop("the outside test data is not in ../shared")
    return folder
