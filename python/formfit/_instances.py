"""Instances back to JSON."""

import dataclasses
import datetime
import enum
from typing import Any
from uuid import UUID


def as_json(value: Any) -> Any:
    """An instance of any type that a schema can be made from, as plain objects."""
    if dataclasses.is_dataclass(value):
        fields = dataclasses.fields(value)
        return {each.name: as_json(getattr(value, each.name)) for each in fields if each.init}
    if hasattr(value, "model_dump"):
        return value.model_dump(mode="json", by_alias=True, round_trip=True)
    if isinstance(value, dict):
        keys = (as_json(key) for key in value)
        return {
            str(key) if type(key) is int else key: as_json(member)
            for key, member in zip(keys, value.values(), strict=True)
        }
    if isinstance(value, list | tuple | set | frozenset):
        return [as_json(item) for item in value]
    if isinstance(value, enum.Enum):
        return value.value
    if isinstance(value, datetime.date | datetime.time):
        return value.isoformat()
    return str(value) if isinstance(value, UUID) else value
