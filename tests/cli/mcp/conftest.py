import pytest
from mcp_wire import STOCK, Guard


@pytest.fixture
def start(program, tmp_path):
    """Starts a guard with these options, before a server that the test scripts."""
    guards = []

    def run(*options):
        guards.append(Guard(program, tmp_path, options))
        return guards[-1]

    yield run
    for guard in guards:
        guard.close()


@pytest.fixture
def guard(start):
    """A guard that has seen the tool `stock` listed."""
    started = start()
    started.lists(STOCK)
    return started
