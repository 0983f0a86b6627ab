"""A value that is still streaming, read by attribute."""

import dataclasses
import typing
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from operator import is_
from typing import Any, NamedTuple

from .._types.instances import input_name


class _Field(NamedTuple):
    key: str  # In the JSON
    hint: Any


@lru_cache(maxsize=1024)
def _fields_of_class(kind: type) -> dict[str, _Field]:
    if declared := getattr(kind, "__pydantic_fields__", None):
        return {
            name: _Field(input_name(kind, name), field.annotation)
            for name, field in declared.items()
        }
    if not dataclasses.is_dataclass(kind) and not hasattr(kind, "__total__"):
        return {}
    hints = dict(getattr(kind, "__annotations__", {}))
    with suppress(NameError):
        hints = typing.get_type_hints(kind)
    return {name: _Field(name, hint) for name, hint in hints.items()}


def _classes_in(hint: Any, seen: set[int]) -> Iterator[type]:
    """The classes that a hint names, through unions, containers and aliases."""
    if id(hint) in seen:
        return
    seen.add(id(hint))
    origin = typing.get_origin(hint) or hint
    if isinstance(origin, type):
        yield origin
    if getattr(origin, "__pydantic_root_model__", False):
        yield from _classes_in(origin.__pydantic_fields__["root"].annotation, seen)
    elif not (isinstance(origin, type) and _fields_of_class(origin)):
        inner = [getattr(origin, name, None) for name in ("__value__", "_type")]
        for each in [*typing.get_args(hint), *filter(None, inner)]:
            yield from _classes_in(each, seen)


class Layout:
    """The attributes that an object may have at one place in a type."""

    def __init__(self, *hints: Any) -> None:
        self.fields: dict[str, list[_Field]] = {}
        self._inner: dict[str, Layout] = {}
        self._latest_list: tuple[list[Any], list[Any]] = ([], [])
        seen: set[int] = set()
        for hint in hints:
            for kind in _classes_in(hint, seen):
                for name, field in _fields_of_class(kind).items():
                    self.fields.setdefault(name, []).append(field)

    def inside(self, key: str) -> "Layout":
        if key not in self._inner:
            hints = [f.hint for each in self.fields.values() for f in each if f.key == key]
            if not hints:
                # A dict's values have the classes that its own hint names.
                return self
            self._inner[key] = Layout(*hints)
        return self._inner[key]

    def items_of(self, items: list[Any]) -> list[Any]:
        """A list that grows has the very same finished items as before, so their views are kept."""
        before, views = self._latest_list
        kept = max(min(len(before), len(items)) - 1, 0)
        views = views[:kept] if all(map(is_, items, before[:kept])) else []
        views += [by_attribute(item, self) for item in items[len(views) :]]
        self._latest_list = (items, views)
        return views.copy()


def by_attribute(value: Any, layout: Layout) -> Any:
    if isinstance(value, dict):
        return Partial(value, layout)
    return layout.items_of(value) if isinstance(value, list) else value


class Partial:
    """An object as far as the model has written it. Nothing in it has been checked or converted.

    A field that has not begun is None. It can be indexed, and `model_dump()` gives a dict.
    It is no subclass of dict, whose methods would hide fields such as `items`.
    """

    __module__ = "formfit"
    __slots__ = ("_layout", "_members")

    def __init__(self, members: dict[str, Any], layout: Layout) -> None:
        self._members = members
        self._layout = layout

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__") or name in self.__slots__:
            raise AttributeError(name)
        fields = self._layout.fields
        for key in [field.key for field in fields[name]] if name in fields else [name]:
            if key in self._members:
                return self[key]
        if name not in fields and name in ("get", "keys"):
            return getattr({key: self[key] for key in self._members}, name)
        if name in fields or not (fields or name.startswith("_")):
            return None
        raise AttributeError(f"the type has no field {name!r}")

    def __getitem__(self, key: str) -> Any:
        return by_attribute(self._members[key], self._layout.inside(key))

    def __iter__(self) -> Iterator[str]:
        return iter(self._members)

    def __len__(self) -> int:
        return len(self._members)

    def __eq__(self, other: object) -> bool:
        return self._members == (other._members if isinstance(other, Partial) else other)

    __hash__ = None  # type: ignore[assignment]

    def __repr__(self) -> str:
        return f"Partial({self._members!r})"

    def model_dump(self) -> dict[str, Any]:
        """The members as plain objects, under their JSON names."""
        return self._members
