"""Random schemas, each with instances that are made to nearly fit it."""

import json
import random
from dataclasses import dataclass

from random_schemas import DRAFTS, NAMES, NUMBERS, STRINGS, Generator, any_value, some

INSTANCES = 12
SCALARS_BY_TYPE = {
    "null": [None],
    "boolean": [True, False],
    "integer": [number for number in NUMBERS if number == int(number)],
    "number": NUMBERS,
    "string": STRINGS,
}
HINTS = {
    "object": {"properties", "required", "patternProperties", "unevaluatedProperties"},
    "array": {"items", "prefixItems", "contains", "uniqueItems", "unevaluatedItems"},
    "string": {"minLength", "maxLength", "pattern"},
    "number": {"minimum", "maximum", "multipleOf"},
}


def listed(value):
    return value if isinstance(value, list) else [value]


class Fitter:
    """Guesses values for a schema. It knows just enough to be right about half the time."""

    def __init__(self, rng, targets):
        self.rng = rng
        self.targets = targets

    def applied(self, schemas, depth=5):
        """The schemas, and one choice among those that they apply to the same value."""
        for schema in schemas:
            if not isinstance(schema, dict) or depth == 0:
                continue
            yield schema
            inner = list(schema.get("allOf", []))
            inner += [self.rng.choice(schema[key]) for key in ("anyOf", "oneOf") if key in schema]
            inner += map(schema.get, self.rng.choice([["if", "then"], ["else"]]))
            inner += schema.get("dependentSchemas", {}).values()
            inner.append(self.targets.get(schema.get("$ref")))
            if "$dynamicRef" in schema or "$recursiveRef" in schema:
                inner.append(self.rng.choice(list(self.targets.values())))
            yield from self.applied(inner, depth - 1)

    def value(self, schemas, depth=4):
        parts = list(self.applied(schemas))
        if depth == 0 or self.rng.random() < 0.07:
            return any_value(self.rng, min(depth, 2))
        choices = [
            part.get("enum") or [part["const"]] for part in parts if {"enum", "const"} & {*part}
        ]
        if choices and self.rng.random() < 0.9:
            return self.rng.choice(self.rng.choice(choices))
        types = [name for part in parts for name in listed(part.get("type", []))]
        types += [name for part in parts for name, hints in HINTS.items() if hints & {*part}]
        name = self.rng.choice(types) if types else None
        if name == "object":
            return self.object(parts, depth - 1)
        if name == "array":
            return self.array(parts, depth - 1)
        return self.rng.choice(SCALARS_BY_TYPE[name]) if name else any_value(self.rng)

    def object(self, parts, depth):
        names = [name for part in parts for name in part.get("properties", {})]
        names = [name for name in names if self.rng.random() < 0.6]
        names += [name for part in parts for name in part.get("required", [])]
        names += some(self.rng, NAMES, 2) if self.rng.random() < 0.35 else []
        self.rng.shuffle(names)
        return {
            name: self.value(
                [
                    part.get("properties", {}).get(name, part.get("additionalProperties"))
                    for part in parts
                ],
                depth,
            )
            for name in dict.fromkeys(names)
            if self.rng.random() < 0.95
        }

    def array(self, parts, depth):
        def schemas_at(position):
            for part in parts:
                prefix = listed(part.get("prefixItems", part.get("items", [])))
                yield prefix[position] if position < len(prefix) else part.get("items")
                yield part.get("contains") if self.rng.random() < 0.5 else None

        return [self.value(list(schemas_at(i)), depth) for i in range(self.rng.randrange(4))]


@dataclass
class Case:
    seed: int
    draft: int
    schema: dict
    instances: list

    def lines(self):
        return [json.dumps(value, ensure_ascii=False) for value in [self.schema, *self.instances]]


def random_case(seed):
    rng = random.Random(seed)
    draft = rng.choice([*DRAFTS, 2019, 2020, 2020])
    generator = Generator(rng, draft)
    schema = generator.root()
    fitter = Fitter(rng, generator.targets)
    return Case(seed, draft, schema, [fitter.value([schema]) for _ in range(INSTANCES)])
