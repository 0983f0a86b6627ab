"""Tasks from real tool schemas: each states a valid instance in words, and asks for it as JSON."""

import json
import random
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from jsonschema import Draft202012Validator

# A small model on a CPU must finish in minutes.
MOST_SCHEMA_CHARACTERS = 450
MOST_VALUE_CHARACTERS = 120


@dataclass
class Task:
    name: str
    schema: dict[str, Any]
    prompt: str
    expected: Any

    def errors(self, value: Any) -> list[str]:
        """By a validator that is no part of formfit."""
        checker = Draft202012Validator.FORMAT_CHECKER
        found = Draft202012Validator(self.schema, format_checker=checker).iter_errors(value)
        return [f"{error.json_path}: {error.message}" for error in found]


def facts(value: Any, name: str) -> Iterator[str]:
    if isinstance(value, dict):
        for key, member in value.items():
            yield from facts(member, key.replace("_", " "))
    elif isinstance(value, list) and any(isinstance(item, dict) for item in value):
        for number, item in enumerate(value, 1):
            yield f"In entry {number} of the {name}: " + " ".join(facts(item, name))
    elif isinstance(value, list):
        yield f"The {name} are {' and '.join(map(str, value)) or 'none'}."
    else:
        yield f"The {name} is {value}."


def load(shared: Path, count: int, seed: int) -> list[Task]:
    tasks = []
    with (shared / "data" / "real-schemas" / "tool-calls.jsonl").open(encoding="utf-8") as lines:
        for entry in map(json.loads, lines):
            value = next((test["data"] for test in entry["tests"] if test["valid"]), None)
            prompt = "Fill in the arguments of a tool call. " + " ".join(facts(value, "value"))
            task = Task(entry["id"], entry["schema"], prompt, value)
            if (
                value
                and len(json.dumps(task.schema)) <= MOST_SCHEMA_CHARACTERS
                and len(json.dumps(value)) <= MOST_VALUE_CHARACTERS
                and not task.errors(value)
            ):
                tasks.append(task)
    random.Random(seed).shuffle(tasks)
    return tasks[:count]
