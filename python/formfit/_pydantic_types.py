"""Pydantic models, and whatever else only pydantic can describe."""

import json
import math
import re
from decimal import Decimal
from typing import Any

from pydantic import TypeAdapter, ValidationError
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue
from pydantic_core import ErrorDetails, core_schema

from . import _core
from ._binding import DATETIME_SCHEMA, INTEGER_KEY_SCHEMA, TIME_SCHEMA, Fault
from ._conversion import exact_decimal, pointer

_LONG_NUMBER = re.compile(r"[\[:,\s]-?(?:[\d.]{16}|[\d.]+[eE])")
# The format "duration" has no sign and no fractions, which pydantic itself writes.
_DURATION = r"^-?P(\d+Y)?(\d+M)?(\d+W)?(\d+D)?(T(\d+H)?(\d+M)?(\d+(\.\d{1,6})?S)?)?$"
_PREAMBLE = re.compile("^(Value error|Assertion failed), ")


class _Generator(GenerateJsonSchema):
    def datetime_schema(self, schema: core_schema.DatetimeSchema) -> JsonSchemaValue:
        if schema.get("tz_constraint", "naive") == "naive":
            return dict(DATETIME_SCHEMA)
        return super().datetime_schema(schema)

    def time_schema(self, schema: core_schema.TimeSchema) -> JsonSchemaValue:
        return dict(TIME_SCHEMA)

    def timedelta_schema(self, schema: core_schema.TimedeltaSchema) -> JsonSchemaValue:
        usual = super().timedelta_schema(schema)
        return {"type": "string", "pattern": _DURATION} if "format" in usual else usual

    def dict_schema(self, schema: core_schema.DictSchema) -> JsonSchemaValue:
        usual = super().dict_schema(schema)
        # Otherwise "1" and "01" would become one key, and a value would be lost.
        if "keys_schema" in schema and schema["keys_schema"]["type"] == "int":
            usual["propertyNames"] = dict(INTEGER_KEY_SCHEMA)
        return usual


def _with_decimals(text: str) -> list[object]:
    """The value alone in a list, if it has numbers that pydantic's own reader would round."""
    rounded = False

    def read(spelling: str) -> float | Decimal:
        nonlocal rounded
        exact, nearest = exact_decimal(spelling), float(spelling)
        if math.isinf(nearest) or (exact and not nearest):
            raise ValueError(f"the number {exact:.6g} is beyond the range of a 64-bit float")
        if abs(nearest) < 2**53 and Decimal(repr(nearest)) == exact:
            return nearest
        rounded = True
        return exact

    value = json.loads(text, parse_float=read) if _LONG_NUMBER.search(" " + text) else None
    return [value] if rounded else []


def _fault(error: ErrorDetails, value: Any) -> Fault:
    """Pydantic's locations also name union branches and validators, which the JSON does not."""
    path = []
    for position, token in enumerate(error["loc"], 1):
        in_array = isinstance(value, list) and isinstance(token, int) and token < len(value)
        if in_array or (isinstance(value, dict) and token in value):
            value = value[token]
            path.append(token)
        elif error["type"] == "missing" and position == len(error["loc"]):
            path.append(token)
    return pointer(path), _PREAMBLE.sub("", error["msg"])


class PydanticBinder:
    def __init__(self, hint: Any) -> None:
        self.type = hint
        self._adapter: TypeAdapter[Any] = (
            hint if isinstance(hint, TypeAdapter) else TypeAdapter(hint)
        )
        self.schema = _core.dumps(self.describe(""))

    def describe(self, suffix: str) -> dict[str, Any]:
        """The schema, with `suffix` after the name of each definition."""
        template = "#/$defs/{model}" + suffix
        schema = self._adapter.json_schema(ref_template=template, schema_generator=_Generator)
        if "$defs" in schema:
            schema["$defs"] = {name + suffix: each for name, each in schema["$defs"].items()}
        return schema

    def bind(self, text: str, context: object) -> tuple[object, list[Fault]]:
        try:
            exact = _with_decimals(text)
        except ValueError as error:
            return None, [("", str(error))]
        try:
            if exact:
                # Strict mode refuses a date in a str, though not in JSON. The schema checked types.
                return self._adapter.validate_python(exact[0], strict=False, context=context), []
            return self._adapter.validate_json(text, context=context), []
        except ValidationError as refusal:
            value = _core.loads(text)
            errors = refusal.errors(include_url=False, include_input=False)
            return None, list(dict.fromkeys(_fault(error, value) for error in errors))
