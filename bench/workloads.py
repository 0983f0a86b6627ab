"""Schemas with labelled instances, and where they come from."""

import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import zip_longest
from pathlib import Path
from typing import Any, NamedTuple

from .session import Bench, BenchError


class Instance(NamedTuple):
    text: str
    valid: bool = True


class Case(NamedTuple):
    schema: str
    instances: list[Instance]


@dataclass(frozen=True)
class Workload:
    name: str
    cases: list[Case]
    assert_formats: bool = False

    def sweep(self) -> list[tuple[int, Instance]]:
        """Each instance with the position of its schema. The schemas take turns."""
        return [
            (position, instance)
            for turn in zip_longest(*(case.instances for case in self.cases))
            for position, instance in enumerate(turn)
            if instance
        ]

    def select(self, keep: Callable[[Instance], bool]) -> "Workload":
        cases = [Case(case.schema, list(filter(keep, case.instances))) for case in self.cases]
        return replace(self, cases=[case for case in cases if case.instances])

    def save(self, bench: Bench) -> Path:
        """Writes the file that runners read: see runners/common/runner.h."""
        records = ["assert" if self.assert_formats else "annotate"]
        records += [f"schema {case.schema}" for case in self.cases]
        records += [f"{position} {instance.text}" for position, instance in self.sweep()]
        path = bench.scratch(f"{self.name.replace(' ', '-')}.workload")
        path.write_bytes("\0".join([*records, ""]).encode())
        return path


def compact(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def lines_of(path: Path) -> list[str]:
    if not path.is_file():
        raise BenchError(f"{path} is missing: set SHARED or DATA")
    return [line.decode() for line in path.read_bytes().splitlines() if line.strip()]


def set_folders(bench: Bench) -> list[Path]:
    folders = sorted(schema.parent for schema in bench.data.glob("*/schema.json"))
    if not folders:
        raise BenchError(f"{bench.data} has no NAME/schema.json: set DATA")
    return [folder for folder in folders if bench.wants(folder.name)]


def load_set(folder: Path) -> Workload:
    """One schema with its instances, all valid when `format` is not asserted."""
    instances = [Instance(line) for line in lines_of(folder / "instances.jsonl")]
    return Workload(folder.name, [Case((folder / "schema.json").read_text("utf-8"), instances)])


def sets(bench: Bench) -> Iterator[Workload]:
    return map(load_set, set_folders(bench))


def real_schemas(bench: Bench, name: str) -> Workload:
    """Many schemas, each with a few instances that were labelled with `format` asserted."""
    cases = []
    for record in map(json.loads, lines_of(bench.shared / f"data/real-schemas/{name}.jsonl")):
        tests = [Instance(compact(test["data"]), test["valid"]) for test in record["tests"]]
        cases.append(Case(compact(record["schema"]), tests))
    return Workload(name, cases, assert_formats=True)


def mcp_tools(bench: Bench) -> Workload:
    records = map(json.loads, lines_of(bench.shared / "data/real-schemas/mcp-tools.jsonl"))
    cases = [Case(compact(record["inputSchema"]), []) for record in records]
    return Workload("mcp-tools", cases, assert_formats=True)
