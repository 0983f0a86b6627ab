"""What a type is turned into: a schema, and a part of the plan that builds its instances.

A type has two schemas. The shown one says what a model should write. The judged one says what the
type takes, which is more where it reads its input itself. Both are kept in one dict, in which a
subschema that differs has its judged form under the key `JUDGED`.
"""

from typing import Any, NamedTuple

JUDGED: Any = object()

# In the shown schema, it tells adapting which values to restore unfitted.
RAW_MARK = "x-formfit-raw"
# The compiled schema carries the shown one under this keyword, if the two differ.
SHOWN_MARK = "x-formfit-shown"

Schema = dict[str, Any]


class Part(NamedTuple):
    """native/types/plan.h lists the recipes, and what `data` each takes."""

    recipe: str
    data: object = None
    parts: tuple[int, ...] = ()  # Positions in the plan
    fields: tuple[tuple[object, ...], ...] = ()


class Shape(NamedTuple):
    schema: Schema
    part: int  # Its position in the plan


def without(schema: Any, *keys: object) -> Any:
    if isinstance(schema, dict):
        return {key: without(each, *keys) for key, each in schema.items() if key not in keys}
    return [without(each, *keys) for each in schema] if isinstance(schema, list) else schema


def as_shown(schema: Any) -> Any:
    return without(schema, JUDGED)


def as_judged(schema: Any) -> Any:
    if not isinstance(schema, dict):
        return list(map(as_judged, schema)) if isinstance(schema, list) else schema
    if JUDGED in schema:
        # A field's default and the root's definitions are added to a finished subschema.
        added = {key: schema[key] for key in ("default", "$defs") if key in schema}
        schema = {**schema[JUDGED], **added}
    return {key: as_judged(each) for key, each in schema.items()}
