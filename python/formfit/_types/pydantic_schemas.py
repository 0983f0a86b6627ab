"""The two schemas of a type that pydantic reads: the one to show, and the one to judge by."""

import re
from typing import Any

from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue
from pydantic_core import core_schema

from .. import _core
from .._errors import SchemaError
from .pydantic_core_schemas import core_fields_of, input_paths, reads_raw_input
from .records import default_keyword
from .scalar_types import DATETIME, DURATION, INTEGER_KEY, TIME
from .shapes import RAW_MARK, Schema, as_judged, as_shown

# Annotations of the judged schema, which pydantic_losses.py reads.
DROP_MARK = "x-formfit-drop-extra"
DECIMAL_MARK = "x-formfit-decimal"
KEYS_MARK = "x-formfit-keys"
PLACES_MARK = "x-formfit-places"  # For each field of a record, the paths that it is read from

_WORDS = re.compile(r"\\[wb]")
# Two spellings of such a key can mean the same.
LOOSE_KEYS = {"bool", "float", "decimal", "uuid", "date", "time", "datetime", "timedelta", "url"}


def _means_the_same(pattern: str | re.Pattern[str]) -> bool:
    """In a JSON Schema as in pydantic, which has flags, and whose words are not only ASCII."""
    if isinstance(pattern, re.Pattern):
        return pattern.flags == re.UNICODE and _means_the_same(pattern.pattern)
    try:
        _core.Schema({"pattern": pattern})
    except SchemaError:
        return False
    return not _WORDS.search(pattern)


class Shown(GenerateJsonSchema):
    """Pydantic's own schema, but for what that would refuse in a value that the type takes."""

    def own(self, schema: Schema) -> Any:
        return as_shown(schema)

    def generate_inner(self, schema: Any) -> JsonSchemaValue:
        usual = super().generate_inner(schema)
        if not reads_raw_input(schema):
            return usual
        if "ref" in schema:
            self.resolve_ref_schema(usual)[RAW_MARK] = True
            return usual
        return {**usual, RAW_MARK: True}

    def str_schema(self, schema: core_schema.StringSchema) -> JsonSchemaValue:
        usual = super().str_schema(schema)
        if "pattern" in schema and not _means_the_same(schema["pattern"]):
            # Pydantic still checks it.
            usual["description"] = f"Must match {usual.pop('pattern')}"
        return usual

    def default_schema(self, schema: core_schema.WithDefaultSchema) -> JsonSchemaValue:
        usual = super().default_schema(schema)
        if "default" in usual and not default_keyword(usual["default"]):
            del usual["default"]
        return usual

    def datetime_schema(self, schema: core_schema.DatetimeSchema) -> Any:
        if schema.get("tz_constraint", "naive") == "naive":
            return self.own(DATETIME)
        return super().datetime_schema(schema)

    def time_schema(self, schema: core_schema.TimeSchema) -> Any:
        return self.own(TIME)

    def timedelta_schema(self, schema: core_schema.TimedeltaSchema) -> Any:
        usual = super().timedelta_schema(schema)
        return self.own(DURATION) if "format" in usual else usual

    def dict_schema(self, schema: core_schema.DictSchema) -> JsonSchemaValue:
        usual = super().dict_schema(schema)
        if "keys_schema" in schema and schema["keys_schema"]["type"] == "int":
            usual["propertyNames"] = self.own(INTEGER_KEY)
        return usual


class Judged(Shown):
    """Lets through whatever the type reads for itself, and marks the objects that drop members."""

    config: Any = {}  # noqa: RUF012 - it is replaced, never changed

    def own(self, schema: Schema) -> Any:
        return as_judged(schema)

    def generate_inner(self, schema: Any) -> JsonSchemaValue:
        if reads_raw_input(schema):
            return super().generate_inner(core_schema.any_schema(ref=schema.get("ref")))
        outer, self.config = self.config, schema.get("config", self.config)
        try:
            return super().generate_inner(schema)
        finally:
            self.config = outer

    def str_schema(self, schema: core_schema.StringSchema) -> JsonSchemaValue:
        # Lengths and patterns are about what is left of it.
        if schema.get("strip_whitespace", self.config.get("str_strip_whitespace")):
            return {"type": "string"}
        return super().str_schema(schema)

    def decimal_schema(self, schema: core_schema.DecimalSchema) -> JsonSchemaValue:
        return {**super().decimal_schema(schema), DECIMAL_MARK: True}

    def dict_schema(self, schema: core_schema.DictSchema) -> JsonSchemaValue:
        usual = super().dict_schema(schema)
        kind = schema["keys_schema"]["type"] if "keys_schema" in schema else None
        return {**usual, KEYS_MARK: kind} if kind in LOOSE_KEYS else usual

    def tagged_union_schema(self, schema: core_schema.TaggedUnionSchema) -> JsonSchemaValue:
        # A branch that reads its raw input passes every value, so "oneOf" would fail the others.
        return {"anyOf": super().tagged_union_schema(schema)["oneOf"]}

    def model_fields_schema(self, schema: core_schema.ModelFieldsSchema) -> JsonSchemaValue:
        return self._record(schema, super().model_fields_schema(schema))

    def dataclass_args_schema(self, schema: core_schema.DataclassArgsSchema) -> JsonSchemaValue:
        return self._record(schema, super().dataclass_args_schema(schema))

    def typed_dict_schema(self, schema: core_schema.TypedDictSchema) -> JsonSchemaValue:
        return self._record(schema, super().typed_dict_schema(schema))

    def _record(self, schema: Any, usual: JsonSchemaValue) -> JsonSchemaValue:
        places = [input_paths(*each, self.config) for each in core_fields_of(schema).items()]
        for paths in places:
            self._declare(paths, usual)
        if any(len(paths) > 1 for paths in places):
            usual = {**usual, PLACES_MARK: places}
        extra = schema.get("extra_behavior") or self.config.get("extra_fields_behavior") or "ignore"
        if extra == "ignore":
            return {**usual, DROP_MARK: True}
        return {"additionalProperties": extra == "allow", **usual}

    def _declare(self, paths: list[list[Any]], record: JsonSchemaValue) -> None:
        """Declares every member that a field may be read from. Pydantic sees that one is there."""
        properties = record["properties"]
        shown = next((path[0] for path in paths if len(path) == 1 and path[0] in properties), None)
        for first, *rest in paths:
            properties.setdefault(first, {} if rest or shown is None else {**properties[shown]})
        if len(paths) > 1 and shown in record.get("required", ()):
            record["required"].remove(shown)
