"""Turns a type into its schema and its plan. What the standard library lacks goes to pydantic."""

import enum
import itertools
import types
import typing
from collections import abc
from collections.abc import Callable
from functools import reduce
from operator import or_
from typing import Annotated, Any, Literal

from .. import _core
from .hints import holds_typed_dict, is_alias, value_of_alias, without_marks
from .records import (
    REQUIRED,
    default_keyword,
    description_keyword,
    fields_of,
    hints_of,
    is_record,
    part_for,
)
from .scalar_types import INTEGER_KEY, SCALARS, reads_any_value
from .shapes import JUDGED, RAW_MARK, Part, Schema, Shape, as_judged

# What each collects its list in.
_ARRAYS = {list: None, abc.Sequence: None, tuple: tuple, set: set, frozenset: frozenset}


class ForeignType(Exception):
    """Names a hint that is left to pydantic."""


class _AliasRecurs(Exception):
    """Names an alias that was met within its own value."""


class Planner:
    """One walk over a type.

    Attributes:
        schema: Both of the type's schemas, as shapes.py describes.
        parts, root: The plan, and where it starts.
    """

    def __init__(self, hint: Any) -> None:
        self.parts: list[Part] = []
        self._branches: list[Schema] = []
        self._definitions: Schema = {}
        self._references: list[tuple[Any, Shape]] = []  # Not every hint can be hashed.
        self._reused: list[Any] = []
        self._open_aliases: list[Any] = []
        self._by_parts = False  # Pydantic gets each foreign part alone, not the hint that holds it.
        schema, self.root = self._any_shape(hint)
        if self._references and list(schema) == ["$ref"]:
            outermost, shape = self._references[0]
            if shape.part == self.root and outermost not in self._reused:
                schema = self._definitions.pop(schema["$ref"].rpartition("/")[2])
        self.schema = self._whole(schema)

    def branch_schemas(self) -> list[_core.Schema[Any]]:
        """The one that holds the branches of every union, if there are any."""
        whole = self._whole({"prefixItems": self._branches})
        return [_core.Schema(as_judged(whole), formats="assert")] if self._branches else []

    def _whole(self, schema: Schema) -> Schema:
        return {**schema, "$defs": self._definitions} if self._definitions else schema

    def _new(self, schema: Schema, part: Part) -> Shape:
        self.parts.append(part)
        return Shape(schema, len(self.parts) - 1)

    def _any_shape(self, hint: Any) -> Shape:
        """Pydantic takes no `typing.TypedDict` before Python 3.12, so it gets only the rest."""
        outer = self._by_parts, self._open_aliases
        self._by_parts, self._open_aliases = holds_typed_dict(hint), []
        try:
            return self._shape(hint)
        except ForeignType:
            return self._foreign(hint)
        finally:
            self._by_parts, self._open_aliases = outer

    def _shape(self, hint: Any) -> Shape:
        origin, arguments = typing.get_origin(hint) or hint, typing.get_args(hint)
        if origin is Annotated and all(isinstance(note, str) for note in arguments[1:]):
            schema, part = self._shape(arguments[0])
            return Shape({**schema, "description": " ".join(arguments[1:])}, part)
        if isinstance(hint, typing.NewType):
            return self._shape(hint.__supertype__)
        if is_alias(origin):
            return self._alias(hint)
        if origin is Literal:
            return self._choices(arguments)
        if origin in (typing.Union, types.UnionType):
            return self._union(arguments)
        if hint is Any or hint is object:
            return self._new({}, Part("plain"))
        if origin is tuple and hasattr(hint, "__args__") and ... not in arguments:
            return self._tuple(arguments)
        if isinstance(origin, type) and origin in _ARRAYS:
            return self._array(_ARRAYS[origin], arguments[0] if arguments else Any)
        if origin in (dict, abc.Mapping):
            return self._mapping(*(arguments or (str, Any)))
        if isinstance(origin, type) and is_record(origin):
            return self._reference(hint, self._record)
        return self._class(type(None) if hint is None else hint)

    def _class(self, hint: Any) -> Shape:
        if isinstance(hint, type):
            if hint in SCALARS:
                return self._new(*SCALARS[hint])
            if issubclass(hint, enum.Enum) and not issubclass(hint, enum.Flag):
                return self._enum(hint)
        if self._by_parts:
            return self._foreign(hint)
        raise ForeignType(hint)

    def _enum(self, hint: type[enum.Enum]) -> Shape:
        shape = self._choices(hint)
        if reads_any_value(hint):
            return self._new({**shape.schema, RAW_MARK: True, JUDGED: {}}, Part("call", hint))
        return shape

    def _choices(self, members: abc.Iterable[Any]) -> Shape:
        pairs = [(each.value if isinstance(each, enum.Enum) else each, each) for each in members]
        if not all(isinstance(value, str | int | float | None) for value, _ in pairs):
            raise ForeignType(members)
        schema: Schema = {"enum": [value for value, _ in pairs]}
        for kind, name in ((str, "string"), (int, "integer")):
            if all(type(value) is kind for value, _ in pairs):
                schema = {"type": name, **schema}
        table = {
            _core.dumps(value).encode() if isinstance(value, bool) else value: member
            for value, member in pairs
        }
        return self._new(schema, Part("choice", table))

    def _array(self, collect: type | None, item_hint: Any) -> Shape:
        is_set = collect in (set, frozenset)
        if is_set and item_hint is Any:
            raise ForeignType(collect)
        items = self._shape(item_hint)
        schema = {"type": "array", "items": items.schema}
        unique = {"uniqueItems": True} if is_set else {}
        return self._new({**schema, **unique}, Part("list", collect, (items.part,)))

    def _tuple(self, hints: tuple[Any, ...]) -> Shape:
        shapes, count = list(map(self._shape, hints)), len(hints)
        items = {"prefixItems": [shape.schema for shape in shapes]} if shapes else {}
        return self._new(
            {"type": "array", **items, "minItems": count, "maxItems": count},
            Part("tuple", None, tuple(shape.part for shape in shapes)),
        )

    def _mapping(self, key_hint: Any, value_hint: Any) -> Shape:
        keys = (
            self._new(INTEGER_KEY, Part("call", int)) if key_hint is int else self._shape(key_hint)
        )
        if keys.schema.get("type") != "string" and key_hint is not Any:
            raise ForeignType(dict[key_hint, value_hint])
        values = self._shape(value_hint)
        names = {"propertyNames": keys.schema} if len(keys.schema) > 1 else {}
        return self._new(
            {"type": "object", "additionalProperties": values.schema, **names},
            Part("dict", None, (keys.part, values.part)),
        )

    def _union(self, hints: tuple[Any, ...]) -> Shape:
        if self._by_parts:
            # A model ignores unknown members, so the first that fits may not be the one meant.
            models = tuple(hint for hint in hints if hasattr(hint, "model_validate"))
            others = [hint for hint in hints if hint not in models]
            others.sort(key=holds_typed_dict, reverse=True)
            hints = (*others, *([Annotated[reduce(or_, models), None]] if models else []))
        shapes = [self._shape(hint) for hint in hints]

        def is_tried_last(shape: Shape) -> bool:
            """A float would round what an int or a Decimal keeps, and an enum may take anything."""
            return self.parts[shape.part].recipe in ("float", "call")

        tried = sorted(shapes, key=is_tried_last)
        part = Part("union", len(self._branches), tuple(shape.part for shape in tried))
        self._branches += (shape.schema for shape in tried)
        return self._new({"anyOf": [shape.schema for shape in shapes]}, part)

    def _alias(self, hint: Any) -> Shape:
        """An alias is its value, and has a definition of its own only if it refers to itself."""
        if known := self._known(hint):
            return known
        if hint in self._open_aliases:
            raise _AliasRecurs(hint)
        self._open_aliases.append(hint)
        try:
            return self._shape(value_of_alias(hint))
        except _AliasRecurs as recurring:
            if recurring.args != (hint,):
                raise
        finally:
            self._open_aliases.pop()
        return self._reference(hint, lambda _: self._any_shape(value_of_alias(hint)))

    def _known(self, hint: Any) -> Shape | None:
        for each, shape in self._references:
            if each == hint:
                self._reused.append(hint)
                return shape
        return None

    def _reference(self, hint: Any, define: Callable[[Any], Shape]) -> Shape:
        if known := self._known(hint):
            return known
        name = hint.__name__
        while name in self._definitions:
            name += "_"
        # The definition may refer to itself, so its name and its place in the plan come first.
        self._definitions[name] = None
        shape = self._new({"$ref": f"#/$defs/{name}"}, Part("plain"))
        self._references.append((hint, shape))
        self._definitions[name], part = define(hint)
        self.parts[shape.part] = self.parts[part]
        return shape

    def _record(self, hint: Any) -> Shape:
        record = typing.get_origin(hint) or hint
        hints = hints_of(hint, [each for each, _ in self._references])
        fields = fields_of(record, hints)
        shapes = {name: self._any_shape(without_marks(hints.get(name, Any))) for name in fields}
        schema = {
            "title": record.__name__,
            **description_keyword(record),
            "type": "object",
            "properties": {
                name: {**shapes[name].schema, **default_keyword(default)}
                for name, default in fields.items()
            },
            "required": [name for name, default in fields.items() if default is REQUIRED],
            "additionalProperties": False,
        }
        parts = tuple(shape.part for shape in shapes.values())
        return self._new(schema, part_for(record, list(fields))._replace(parts=parts))

    def _foreign(self, hint: Any) -> Shape:
        try:
            from .pydantic_reader import Reader
        except ImportError as error:
            message = f"a schema for {hint!r} needs pydantic 2.11: pip install pydantic"
            raise TypeError(message) from error
        reader = Reader(hint)
        for suffix in map("_".__mul__, itertools.count()):
            schema, definitions = reader.describe(suffix)
            if all(self._definitions.get(name, each) == each for name, each in definitions.items()):
                break
        self._definitions.update(definitions)
        return self._new(schema, reader.part())
