"""Fixtures for the Python package, which must be importable: `make test` builds it."""

import os

import pytest
from loopback import Loopback


@pytest.fixture(autouse=True)
def no_real_provider(monkeypatch):
    for name in list(os.environ):
        if name.upper().endswith(("_API_KEY", "_BASE_URL", "_PROXY")):
            monkeypatch.delenv(name)


@pytest.fixture
def server():
    with Loopback() as running:
        yield running
