"""Keeps pydantic's JSON reader from changing a number, merging two keys or passing over a member.

It reads whatever has a point or an exponent as a float. So a number that a float would change is
respelt, where its field is a Decimal or an int. Every other value reaches pydantic as it was.
"""

import math
from contextlib import suppress
from decimal import Decimal
from functools import cache
from typing import Any

from pydantic_core import SchemaValidator, ValidationError

from .. import _core
from .._conversion import pointer
from .pydantic_schemas import DECIMAL_MARK, DROP_MARK, KEYS_MARK, PLACES_MARK
from .shapes import Schema

# Each holds its whole location. This is more than the default limit, so errors say there are more.
MOST_FAULTS = 128


@cache
def _key_reader(kind: str) -> SchemaValidator:
    return SchemaValidator({"type": kind})


def _merges(keys: dict[str, Any], kind: str) -> bool:
    with suppress(ValidationError):
        return len(set(map(_key_reader(kind).validate_python, keys))) < len(keys)
    return False


def _at(value: Any, path: list[Any]) -> Any:
    """`...` if nothing is there."""
    for token in path:
        if not isinstance(value, dict | list):
            return ...
        try:
            value = value[token]
        except (LookupError, TypeError):
            return ...
    return value


def _rival_places(members: dict[str, Any], record: Schema) -> list[str]:
    """Two places that give one field different values, of which pydantic would read the first."""
    given = [
        [path for path in paths if _at(members, path) is not ...]
        for paths in record.get(PLACES_MARK, ())
    ]
    read = [paths[0] for paths in given if paths]
    for first, *others in filter(None, given):
        for other in (path for path in others if path not in read):
            # As text, since True equals 1 in Python.
            if _core.dumps(_at(members, first)) != _core.dumps(_at(members, other)):
                return [pointer(first)[1:], pointer(other)[1:]]
    return []


def _check_rivals(members: dict[str, Any], records: list[Schema]) -> None:
    """Of a union, pydantic prefers a branch in which each name is a field of its own."""
    rivals = [_rival_places(members, each) for each in records]
    for first, other in filter(None, rivals):
        if not any(
            not own and {first, other} <= each.get("properties", {}).keys()
            for each, own in zip(records, rivals, strict=True)
        ):
            raise ValueError(f'"{first}" and "{other}" are one field but differ; give only one')


def _may_take(schema: Schema, members: dict[str, Any]) -> bool:
    """False for a branch of a union whose tag is another."""
    tags = schema.get("properties", {}).items()
    return schema.get("type", "object") == "object" and all(
        members[name] == each["const"] for name, each in tags if "const" in each and name in members
    )


def _for_member(schema: Schema, name: str) -> list[object]:
    if name in schema.get("properties", ()):
        return [schema["properties"][name]]
    return [*schema.get("patternProperties", {}).values()] or [
        schema.get("additionalProperties", True)
    ]


def _for_item(schema: Schema, index: int) -> object:
    prefix = schema.get("prefixItems", ())
    return prefix[index] if index < len(prefix) else schema.get("items", True)


def _respelt(number: Decimal, schemas: list[Schema]) -> object:
    """Raises ValueError where no spelling keeps the number."""
    kinds = {"decimal" if DECIMAL_MARK in each else each.get("type") for each in schemas}
    takes_float = not kinds.isdisjoint(("number", None))
    nearest = float(number)
    if "integer" in kinds and not takes_float and math.isfinite(nearest) and number == int(number):
        return int(number)
    if "decimal" in kinds and not takes_float and Decimal(repr(nearest)) != number:
        if "string" in kinds:
            raise ValueError("must have at most 15 significant digits")
        return str(number)
    if math.isinf(nearest) or (number and not nearest):
        raise ValueError("must be within the range of a 64-bit float")
    return nearest


class Respelling:
    """One walk over a value, beside the judged schema of its type."""

    def __init__(self, schema: Schema) -> None:
        self._definitions = schema.get("$defs", {})
        self._path: list[str | int] = []
        self.faults: list[tuple[str, str]] = []

    def _branches(self, schemas: list[Any]) -> list[Schema]:
        found: dict[int, Schema] = {}
        waiting = list(schemas)
        while waiting:
            each = waiting.pop()
            if isinstance(each, dict) and id(each) not in found:
                found[id(each)] = each
                if "$ref" in each:
                    waiting.append(self._definitions.get(each["$ref"].rpartition("/")[2]))
                elif DECIMAL_MARK not in each:
                    waiting += each.get("anyOf", ())
        leaves = [
            each
            for each in found.values()
            if DECIMAL_MARK in each or not each.keys() & {"$ref", "anyOf"}
        ]
        return [*leaves, {}] if any(each is True for each in schemas) else leaves

    def _child(self, token: str | int, value: Any, schemas: list[Any]) -> Any:
        self._path.append(token)
        made = self.walk(value, schemas)
        self._path.pop()
        return made

    def _members(self, value: dict[str, Any], schemas: list[Schema]) -> Any:
        schemas = [each for each in schemas if _may_take(each, value)]
        if any(_merges(value, each[KEYS_MARK]) for each in schemas if KEYS_MARK in each):
            raise ValueError("has two entries that mean the same")
        _check_rivals(value, schemas)
        # A model that drops a member makes nothing of it.
        return {
            name: self._child(
                name,
                member,
                [
                    inner
                    for each in schemas
                    for inner in _for_member(each, name)
                    if DROP_MARK not in each or name in each["properties"]
                ],
            )
            for name, member in value.items()
        }

    def _items(self, value: list[Any], schemas: list[Schema]) -> Any:
        schemas = [each for each in schemas if each.get("type", "array") == "array"]
        return [
            self._child(index, item, [_for_item(each, index) for each in schemas])
            for index, item in enumerate(value)
        ]

    def walk(self, value: Any, schemas: list[Any]) -> Any:
        try:
            if isinstance(value, dict):
                return self._members(value, self._branches(schemas))
            if isinstance(value, list):
                return self._items(value, self._branches(schemas))
            if isinstance(value, Decimal) or (isinstance(value, float) and abs(value) >= 2**53):
                return _respelt(Decimal(str(value)), self._branches(schemas))
            if isinstance(value, int) and abs(value) >= 2**1023:
                kinds = [each.get("type") for each in self._branches(schemas)]
                if "number" in kinds and "integer" not in kinds:
                    return _respelt(Decimal(value), [{}])
        except ValueError as objection:
            if len(self.faults) < MOST_FAULTS:
                self.faults.append((pointer(self._path), str(objection)))
        return value
