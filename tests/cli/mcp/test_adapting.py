"""--for: adapted schemas on the way out, and restored arguments on the way in."""

import json

import pytest
from mcp_wire import STOCK, call, refusal, tool
from targets import TARGETS

LABEL = tool(
    "label",
    {
        "labels": {"type": "object", "additionalProperties": {"type": "integer"}},
        "limit": {"type": "integer", "maximum": 9},
        "owner": {"type": ["string", "null"]},
    },
    required=["labels"],
)


@pytest.fixture
def encode(formfit, write):
    def run(definition, target, value):
        schema = write("schema.json", definition["inputSchema"])
        return formfit("encode", schema, "--for", target, stdin=json.dumps(value)).record

    return run


@pytest.mark.parametrize("target", TARGETS)
@pytest.mark.parametrize("options", [(), ("--no-repair",)])
def test_arguments_in_the_listed_shape_reach_the_server_in_its_own(start, encode, target, options):
    guard = start("--for", target, *options)
    guard.lists(LABEL)
    for value in ({"labels": {"a": 1}}, {"labels": {}, "limit": 2, "owner": None}):
        assert guard.forwards(call(1, encode(LABEL, target, value), "label")) == value
    assert guard.log == ""


def test_only_the_input_schema_is_changed(start):
    guard = start("--for", "openai")
    (listed,) = guard.lists({**STOCK, "description": "Counts."})
    assert listed["inputSchema"]["required"] == ["bin", "filter"]
    assert listed == {**STOCK, "description": "Counts.", "inputSchema": listed["inputSchema"]}


def test_the_whole_original_schema_is_enforced(start, encode):
    guard = start("--for", "anthropic")
    guard.lists(LABEL)
    arguments = encode(LABEL, "anthropic", {"labels": {}}) | {"limit": 10}
    assert "/limit: input argument must be at most 9" in refusal(
        guard.stops(call(1, arguments, "label"))
    )


@pytest.mark.parametrize("options", [(), ("--no-repair",)])
def test_a_null_that_stands_for_absence_may_be_left_out(start, options):
    guard = start("--for", "openai", *options)
    guard.lists(STOCK, tool("put", {"value": {}, "limit": {"type": "integer"}}))
    guard.passes(call(1, {"bin": 1}))
    assert guard.forwards(call(2, {"value": "[1]"}, "put")) == {"value": [1]}
    assert guard.log == ""


def test_a_slip_in_the_listed_shape_is_not_passed_off_as_the_servers_own(start):
    guard = start("--for", "openai", "--no-repair")
    guard.lists(tool("put", {"value": {}}))
    for text in ("[1", "bare words"):
        assert "/value" in refusal(guard.stops(call(1, {"value": text}, "put")))


def test_googles_types_are_listed_as_mcp_spells_them(start):
    properties = {"type": {"type": "array", "items": {"enum": ["STRING"]}}}
    (listed,) = start("--for", "google").lists(tool("t", properties))
    assert listed["inputSchema"]["type"] == "object"
    items = {"type": "string", "enum": ["STRING"]}
    assert listed["inputSchema"]["properties"]["type"]["items"].items() >= items.items()


@pytest.mark.parametrize("target", ["google", "google-json", "anthropic", "llamacpp"])
def test_a_null_that_adapting_did_not_introduce_is_not_dropped(start, target):
    guard = start("--for", target)
    guard.lists(STOCK)
    assert "/filter" in refusal(guard.stops(call(1, {"bin": 3, "filter": None})))


@pytest.mark.parametrize("options", [(), ("--no-repair",)])
def test_a_required_null_is_not_invented(start, options):
    guard = start("--for", "openai", *options)
    properties = {"filter": {"type": ["string", "null"]}, "limit": {"type": "integer"}}
    guard.lists(tool("delete", properties, required=["filter"]))
    assert "filter" in refusal(guard.stops(call(1, {"limit": 1}, "delete")))


@pytest.mark.parametrize("target", ["google", "openai"])
def test_an_unusable_schema_does_not_spoil_the_list(start, formfit, write, target):
    guard = start("--for", target)
    (listed,) = guard.lists(tool("broken", {"a": {"$ref": "#/gone"}, "n": {"type": "integer"}}))
    assert formfit("check", write("listed.json", listed["inputSchema"]), "--for", target).code == 0
    assert guard.forwards(call(1, {"a": "[1]", "n": 2}, "broken")) == {"a": [1], "n": 2}


def test_warn_cannot_adapt(formfit):
    run = formfit("mcp", "--warn", "--for", "google", "--", "true")
    assert run.code == 2
    assert "--warn" in run.err


@pytest.mark.parametrize("target", TARGETS)
def test_the_tools_of_public_servers_all_adapt(start, shared, target):
    lines = (shared / "data/real-schemas/mcp-tools.jsonl").read_text().splitlines()
    tools = [json.loads(line) | {"name": f"t{number}"} for number, line in enumerate(lines)]
    guard = start("--for", target)
    schemas = [listed["inputSchema"] for listed in guard.lists(*tools)]
    assert all(schema["type"] == "object" and "$schema" not in schema for schema in schemas)
    assert guard.log == ""


@pytest.mark.parametrize(("options", "passes"), [((), True), (("--formats", "assert"), False)])
def test_adapting_does_not_change_which_formats_are_asserted(start, options, passes):
    guard = start("--for", "openai", *options)
    guard.lists(tool("t", {"day": {"type": "string", "format": "date"}, "n": {"type": "integer"}}))
    message = call(1, {"day": "soon", "n": None}, "t")
    if passes:
        assert guard.forwards(message) == {"day": "soon"}
    else:
        assert "/day" in refusal(guard.stops(message))
