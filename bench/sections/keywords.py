"""From text to verdict, on keywords that the real sets seldom use."""

import json
import random
from collections.abc import Callable, Iterator
from typing import Any

from ..peers import SIMDJSON
from ..race import race
from ..session import Bench
from ..table import Table, Target
from ..workloads import Case, Instance, Workload, compact, real_schemas
from .inputs import array, generated

ORDER = 62

DRAFT = "https://json-schema.org/draft/2020-12/schema"
STRING = {"type": "string"}
INTEGER = {"type": "integer"}
ITEMS = 8

Shape = tuple[dict[str, Any], Callable[[random.Random], Any]]


def demands(**properties: Any) -> dict[str, Any]:
    return {"type": "object", "properties": properties, "required": list(properties)}


def word(rng: random.Random) -> str:
    return "".join(rng.choices("abcdefghijklmnop", k=rng.randint(3, 12)))


def branch(tag: Any) -> dict[str, Any]:
    return demands(tag={"const": tag}, **{f"for_{tag}": STRING})


def tagged(tags: list[Any]) -> Callable[[random.Random], Any]:
    return lambda rng: {"tag": (tag := rng.choice(tags)), f"for_{tag}": word(rng)}


def list_of(name: str, items: dict[str, Any]) -> dict[str, Any]:
    """The generic list of `GENERICS`, with its parameter bound."""
    return {"$id": name, "$ref": "list", "$defs": {"item": {"$dynamicAnchor": "item", **items}}}


EVENTS = [f"event_{number}" for number in range(30)]
CONDITIONS = [{"if": demands(tag={"const": tag}), "then": branch(tag)} for tag in EVENTS]
GENERICS = {
    "$id": "https://example.com/lists",
    **demands(numbers={"$ref": "numbers"}, words={"$ref": "words"}),
    "$defs": {
        "list": {
            "$id": "list",
            **array({"$dynamicRef": "#item"}),
            "$defs": {"item": {"$dynamicAnchor": "item"}},
        },
        "numbers": list_of("numbers", INTEGER),
        "words": list_of("words", STRING),
    },
}

# Each instance is a list of a few such values.
SHAPES: dict[str, Shape] = {
    "a union tagged by integers": ({"oneOf": list(map(branch, range(10)))}, tagged([*range(10)])),
    "30 conditions on a tag": ({"allOf": CONDITIONS}, tagged(EVENTS)),
    "unevaluatedProperties": (
        {"oneOf": list(map(branch, EVENTS[:4])), "unevaluatedProperties": False},
        tagged(EVENTS[:4]),
    ),
    "tuples": (
        {"type": "array", "prefixItems": [STRING, INTEGER], "items": False},
        lambda rng: [word(rng), rng.randrange(1000)],
    ),
    "uniqueItems of objects": (
        array(demands(id=INTEGER, name=STRING), uniqueItems=True),
        lambda rng: [{"id": i, "name": word(rng)} for i in range(rng.randint(2, 30))],
    ),
    "generic lists, by $dynamicRef": (
        GENERICS,
        lambda rng: {"numbers": rng.sample(range(99), 9), "words": [word(rng) for _ in range(9)]},
    ),
}


def shaped(name: str) -> Workload:
    schema, make = SHAPES[name]
    return generated(
        name, {"$schema": DRAFT, **array(schema)}, lambda rng: [make(rng) for _ in range(ITEMS)]
    )


def schemas_as_instances(bench: Bench, name: str) -> Workload:
    """Tools' schemas under the meta-schema. Those that name an older draft are left out."""
    schemas = [case.schema for case in real_schemas(bench, "tool-calls").cases]
    instances = [Instance(text) for text in schemas if "$schema" not in json.loads(text)]
    return Workload(name, [Case(compact({"$schema": DRAFT, "$ref": DRAFT}), instances)])


def run(bench: Bench) -> Iterator[Table]:
    targets = [Target(2), Target(1, every_row=True)]
    title = "Text to verdict, other keywords"
    table = Table(title, "ns per instance", targets, not_peers=[SIMDJSON])
    for name in filter(bench.wants, SHAPES):
        race(bench, table, shaped(name), "text")
    if bench.wants(name := "the 2020-12 meta-schema"):
        race(bench, table, schemas_as_instances(bench, name), "text")
    yield table
