"""From text to verdict, on other kinds of input."""

import json
import random
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

from ..peers import SIMDJSON
from ..race import common_ground, race
from ..session import Bench
from ..table import Table, Target
from ..workloads import Case, Instance, Workload, compact, real_schemas

ORDER = 60

WORDS = [
    "Grüße",
    "déjà",
    "привет",
    "καλημέρα",
    "東京都",
    "안녕하세요",
    "مرحبا",
    "🙂",
    "and",
    "2024",
]
DEPTH = 100  # The Rust peers stop at 127.


def record(properties: dict[str, Any]) -> dict[str, Any]:
    return {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }


def array(items: dict[str, Any], **keywords: Any) -> dict[str, Any]:
    return {"type": "array", "items": items, **keywords}


POST = record(
    {
        "id": {"type": "integer", "minimum": 0},
        "title": {"type": "string", "minLength": 1, "maxLength": 80},
        "body": {"type": "string", "maxLength": 2000},
        "state": {"enum": ["draft", "published", "archived"]},
        "tags": array({"type": "string"}, maxItems=8),
    }
)
POINT = array({"type": "number", "minimum": -180, "maximum": 180}, minItems=2, maxItems=2)
TRACK = record({"points": array(POINT), "times": array({"type": "integer", "minimum": 0})})
CHAIN = record({"name": {"type": "string"}, "next": {"anyOf": [{"type": "null"}, {"$ref": "#"}]}})


def post(rng: random.Random, words: list[str] = WORDS) -> dict[str, Any]:
    return {
        "id": rng.randrange(10**6),
        "title": " ".join(rng.choices(words, k=rng.randint(1, 6))),
        "body": " ".join(rng.choices(words, k=rng.randint(5, 60))),
        "state": rng.choice(["draft", "published", "archived"]),
        "tags": rng.choices(words, k=rng.randint(0, 5)),
    }


def track(rng: random.Random) -> dict[str, Any]:
    steps = range(rng.randint(20, 200))
    return {
        "points": [[round(rng.uniform(-180, 180), 6), rng.uniform(-90, 90)] for _ in steps],
        "times": [rng.randrange(10**10) for _ in steps],
    }


def chain(rng: random.Random) -> Any:
    link = None
    for _ in range(rng.randint(DEPTH // 2, DEPTH)):
        link = {"name": f"n{rng.randrange(10**4)}", "next": link}
    return link


def generated(
    name: str,
    schema: dict[str, Any],
    make: Callable[[random.Random], Any],
    write: Callable[[Any], str] = compact,
) -> Workload:
    rng = random.Random(1)
    instances = [Instance(write(make(rng))) for _ in range(500)]
    return Workload(name, [Case(compact(schema), instances)])


def hundred_megabytes(name: str) -> Workload:
    rng = random.Random(1)
    words = ["the", "quick", "brown", "fox", "jumps", "over", "a", "lazy", "dog", "café"]
    posts = ",".join(compact(post(rng, words)) for _ in range(20_000))
    text = f"[{','.join([posts] * round(1e8 / len(posts.encode())))}]"
    return Workload(name, [Case(compact(array(POST)), [Instance(text)])])


def pretty(name: str, workload: Workload) -> Workload:
    def indent(instance: Instance) -> Instance:
        text = json.dumps(json.loads(instance.text), ensure_ascii=False, indent=2)
        return instance._replace(text=text)

    cases = [Case(case.schema, list(map(indent, case.instances))) for case in workload.cases]
    return replace(workload, name=name, cases=cases)


def run(bench: Bench) -> Iterator[Table]:
    targets = [Target(2.5), Target(1, every_row=True)]
    table = Table("Text to verdict, other inputs", "ns per instance", targets, not_peers=[SIMDJSON])
    makers: dict[str, Callable[[str], Workload]] = {
        "non-ASCII": lambda name: generated(name, POST, post),
        "escaped": lambda name: generated(name, POST, post, json.dumps),
        "number-heavy": lambda name: generated(name, TRACK, track),
        "deep": lambda name: generated(name, CHAIN, chain),
        "100MB": hundred_megabytes,
    }
    if bench.wants("general") or bench.wants("pretty-printed"):
        general = common_ground(bench, table, real_schemas(bench, "general"), "text")
        makers |= {"general": lambda _: general, "pretty-printed": lambda n: pretty(n, general)}
    for name, make in makers.items():
        if bench.wants(name):
            race(bench, table, make(name), "text")
    yield table
