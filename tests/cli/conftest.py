"""Fixtures for tests that run the built program."""

import json
import os
import subprocess
from dataclasses import dataclass

import pytest
from asking import ask, server  # noqa: F401


@dataclass
class Run:
    code: int
    out: str
    err: str

    @property
    def records(self):
        """Each line of standard output, as JSON."""
        return [json.loads(line) for line in self.out.split("\n") if line]

    @property
    def record(self):
        """The only line of standard output, as JSON."""
        (record,) = self.records
        return record


@pytest.fixture
def formfit(program, tmp_path):
    """Runs the program in the test's own folder. `env` adds to the environment."""

    def run(*arguments, stdin="", env=None, timeout=30):
        done = subprocess.run(
            [program, *map(str, arguments)],
            input=stdin.encode() if isinstance(stdin, str) else stdin,
            capture_output=True,
            cwd=tmp_path,
            env={**os.environ, **(env or {})},
            timeout=timeout,
            check=False,
        )
        err = done.stderr.decode()
        assert done.returncode in range(5) or "mcp" in arguments, err
        assert "Sanitizer" not in err, err
        assert "runtime error:" not in err, err
        return Run(done.returncode, done.stdout.decode(), err)

    return run


@pytest.fixture
def write(tmp_path):
    """Saves bytes or text as they are, and anything else as JSON. Returns the name."""

    def save(name, content):
        if not isinstance(content, bytes | str):
            content = json.dumps(content)
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return name

    return save
