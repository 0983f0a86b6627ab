"""Adapted schemas and tool lists."""

import json
import pickle
from dataclasses import dataclass

import formfit
import pydantic
import pytest

SEARCH = {
    "type": "object",
    "properties": {"query": {"type": "string"}, "limit": {"type": "integer", "maximum": 50}},
    "required": ["query"],
    "additionalProperties": False,
}
TOOLS = [{"name": "docs.search", "description": "Search.", "inputSchema": SEARCH}]


def test_a_reply_is_restored_from_text_or_objects():
    adapted = pickle.loads(pickle.dumps(formfit.Schema(SEARCH).adapt("openai")))
    assert adapted.schema["required"] == ["query", "limit"]
    assert adapted.reshapes
    assert adapted.notes
    reply = adapted.encode({"query": "a"})
    assert reply == {"query": "a", "limit": None}
    assert adapted.restore(reply).value == {"query": "a"}
    assert adapted.restore(f"Here: {json.dumps(reply)}").value == {"query": "a"}
    with pytest.raises(formfit.ValidationError, match="at most 50"):
        adapted.restore({"query": "a", "limit": 51})
    with pytest.raises(formfit.ValidationError):
        adapted.encode({"limit": 1})


def test_an_unknown_target_lists_the_known_ones():
    with pytest.raises(ValueError, match="'anthropic'"):
        formfit.Schema(SEARCH).adapt("claude")


class SdkTool(pydantic.BaseModel):
    name: str
    title: str | None = None
    input_schema: dict = pydantic.Field(alias="inputSchema")


@pytest.mark.parametrize(
    "tools",
    [
        TOOLS,
        {"tools": TOOLS},
        json.dumps(TOOLS),
        [SdkTool(**TOOLS[0])],
        [{"type": "function", "function": {"name": "docs.search", "parameters": SEARCH}}],
    ],
)
def test_a_call_is_restored_by_the_name_that_the_model_sees(tools):
    adapted = pickle.loads(pickle.dumps(formfit.Tools(tools).adapt("openai")))
    name = adapted.definitions[0]["function"]["name"]
    assert "." not in name
    assert adapted.original_name(name) == "docs.search"
    assert adapted.restore(name, '{"query": "a", "limit": null}').value == {"query": "a"}


def test_a_call_of_no_tool_has_feedback():
    adapted = formfit.Tools(TOOLS).adapt("google")
    assert adapted.original_name("fetch") is None
    with pytest.raises(formfit.ValidationError) as caught:
        adapted.restore("fetch", {})
    assert "fetch" in caught.value.feedback


def test_a_class_is_a_tool():
    @dataclass
    class Move:
        """Move the arm."""

        x: int

    adapted = formfit.Tools([Move, {"name": "again", "inputSchema": Move}]).adapt("anthropic")
    assert [(tool["name"], tool["description"]) for tool in adapted.definitions] == [
        ("Move", "Move the arm."),
        ("again", "Move the arm."),
    ]
    assert adapted.restore("again", {"x": "3"}).value == Move(3)


def test_a_tool_takes_a_schema_object_unless_its_settings_would_be_lost():
    source = {"type": "object", "properties": {"n": {"type": "integer"}}}
    listed = {"tools": [{"name": "count", "inputSchema": formfit.Schema(source)}]}
    assert formfit.Tools(tools=listed).adapt("openai").restore("count", '{"n": "1"}').value == {
        "n": 1
    }
    with pytest.raises(TypeError, match="dialect="):
        formfit.Tools([{"name": "a", "inputSchema": formfit.Schema(source, dialect="draft4")}])


def test_a_list_that_version_0_1_pickled_opens():
    stored = (
        b"cformfit\nAdaptedTools\n(ccopy_reg\n_reconstructor\n(cformfit\nTools\nc__builtin__\n"
        b"object\nNtR(dV_settings\n(dsV_types\n(dVn\nctypes\nGenericAlias\n(c__builtin__\ndict\n"
        b"(c__builtin__\nunicode\nc__builtin__\nlong\nttRssV_json\n"
        b'V[{"name":"n","inputSchema":{"type":"object","additionalProperties":{"type":"integer"}}}]'
        b"\nsbVopenai\nI00\ntR."
    )
    assert pickle.loads(stored).call("n", {"value": [{"key": "a", "value": 1}]}) == {"a": 1}


def test_what_a_format_raises_comes_out_of_parse():
    tool = {"name": "find", "inputSchema": {"properties": {"code": {"format": "code"}}}}
    tools = formfit.Tools([tool], formats={"code": {}.__getitem__})
    with pytest.raises(KeyError, match="X1"):
        tools.parse('<tool_call>{"name": "find", "arguments": {"code": "X1"}}</tool_call>')
