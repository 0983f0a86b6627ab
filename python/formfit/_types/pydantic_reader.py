"""Has pydantic build a type's instances from JSON text, and words its objections."""

import dataclasses
import inspect
import re
from collections.abc import Callable, Iterator
from functools import partial
from itertools import combinations
from typing import Any

from pydantic import BaseModel, TypeAdapter, ValidationError
from pydantic_core import ErrorDetails, SchemaValidator

from .. import _core
from .._conversion import error_at, pointer
from .._errors import Undecided
from .binding import Fault
from .instances import input_name
from .pydantic_core_schemas import CoreSchema, has_only_paths, parts_of
from .pydantic_losses import MOST_FAULTS, Respelling
from .pydantic_schemas import LOOSE_KEYS, PLACES_MARK, Judged, Shown
from .shapes import JUDGED, Part, Schema, without

_PREAMBLE = re.compile("^(Value error|Assertion failed), ")
# Pydantic gives all of its errors or none, at about a kilobyte each.
_MOST_TO_READ = 10_000

Path = tuple[str | int, ...]


def _fault(location: Path, error: ErrorDetails, value: Any) -> Fault:
    """Pydantic's locations also name union branches and validators, which the JSON does not."""
    path = []
    for position, token in enumerate(location, 1):
        in_array = isinstance(value, list) and isinstance(token, int) and token < len(value)
        if in_array or (isinstance(value, dict) and token in value):
            value = value[token]
            path.append(token)
        elif error["type"] == "missing" and position == len(location):
            path.append(token)
    return pointer(path), _PREAMBLE.sub("", error["msg"])


def _too_deep() -> Exception:
    message = "the value is nested more deeply than pydantic can follow"
    return error_at(Undecided, "undecided", None, message)


def _faults(refusal: ValidationError, text: str | bytes, above: Path = ()) -> list[Fault]:
    if refusal.error_count() > _MOST_TO_READ:
        return [
            (pointer(above), f"has {refusal.error_count():,} faults, which are too many to list")
        ]
    errors = refusal.errors(include_url=False, include_input=False)
    for error in errors:
        kind = error["type"]
        if kind == "recursion_loop" or (kind == "json_invalid" and "recursion" in error["msg"]):
            raise _too_deep() from None
    value = _core.loads(text)
    return list(
        dict.fromkeys(_fault(above + error["loc"], error, value) for error in errors[:MOST_FAULTS])
    )


def _drained(value: Any, path: list[str | int]) -> Any:
    """Pydantic checks an Iterable only as it is read, so this reads each one now.

    After a refusal, `path` leads to the Iterable.
    """

    def child(token: str | int, member: Any) -> Any:
        path.append(token)
        made = _drained(member, path)
        path.pop()
        return made

    if type(value).__name__ == "ValidatorIterator":
        return iter(_drained(list(value), path))
    if isinstance(value, BaseModel) or dataclasses.is_dataclass(type(value)):
        fields: Any = (
            vars(value)
            if isinstance(value, BaseModel)
            else [each.name for each in dataclasses.fields(value)]
        )
        for name in list(fields):
            member = getattr(value, name, None)
            if (made := child(input_name(type(value), name), member)) is not member:
                object.__setattr__(value, name, made)
    elif isinstance(value, dict | list):
        for token, member in list(value.items() if isinstance(value, dict) else enumerate(value)):
            value[token] = child(token, member)
    elif isinstance(value, tuple):
        return tuple.__new__(type(value), [child(*each) for each in enumerate(value)])
    return value


def _is_function(part: CoreSchema) -> bool:
    """A named tuple may be a call too, of its class."""
    return part["type"] == "call" and not isinstance(part["function"], type)


def _runs_user_code(part: CoreSchema) -> bool:
    return (
        any(part.get(hook) for hook in ("function", "custom_init", "post_init", "missing"))
        or callable(part.get("discriminator"))
        or part.get("default_factory", list) not in (list, dict, set)
    )


def _rival_names(schema: object) -> Iterator[tuple[str, str]]:
    """Each two keys that one field may be read from, in any record of a judged schema."""
    if isinstance(schema, dict):
        for paths in schema.get(PLACES_MARK, ()):
            yield from combinations([path[0] for path in paths], 2)
        schema = list(schema.values())
    for member in schema if isinstance(schema, list) else ():
        yield from _rival_names(member)


def _arguments_reader(core: CoreSchema) -> Callable[..., Any]:
    """For a function: its arguments by name are the value, and it is never called."""
    call = core["schema"] if core["type"] == "definitions" else core
    if not _is_function(call):
        raise TypeError("a function cannot be the type of a field")
    arguments = call["arguments_schema"]
    validator = SchemaValidator(arguments if call is core else {**core, "schema": arguments})
    signature = inspect.signature(call["function"])

    def read(text: str | bytes, **options: Any) -> Any:
        positional, named = validator.validate_json(text, **options)
        return signature.bind(*positional, **named).arguments

    return read


class Reader:
    def __init__(self, hint: Any) -> None:
        self._adapter: TypeAdapter[Any] = (
            hint if isinstance(hint, TypeAdapter) else TypeAdapter(hint)
        )
        self._judged = self._generate(Judged, "")
        core: Any = self._adapter.core_schema
        parts = list(parts_of(core))
        self._kinds = {part["type"] for part in parts}
        self._runs_user_code = any(map(_runs_user_code, parts))
        self._has_loose_keys = any(
            part["keys_schema"]["type"] in LOOSE_KEYS for part in parts if "keys_schema" in part
        )
        self._read: Callable[..., Any] = self._adapter.validator.validate_json
        if any(map(_is_function, parts)):
            self._read = _arguments_reader(core)
        if any(map(has_only_paths, parts)):
            self._read = partial(self._read, by_name=True)

    def _generate(self, generator: type[Shown], suffix: str) -> Schema:
        template = "#/$defs/{model}" + suffix
        return self._adapter.json_schema(ref_template=template, schema_generator=generator)

    def describe(self, suffix: str) -> tuple[Schema, Schema]:
        """The schema and its definitions, with `suffix` after the name of each."""
        shown = self._generate(Shown, suffix)
        judged = without(self._generate(Judged, suffix) if suffix else self._judged, PLACES_MARK)
        to_show, to_judge = shown.pop("$defs", {}), judged.pop("$defs", {})
        return {**shown, JUDGED: judged}, {
            name + suffix: {**to_show.get(name, {}), JUDGED: to_judge.get(name, {})}
            for name in {**to_show, **to_judge}
        }

    def part(self) -> Part:
        is_direct = not self._has_loose_keys and "generator" not in self._kinds
        read = self._read if is_direct else None
        data = (read, self, "decimal" in self._kinds, self._runs_user_code)
        rivals = dict.fromkeys(_rival_names(self._judged))
        return Part("pydantic", data, fields=tuple((name,) for pair in rivals for name in pair))

    def faults(self, error: ValueError, text: str | bytes) -> list[Fault]:
        if not isinstance(error, ValidationError):
            raise error
        return _faults(error, text)

    def build(self, text: str | bytes, context: object) -> tuple[object, list[Fault]]:
        path: list[str | int] = []
        try:
            respelling = Respelling(self._judged)
            value = respelling.walk(_core.loads(text), [self._judged])
            if respelling.faults:
                return None, respelling.faults
            instance = self._read(_core.dumps(value), context=context)
            return _drained(instance, path) if "generator" in self._kinds else instance, []
        except ValidationError as refusal:
            return None, _faults(refusal, text, tuple(path))
        except RecursionError:
            raise _too_deep() from None
