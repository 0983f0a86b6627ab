"""What providers refuse or fail at, each as its vendor's SDK or its users report it."""

import json

import pytest
from asking import ENVIRONMENT, GOOD, KEY, SCHEMA, arguments, cap_of, modes
from loopback import Answer, Fault, Trickle
from loopback_formats import TOOL
from raw_responses import DRAFT, VALUE, body, chat, delta, gemini, stream, text


@pytest.mark.parametrize(
    ("provider", "options", "least"),
    [
        ("anthropic", [], 64000),
        ("anthropic", ["--no-stream"], 20001),
        ("anthropic", ["--extra-body", '{"thinking":{"budget_tokens":70000}}'], 80000),
        ("bedrock", ["--model", "us.anthropic.claude-x"], 20001),
        ("vertex", ["--model", "claude-x"], 64000),
    ],
)
def test_claude_is_given_plenty_of_tokens(ask, server, provider, options, least):
    assert ask(provider, [Answer(GOOD)], *options).code == 0
    assert cap_of(server.requests[0]) >= least


@pytest.mark.parametrize(
    ("words", "cap", "remembered"),
    [
        ("max_tokens: 64000 > 4096, the maximum for claude-3-haiku-20240307", 4096, True),
        ("The maximum tokens you requested exceeds the model limit of 32768", 32768, True),
        (
            "input length and `max_tokens` exceed context limit: 178959 + 64000 > 200000",
            21041,
            False,
        ),
        ("max_tokens is too large", 8192, False),
    ],
)
def test_the_cap_steps_down_to_what_the_model_allows(
    formfit, write, server, words, cap, remembered
):
    refusal = Fault(400, words, headers={"request-id": "req_55555"})
    server.otherwise = lambda request: refusal if cap_of(request) > cap else Answer(GOOD)
    files = write("schema.json", SCHEMA), write("prompts.jsonl", '"a"\n"b"\n')
    options = [*arguments(server, "anthropic"), "--retries", 0, "--resends", 0]
    assert formfit("ask", *files, *options, env=ENVIRONMENT).code == 0
    assert list(map(cap_of, server.requests)) == [64000, cap, *[64000] * (not remembered), cap]
    assert set(modes(server)) == {"native"}


def test_a_reply_cut_at_the_models_own_limit_is_not_paid_for_again(ask, server):
    run = ask("anthropic", [Fault(400, "max_tokens: 64000 > 4096"), Answer("{", finish="length")])
    assert (run.record["status"], len(server.requests)) == ("truncated", 2)


def test_a_cap_that_the_user_set_is_not_lowered(ask, server):
    run = ask("anthropic", [Fault(400, "max_tokens: 9000 > 4096")], "--max-tokens", 9000)
    assert (run.record["status"], len(server.requests)) == ("provider_error", 1)


@pytest.mark.parametrize("provider", ["openai", "openai-responses", "anthropic", "bedrock"])
@pytest.mark.parametrize("refused", [1, 2, 3])
def test_a_refused_tool_is_tried_unforced_and_then_not_strict(ask, server, provider, refused):
    refusal = Fault(400, 'tool_choice: type "tool" and "any" are not supported for this model.')
    run = ask(provider, [*[refusal] * refused, Answer(GOOD)], "--mode", "tool", "--retries", 0)
    assert run.record["value"] == GOOD
    ways = [("tool", True, True), ("tool", False, True), ("tool", False, False)]
    ways.append(("prompt", False, False))
    assert [(r.mode, r.forced, r.strict) for r in server.requests] == ways[: refused + 1]
    assert f"calling {TOOL}" in json.dumps(server.requests[1].body)
    assert run.events[1]["forced"] is False


def test_a_reply_whose_enforcement_failed_is_sent_again(ask, server):
    failed = body({"content": [text(DRAFT)], "stop_reason": "schema_enforcement_failed"})
    assert ask("anthropic", [failed, Answer(GOOD)], "--retries", 0).record["value"] == GOOD
    assert server.requests[0].body == server.requests[1].body


@pytest.mark.parametrize(
    ("provider", "step"),
    [
        ("groq", Fault(498)),
        (
            "groq",
            stream(delta(content=DRAFT), {**delta("stop"), "x_groq": {"error": "over_capacity"}}),
        ),
        ("alibaba", Fault(429, code="insufficient_quota")),
        ("bedrock", Fault(424)),
        ("openrouter", body({"error": {"code": 502, "message": "Provider returned error"}})),
        ("openrouter", body({"choices": [{**chat()["choices"][0], "error": {"code": 502}}]})),
    ],
)
def test_these_faults_pass(ask, server, provider, step):
    record = ask(provider, [step, Answer(GOOD)], "--retries", 0, "--no-repair").record
    assert (record["value"], modes(server)) == (GOOD, ["native"] * 2)


@pytest.mark.parametrize(
    "name", ["policy_violation", "credit_balance", "temperature", "max_tokens"]
)
def test_a_propertys_name_in_an_error_is_not_taken_for_its_code(ask, server, name):
    refusal = Fault(400, f"Invalid schema for response_format: In context=('properties', '{name}')")
    assert ask("openai", [refusal, Answer(GOOD)]).record["value"] == GOOD


def failed_response(code):
    response = {"status": "failed", "output": [], "error": {"code": code, "message": "No."}}
    return stream({"type": "response.failed", "response": response})


MODERATED = {"code": 403, "message": "Flagged", "metadata": {"reasons": ["violence"]}}


@pytest.mark.parametrize(
    ("provider", "step", "status"),
    [
        ("openai", Fault(429, code="insufficient_quota"), "provider_error"),
        ("openai", Fault(400, code="billing_hard_limit_reached"), "provider_error"),
        ("openai", body({"error": {"type": "usage_limit_reached"}}, 429), "provider_error"),
        (
            "compatible",
            body({"error": {"type": "exceeded_current_quota_error"}}, 429),
            "provider_error",
        ),
        (
            "openai",
            Fault(400, "'temperature' does not support 0 with this model"),
            "provider_error",
        ),
        ("openai-responses", failed_response("insufficient_quota"), "provider_error"),
        ("openai-responses", failed_response("context_length_exceeded"), "provider_error"),
        ("openai-responses", failed_response("image_too_large"), "provider_error"),
        ("openai-responses", failed_response("empty_image_file"), "provider_error"),
        ("openai-responses", failed_response("invalid_prompt"), "refused"),
        ("openai-responses", failed_response("bio_policy"), "refused"),
        ("openai-responses", failed_response("misalignment_policy_violation"), "refused"),
        ("openrouter", body({"error": MODERATED}, 403), "refused"),
        ("openrouter", body({"error": MODERATED}), "refused"),
        ("vertex", body(gemini(VALUE, "PUP_LIMITED_DISABLED")), "provider_error"),
        ("bedrock", Answer(GOOD, finish="refusal"), "refused"),
        ("ollama", Fault(400, "the prompt is longer than the context length"), "provider_error"),
        ("ollama", Fault(400, "the input length exceeds the context length"), "provider_error"),
    ],
)
def test_these_faults_are_final(ask, provider, step, status):
    record = ask(provider, [step]).record
    assert (record["status"], record["attempts"]) == (status, 1)


@pytest.mark.parametrize("tokens", [4096, 4095, 2050, 2051, 4098, 32770, 262144])
def test_a_prompt_that_ollama_has_cut_gives_no_value(ask, tokens):
    record = ask("ollama", [Answer(GOOD, usage=(tokens, 6))]).record
    assert (record["status"], record["attempts"]) == ("provider_error", 1)
    assert "OLLAMA_CONTEXT_LENGTH" in record["errors"][0]["message"]


@pytest.mark.parametrize(
    ("provider", "tokens"), [("ollama", 1026), ("ollama", 2048), ("ollama", 4097), ("vllm", 4096)]
)
def test_other_counts_are_no_sign_of_a_cut_prompt(ask, provider, tokens):
    assert ask(provider, [Answer(GOOD, usage=(tokens, 6))]).record["status"] == "valid"


@pytest.mark.parametrize("as_json", [False, True])
def test_openrouters_real_error_is_read(ask, as_json):
    words = "This model's maximum context length is 8192 tokens."
    raw = json.dumps({"error": {"message": words, "code": "too_long"}}) if as_json else words
    error = {"code": 400, "message": "Provider returned error", "metadata": {"raw": raw}}
    record = ask("openrouter", [body({"error": error}, 400)]).record
    assert record["errors"][0]["message"].endswith(": " + words)
    assert (record["attempts"], record.get("provider_code")) == (1, "too_long" if as_json else None)


@pytest.mark.parametrize(
    ("provider", "filler"),
    [
        ("openrouter", ": OPENROUTER PROCESSING\n\n"),
        ("openrouter", f"data: {json.dumps(delta(content=''))}\n\n"),
        ("deepseek", "\n"),
        ("anthropic", 'event: ping\ndata: {"type":"ping"}\n\n'),
    ],
)
def test_keep_alives_do_not_hold_a_run_for_ever(ask, provider, filler):
    options = ["--stall-timeout", 0.2, "--mode", "prompt", "--resends", 0]
    record = ask(provider, [Trickle(filler)], *options).record
    assert record["errors"][0]["message"] == "no reply came in time"


def test_a_stall_after_thinking_is_not_blamed_on_the_mode(ask, server):
    thinking = f"data: {json.dumps(delta(reasoning='Hm.'))}\n\n"
    run = ask("vllm", [Trickle(":\n\n", start=thinking), Answer(GOOD)], "--stall-timeout", 1)
    assert (run.record["value"], modes(server)) == (GOOD, ["native", "native"])


@pytest.mark.parametrize(
    ("provider", "step", "code"),
    [
        (
            "openai",
            Fault(404, code="model_not_found", headers={"X-Request-Id": "req_1"}),
            "model_not_found",
        ),
        ("anthropic", Fault(404, headers={}), "api_error"),
        (
            "bedrock",
            body(
                {"message": "No."},
                404,
                **{"x-amzn-RequestId": "req_1", "x-amzn-ErrorType": "Missing:http://x/"},
            ),
            "Missing",
        ),
    ],
)
def test_an_error_has_its_status_its_code_and_its_request(ask, provider, step, code):
    run = ask(provider, [step])
    expected = {"http_status": 404, "provider_code": code, "request_id": "req_1"}
    assert run.record.items() >= expected.items() <= run.events[0].items()
    assert f"404 ({code}, request req_1)" in run.record["errors"][0]["message"]


def test_a_key_is_not_shown_as_a_code_or_a_requests_id(ask):
    run = ask("openai", [Fault(403, code=KEY, headers={"x-request-id": f"for-{KEY}"})])
    assert KEY not in run.out + json.dumps(run.events)
