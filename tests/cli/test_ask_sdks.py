"""Keeps the test server and our requests honest, by the vendors' own SDKs."""

import collections.abc
import json
import types
import typing

import anthropic
import openai
import pytest
import typing_extensions
from anthropic.types.message_create_params import MessageCreateParamsStreaming
from asking import BAD, GOOD, KEY, PDF, PNG
from google import genai
from loopback import FORMATS, Answer, Fault
from openai.types.chat.completion_create_params import CompletionCreateParamsStreaming
from openai.types.responses.response_create_params import ResponseCreateParamsStreaming

USER = [{"role": "user", "content": "?"}]
# By default these SDKs accept any response at all.
STRICT = {"api_key": KEY, "max_retries": 0, "_strict_response_validation": True}


def fits(value, kind):
    """Whether JSON is of an SDK's type. Unlike pydantic, this minds members that it lacks."""
    origin, parts = typing.get_origin(kind), typing.get_args(kind)
    if origin in (typing.Required, typing.NotRequired, typing.Annotated):
        return fits(value, parts[0])
    if origin in (typing.Union, types.UnionType):
        return any(fits(value, part) for part in parts)
    if origin is typing.Literal:
        return value in parts
    if origin is dict:
        return isinstance(value, dict) and all(fits(item, parts[1]) for item in value.values())
    if origin in (list, collections.abc.Iterable, collections.abc.Sequence):
        return isinstance(value, list) and all(fits(item, parts[0]) for item in value)
    if typing_extensions.is_typeddict(kind):
        members = typing_extensions.get_type_hints(kind, include_extras=True)
        needed = {name for name in members if typing.get_origin(members[name]) is typing.Required}
        return (
            isinstance(value, dict)
            and needed <= value.keys() <= members.keys()
            and all(fits(value[name], members[name]) for name in value)
        )
    return isinstance(kind, type) and isinstance(value, kind)


def fits_gemini(body):
    kinds = {
        "systemInstruction": genai.types.Content,
        "contents": genai.types.Content,
        "generationConfig": genai.types.GenerationConfig,
        "tools": genai.types.Tool,
        "toolConfig": genai.types.ToolConfig,
    }
    for name, member in body.items():
        for item in member if isinstance(member, list) else [member]:
            kinds[name].model_validate_json(json.dumps(item))
    return True


def test_the_type_check_can_fail():
    body = {"model": "m", "stream": True, "messages": USER}
    assert fits(body, CompletionCreateParamsStreaming)
    assert not fits({**body, "max_token": 1}, CompletionCreateParamsStreaming)
    assert not fits({**body, "messages": [{"role": "user"}]}, CompletionCreateParamsStreaming)
    with pytest.raises(ValueError, match="txet"):
        fits_gemini({"contents": [{"parts": [{"txet": ""}]}]})


@pytest.mark.parametrize("provider", [*FORMATS, "compatible"])
@pytest.mark.parametrize("mode", ["native", "tool", "prompt"])
def test_our_requests_fit_the_sdks_types(ask, server, write, provider, mode):
    files = ["--attach", write("a.png", PNG), "--attach", write("b.pdf", PDF)]
    # Reasoning in Chat Completions is an extension, which OpenAI's types lack.
    thinking = "" if provider in ("openai", "compatible") else "Hm."
    steps = [Answer(BAD, thinking=thinking), Answer(BAD, whole=True), Answer(BAD), Answer(GOOD)]
    run = ask(provider, steps, "--mode", mode, "--system", "Be brief.", "--max-tokens", 99, *files)
    assert run.record["attempts"] == 4
    kind = {
        "openai-responses": ResponseCreateParamsStreaming,
        "anthropic": MessageCreateParamsStreaming,
    }.get(provider, CompletionCreateParamsStreaming)
    for request in server.requests:
        assert fits_gemini(request.body) if provider == "google" else fits(request.body, kind)


def read_chat(url, stream):
    with openai.OpenAI(base_url=url, **STRICT) as client:
        reply = client.chat.completions.create(model="m", messages=USER, stream=stream)
        pieces = [c.choices[0].delta for c in reply] if stream else [reply.choices[0].message]
    return "".join(
        piece.tool_calls[0].function.arguments if piece.tool_calls else piece.content or ""
        for piece in pieces
    )


def read_responses(url, stream):
    with openai.OpenAI(base_url=url, **STRICT) as client:
        reply = client.responses.create(model="m", input="?", stream=stream)
        if stream:
            return "".join(getattr(event, "delta", "") for event in reply)
    return reply.output_text or getattr(reply.output[-1], "arguments", "")


def read_anthropic(url, stream):
    request = {"model": "m", "max_tokens": 9, "messages": USER}
    with anthropic.Anthropic(base_url=url, **STRICT) as client:
        if stream:
            with client.messages.stream(**request) as events:
                block = events.get_final_message().content[-1]
        else:
            block = client.messages.create(**request).content[-1]
    return block.text if block.type == "text" else json.dumps(block.input)


def read_gemini(url, stream):
    with genai.Client(api_key=KEY, vertexai=False, http_options={"base_url": url}) as client:
        if stream:
            chunks = list(client.models.generate_content_stream(model="m", contents="?"))
        else:
            chunks = [client.models.generate_content(model="m", contents="?")]
    parts = [part for chunk in chunks for part in chunk.parts if not part.thought]
    return "".join(json.dumps(p.function_call.args) if p.function_call else p.text for p in parts)


READERS = dict(zip(FORMATS, [read_chat, read_responses, read_anthropic, read_gemini], strict=True))


@pytest.fixture(autouse=True)
def without_proxies(monkeypatch):
    monkeypatch.setenv("no_proxy", "*")


@pytest.mark.parametrize("provider", FORMATS)
@pytest.mark.parametrize("stream", [False, True])
def test_the_sdks_read_our_servers_replies(server, provider, stream):
    def read(step):
        server.play(step)
        return READERS[provider](server.base_url(provider), stream)

    for as_call in (False, True):
        assert json.loads(read(Answer(GOOD, as_call=as_call, thinking="Hm."))) == GOOD
    for finish in ("length", "blocked"):
        assert read(Answer("No", finish=finish)) == "No"
    assert read(Answer("No", finish="refusal")) in ("", "No")
    errors = (openai.RateLimitError, anthropic.RateLimitError, genai.errors.ClientError)
    with pytest.raises(errors, match="Slow down"):
        read(Fault(429, "Slow down"))
