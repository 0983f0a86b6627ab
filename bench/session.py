"""What a section works with: the settings of a run, formfit's builds, and the peers' installs."""

import fcntl
import json
import math
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
RUNNERS = ROOT / "bench" / "runners"

Command = list[str | Path]


class BenchError(Exception):
    """The run cannot give a figure that can be trusted."""


def call(*command: str | Path) -> str:
    """Runs a command and returns its output."""
    if not shutil.which(command[0]):
        raise BenchError(f"{command[0]} is needed and is not installed")
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        raise BenchError(f"{' '.join(map(str, command))} failed:\n{done.stdout}{done.stderr}")
    return done.stdout


def progress(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


@dataclass(frozen=True)
class Bench:
    data: Path  # A folder of sets, each with schema.json and instances.jsonl
    shared: Path
    cache: Path  # The peers, kept between runs
    build: Path
    sets: tuple[str, ...]  # Empty for all
    rounds: int
    seconds: float  # For each contender in each round

    def best_of(
        self, contenders: Mapping[str, Callable[[], float]], rounds: int | None = None
    ) -> dict[str, float]:
        """Each contender's lowest figure. They take turns, so that drift affects all alike."""
        best = dict.fromkeys(contenders, math.inf)
        for _ in range(rounds or self.rounds):
            for name, measure in contenders.items():
                best[name] = min(best[name], measure())
        return best

    def wants(self, name: str) -> bool:
        return not self.sets or name in self.sets

    def scratch(self, name: str) -> Path:
        """A path for a generated input. It is left in place, for use under a profiler."""
        folder = self.build / "bench" / "inputs"
        folder.mkdir(parents=True, exist_ok=True)
        return folder / name

    def program(self, target: str) -> Path:
        """Builds `formfit`, or `bench_NAME` from runners/NAME.c, and returns its path."""
        settings = self.build / "CMakeCache.txt"
        if not settings.exists():
            call("cmake", "-S", ROOT, "-B", self.build)
        if not {"CMAKE_BUILD_TYPE:STRING=Release", "FORMFIT_SANITIZE:STRING="} <= set(
            settings.read_text().splitlines()
        ):
            raise BenchError(f"{self.build} is not a release build without sanitizers")
        call("cmake", "--build", self.build, "--target", target)
        return self.build / ("bench" if target.startswith("bench_") else "") / target

    @contextmanager
    def folder(self, name: str) -> Iterator[Path]:
        """A folder of the cache, which no other run changes meanwhile."""
        folder = self.cache / name
        folder.mkdir(parents=True, exist_ok=True)
        with (self.cache / f"{name}.lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            yield folder

    def npm(self, *packages: str) -> Path:
        """Installs each NAME@VERSION, and returns the node_modules folder."""
        with self.folder("node") as folder:
            modules = folder / "node_modules"
            for package in packages:
                name, _, version = package.rpartition("@")
                manifest = modules / name / "package.json"
                if not manifest.exists() or json.loads(manifest.read_text())["version"] != version:
                    progress(f"Installing {package}")
                    call("npm", "install", "--prefix", folder, "--save-exact", package)
        return modules

    def pip(self, *packages: str) -> Path:
        """Installs each NAME==VERSION in a virtual environment, and returns its interpreter."""
        with self.folder("python") as folder:
            python = folder / "bin" / "python"
            if not python.exists():
                call(sys.executable, "-m", "venv", folder)
            call(python, "-m", "pip", "install", *packages)
        return python
