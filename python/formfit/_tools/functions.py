"""Functions as tools: a schema from the signature and the docstring, and the call itself."""

import dataclasses
import inspect
import typing
from collections.abc import Callable
from functools import partial
from inspect import Parameter
from typing import Any

from .. import _core
from .._types.binding import Binder
from .._types.shapes import SHOWN_MARK


class Arguments(dict[str, Any]):
    """A call's arguments by name, each converted to its parameter's type."""

    __module__ = "formfit"

    def __init__(self, members: dict[str, Any], binder: Binder) -> None:
        super().__init__(members)
        self._origin = (binder, members)

    def are_checked_by(self, binder: object) -> bool:
        """Converting them again could change them again."""
        return self._origin[0] is binder and self._origin[1] == self

    def __reduce__(self) -> tuple[object, ...]:
        return dict, (dict(self),)


def editions_of(schema: dict[str, Any]) -> list[dict[str, Any]]:
    """A type's schema, and the one that the model is shown if that is another."""
    return [schema, schema[SHOWN_MARK]] if SHOWN_MARK in schema else [schema]


def is_function(given: object) -> bool:
    is_named = hasattr(given, "__name__") or isinstance(given, partial)
    return callable(given) and is_named and not isinstance(given, type)


def _innermost(function: Any) -> Any:
    return _innermost(function.func) if isinstance(function, partial) else function


def name_of(function: Any) -> str:
    name: str = getattr(function, "__name__", None) or _innermost(function).__name__
    if name == "<lambda>":
        raise TypeError('a lambda has no name; give it as {"name": ..., "function": ...}')
    return name


def _parameters_of(function: Any) -> list[Parameter]:
    """Those that the model fills. What a `partial` has bound is not the model's to change."""
    bound = function.keywords if isinstance(function, partial) else {}
    parameters = inspect.signature(function).parameters.values()
    for parameter in parameters:
        if parameter.kind in (Parameter.VAR_POSITIONAL, Parameter.VAR_KEYWORD):
            raise TypeError(
                f"{function!r} cannot be a tool, since {parameter} does not say what it takes; "
                "name its parameters, or use functools.wraps if a decorator hides them"
            )
    return [parameter for parameter in parameters if parameter.name not in bound]


def _hints_of(function: Any, parameters: list[Parameter]) -> dict[str, Any]:
    """Only these are resolved, since the others may name types that exist for checkers alone."""

    def holder() -> None: ...

    holder.__annotations__ = {
        each.name: each.annotation for each in parameters if each.annotation is not each.empty
    }
    names = getattr(inspect.unwrap(_innermost(function)), "__globals__", {})
    try:
        return typing.get_type_hints(holder, names, include_extras=True)
    except NameError as error:
        raise TypeError(f"the annotations of {function!r} cannot be read: {error}") from None


def _field(parameter: Parameter, hint: Any) -> tuple[Any, ...]:
    default = parameter.default
    if default is Parameter.empty:
        return parameter.name, hint
    if type(default).__hash__ is None:
        # A dataclass refuses a default that can change.
        return parameter.name, hint, dataclasses.field(default_factory=lambda: default)
    return parameter.name, hint, dataclasses.field(default=default)


class FunctionBinder(Binder):
    """Reads arguments as the fields of a dataclass, so they convert as those of any type do."""

    def __init__(self, function: Callable[..., object]) -> None:
        from docstring_parser import parse

        self._parameters = _parameters_of(function)
        hints = _hints_of(function, self._parameters)
        fields = [_field(each, hints.get(each.name, Any)) for each in self._parameters]
        super().__init__(
            dataclasses.make_dataclass("Arguments", fields, kw_only=True), self._arguments
        )

        docstring = parse(inspect.getdoc(_innermost(function)) or "")
        schema = _core.loads(self.schema)
        for edition in editions_of(schema):
            edition.pop("title", None)
            edition["additionalProperties"] = False
            if docstring.description:
                edition["description"] = docstring.description.strip()
            for each in docstring.params:
                declared = edition.get("properties", {}).get(each.arg_name)
                if each.description and isinstance(declared, dict):
                    declared.setdefault("description", each.description)
        self.schema = _core.dumps(schema)

    def _arguments(self, record: object, given: dict[str, Any]) -> Arguments:
        members = {
            each.name: value
            for each in self._parameters
            if (value := getattr(record, each.name)) is not each.default or each.name in given
        }
        return Arguments(members, self)

    def apply(self, function: Callable[..., object], arguments: dict[str, Any]) -> object:
        named = dict(arguments)
        positional = [
            named.pop(each.name, each.default)
            for each in self._parameters
            if each.kind is Parameter.POSITIONAL_ONLY
        ]
        return function(*positional, **named)
