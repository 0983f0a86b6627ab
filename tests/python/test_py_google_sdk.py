"""What is adapted for `google` loads in Google's own SDK."""

import json

import formfit
import pytest
from google.genai import types


@pytest.mark.parametrize(
    "path",
    [
        "cases/adapt.jsonl",
        "data/real-schemas/mcp-tools.jsonl",
        "data/real-schemas/tool-calls.jsonl",
        "data/real-schemas/general.jsonl",
    ],
)
@pytest.mark.filterwarnings("error")
def test_adapted_schemas_load(shared, path):
    records = [json.loads(line) for line in (shared / path).read_bytes().splitlines()]
    loaded = 0
    for record in records:
        try:
            schema = formfit.Schema(record.get("schema", record.get("inputSchema")))
        except formfit.Error:
            continue
        types.Schema.model_validate(schema.adapt("google").schema)
        loaded += 1
    assert loaded >= 0.98 * len(records)
