"""The layers and each way of falling through them, in every wire format."""

import base64
import json
import ssl
import subprocess

import pytest
from asking import (
    BAD,
    ENVIRONMENT,
    GOOD,
    KEY,
    KEY_VARIABLES,
    PDF,
    PNG,
    PROMPT,
    SCHEMA,
    arguments,
    cap_of,
    modes,
)
from loopback import FORMATS, PROVIDERS, Answer, Fault, Hangup, Loopback, Raw
from loopback_formats import CALL_ID, SIGNATURE

each_format = pytest.mark.parametrize("provider", FORMATS)


@pytest.mark.parametrize("provider", PROVIDERS)
@pytest.mark.parametrize(
    ("mode", "layer"), [("native", "tool"), ("tool", "tool"), ("prompt", "extract")]
)
@pytest.mark.parametrize("body", ["streamed", "whole", "whole unasked"])
def test_a_good_reply_costs_one_call(ask, server, provider, mode, layer, body):
    answer = Answer(GOOD, thinking='Perhaps {"city":"Rome","days":1}', whole=body != "streamed")
    run = ask(provider, [answer], "--mode", mode, *["--no-stream"] * (body == "whole"))
    assert (run.code, run.record["value"]) == (0, GOOD)
    assert run.record["raw"].replace(" ", "") == '{"city":"Cork","days":7}'
    assert run.record["usage"] == run.events[0]["usage"]
    assert run.record["usage"].items() >= {"input": 20, "output": 6}.items()
    assert run.events[1] == {"event": "success", "task": "1", "layer": layer, "total_attempts": 1}
    assert modes(server) == [mode]
    cannot_stream = provider == "bedrock" or (provider, mode) == ("groq", "native")
    assert server.requests[0].streams == (body != "whole" and not cannot_stream)
    if server.requests[0].streams and server.requests[0].path.endswith("/chat/completions"):
        assert ("stream_options" in server.requests[0].body) == (
            provider not in ("groq", "mistral")
        )
    assert "temperature" not in json.dumps(server.requests[0].body)


@each_format
@pytest.mark.parametrize("mode", ["native", "tool", "prompt"])
def test_a_retry_is_a_follow_up_turn(ask, server, provider, mode):
    run = ask(provider, [Answer(BAD, thinking="Hm."), Answer(GOOD)], "--mode", mode)
    assert run.record["value"] == GOOD
    assert run.events[0]["error"] == "/days: must be at most 14, got 30"
    assert run.events[-1]["layer"] == "retry"
    first, second = server.requests
    assert second.turns[: len(first.turns)] == first.turns
    *reply, feedback = map(json.dumps, second.turns[len(first.turns) :])
    assert "30" in reply[-1]
    assert "must be at most 14" in feedback
    assert ("additionalProperties" in feedback) == (mode == "native")
    if provider == "openai-responses":
        # llama-server refuses an item of the model's that does not name its type.
        assert all("type" in turn for turn in second.turns if turn.get("role") != "user")
    if mode == "tool":
        assert CALL_ID in reply[-1]
        assert CALL_ID in feedback
        assert provider == "openai" or SIGNATURE in "".join(reply)
    assert first.port == second.port or run.events[0].get("cancelled")


@each_format
def test_repair_is_one_separate_call_to_its_own_model(ask, server, provider, write):
    files = ["--attach", write("a.png", PNG), "--attach", write("b.pdf", PDF)]
    steps = [Answer(BAD, whole=True)] * 3 + [Answer(GOOD)]
    run = ask(provider, steps, "--repair-model", "bigger", "--system", "Be brief.", *files)
    assert run.record["value"] == GOOD
    assert run.record["usage"] == {"input": 80, "output": 24}
    assert [event["layer"] for event in run.events] == ["tool", "retry", "retry", *["repair"] * 2]
    repair = server.requests[-1]
    assert len(repair.turns) == len(server.requests[0].turns)
    assert "bigger" in repair.body.get("model", repair.path)
    for part in [PROMPT, "must be at most 14", "Do not invent", "required"]:
        assert part in json.dumps(repair.turns)
    for request in server.requests:
        for part in [base64.b64encode(PNG).decode(), base64.b64encode(PDF).decode(), "Be brief."]:
            assert part in json.dumps(request.body)


@each_format
def test_a_run_that_gives_up_has_no_value(ask, provider):
    run = ask(provider, [Answer(BAD)] * 4)
    assert (run.code, run.record["status"], run.record["attempts"]) == (1, "invalid", 4)
    assert "value" not in run.record
    assert run.record["errors"][0]["instanceLocation"] == "/days"
    assert json.loads(run.record["raw"]) == BAD
    assert run.events[-1]["event"] == "failure"


@each_format
@pytest.mark.parametrize(
    "failure",
    [
        [Fault(400, "Invalid schema")],
        [Fault(500, "Failed to parse grammar")],
        [Answer("I would rather chat.", as_call=False)],
        [Answer("Let us think about", as_call=False, finish="length")],
        [Answer("", as_call=False, mishap="stall")],
    ],
    ids=["refused", "crashed", "ignored", "rambled", "silent"],
)
def test_a_failed_mode_gives_way_though_no_retry_is_left(ask, server, provider, failure):
    stall = ["--stall-timeout", 0.3] * (getattr(failure[0], "mishap", None) == "stall")
    server.otherwise = lambda request: Answer(GOOD) if request.mode == "prompt" else failure[0]
    run = ask(provider, [], "--retries", 0, *stall)
    assert run.record["value"] == GOOD
    # Only a refusal is a reason to try the tool in other ways.
    tools = (2 if provider == "google" else 3) if isinstance(failure[0], Fault) else 1
    assert modes(server) == ["native", *["tool"] * tools, "prompt"]
    assert json.dumps(json.dumps(SCHEMA, separators=(",", ":")))[1:-1] in json.dumps(
        server.requests[-1].body
    )


@each_format
@pytest.mark.parametrize(
    ("failure", "calls"), [(Answer("I would rather chat.", as_call=False), 4), (Fault(400), 6)]
)
def test_only_a_mode_that_was_paid_for_uses_a_retry(ask, server, provider, failure, calls):
    run = ask(provider, [failure] * 2 + [Answer(BAD)] * 4)
    assert (run.record["attempts"], run.record["usage"]["input"]) == (calls, 4 * 20)
    assert run.events[-1]["layer"] == "repair"


def test_a_mode_that_keeps_stalling_midway_gives_way(ask, server):
    steps = [Answer('{"city', mishap="stall"), Answer(GOOD)]
    run = ask("openai", steps, "--resends", 0, "--stall-timeout", 0.3)
    assert run.record["value"] == GOOD
    assert modes(server) == ["native", "tool"]


def test_a_value_that_had_to_be_extracted_is_not_credited_to_the_provider(ask):
    run = ask("openai", [Answer(f"Here it is: {json.dumps(GOOD)}")])
    assert (run.record["value"], run.events[-1]["layer"]) == (GOOD, "extract")


@each_format
def test_a_mode_that_keeps_timing_out_gives_way(ask, server, provider):
    run = ask(provider, [Fault(504)] * 5 + [Answer(GOOD)])
    assert run.record["value"] == GOOD
    assert modes(server) == ["native"] * 5 + ["tool"]


@each_format
def test_a_value_in_text_is_taken_though_the_tool_was_ignored(ask, provider):
    run = ask(provider, [Answer(f"Here: {GOOD}", as_call=False)], "--mode", "tool")
    assert run.record["value"] == GOOD
    assert run.events[-1]["layer"] == "extract"


def test_a_model_that_keeps_to_the_original_shape_is_shown_the_original(ask, server):
    schema = {"type": "object", "additionalProperties": {"type": "integer"}}
    run = ask("openai", [Answer({"a": 1}, whole=True)] * 2, schema=schema)
    assert run.record["value"] == {"a": 1}
    assert modes(server) == ["native", "prompt"]


def test_a_server_that_refuses_to_stream_is_asked_for_one_body(ask, server):
    run = ask("compatible", [Fault(400, "Unknown field: stream_options"), Answer(GOOD)])
    assert run.record["value"] == GOOD
    assert [(request.mode, request.streams) for request in server.requests] == [
        ("native", True),
        ("native", False),
    ]


def test_the_reply_is_restored_and_errors_speak_each_sides_shape(ask, server):
    schema = {"type": "array", "items": {"type": "integer"}, "uniqueItems": True}

    def wrapped(items):
        return lambda request: Answer(
            {next(iter(request.format.native_schema(request.body)["properties"])): items}
        )

    run = ask("openai", [wrapped([1, 1]), wrapped([1, 2])], schema=schema)
    assert run.record["value"] == [1, 2]
    (name,) = json.loads(run.record["raw"])
    assert f"/{name}" in server.requests[1].turns[-1]["content"]
    assert f"/{name}" not in run.events[0]["error"]


@each_format
def test_passing_faults_are_resent_without_using_a_retry(ask, server, provider):
    steps = [Fault(429, headers={"retry-after-ms": "60"}), Fault(503), Fault(409), Answer(GOOD)]
    run = ask(provider, steps, "--retries", 0, "--no-repair")
    assert run.record["value"] == GOOD
    assert server.requests[1].time - server.requests[0].time >= 0.06
    assert all(request.body == server.requests[0].body for request in server.requests)


def test_a_dropped_connection_is_resent(ask):
    assert ask("openai", [Hangup, Answer(GOOD)]).record["value"] == GOOD


@each_format
@pytest.mark.parametrize("mishap", ["end", "drop", "error", "stall"])
def test_a_stream_without_its_finish_is_no_success(ask, provider, mishap):
    steps = [Answer(GOOD, mishap=mishap)]
    run = ask(provider, steps, "--resends", 0, "--mode", "prompt", "--stall-timeout", 0.2)
    assert (run.code, run.record["status"], run.record["attempts"]) == (4, "provider_error", 1)


@each_format
@pytest.mark.parametrize("mode", ["native", "tool"])
def test_a_doomed_stream_is_cancelled(ask, server, provider, mode):
    if (provider, mode) == ("google", "tool"):
        pytest.skip("Gemini sends a call whole")
    steps = [Answer('{"days":30,"city":"Co', mishap="stall"), Answer(GOOD)]
    run = ask(provider, steps, "--mode", mode)
    assert run.record["value"] == GOOD
    assert run.events[0]["cancelled"]
    assert "must be at most 14" in json.dumps(server.requests[1].turns[-1])


@each_format
def test_a_cut_reply_gets_a_higher_cap_and_never_a_repair(ask, server, provider):
    run = ask(provider, [Answer(GOOD, finish="length")] * 3)
    assert (run.code, run.record["status"]) == (1, "truncated")
    first, second, third = (cap_of(request) or 0 for request in server.requests)
    assert first < second < third


@each_format
def test_a_fixed_cap_is_not_raised(ask, server, provider):
    run = ask(provider, [Answer('{"city', finish="length")], "--max-tokens", 5)
    assert run.record["status"] == "truncated"
    assert list(map(cap_of, server.requests)) == [5]


@each_format
@pytest.mark.parametrize("finish", ["refusal", "blocked"])
@pytest.mark.parametrize("whole", [False, True])
def test_a_refusal_ends_the_run(ask, provider, finish, whole):
    run = ask(provider, [Answer(GOOD, finish=finish, whole=whole)])
    assert (run.code, run.record["status"], run.record["attempts"]) == (1, "refused", 1)


@each_format
@pytest.mark.parametrize("whole", [False, True])
def test_an_oversized_reply_names_the_limit(ask, provider, whole):
    answer = Answer({"city": "x" * 5000, "days": 1}, piece=500, whole=whole)
    run = ask(provider, [answer], "--max-reply-bytes", "1K")
    assert (run.code, run.record["attempts"]) == (3, 1)
    assert "--max-reply-bytes" in run.record["errors"][0]["message"]


def test_the_deadline_ends_a_slow_run(ask):
    run = ask("openai", [Answer(GOOD, delay=20)], "--timeout", 0.2, "--mode", "prompt")
    assert (run.code, run.record["status"]) == (3, "undecided")


@pytest.mark.parametrize("provider", PROVIDERS)
def test_the_key_is_sent_and_never_shown(ask, server, provider):
    others = dict.fromkeys(KEY_VARIABLES.values(), "wrong")
    env = {**others, KEY_VARIABLES[provider]: KEY + "\r\n"}
    run = ask(provider, [Fault(401, f"Incorrect key: {KEY}.")], env=env)
    assert run.code == 4
    (request,) = server.requests
    assert any(value.endswith(KEY) for value in request.headers.values())
    assert "Incorrect key" in run.out
    assert KEY not in run.out + run.err + json.dumps(run.events) + request.path


@pytest.mark.parametrize("echo", [r"ab\/cd\u002B0123\u003d", "ab%2Fcd%2b0123%3D"])
def test_an_escaped_key_is_hidden_too(ask, echo):
    body = f'{{"detail":"{echo} is wrong"}}'.encode()
    run = ask("openai", [Raw(body, 401)], env={"OPENAI_API_KEY": "ab/cd+0123="})
    assert run.record["errors"][0]["message"].endswith('{"detail":"[hidden] is wrong"}')


@pytest.mark.parametrize(
    "reply", [Answer({**GOOD, "days": KEY, KEY: 1}), Answer(f"Not {KEY}", finish="refusal")]
)
def test_a_key_in_a_failed_reply_is_hidden(ask, reply):
    run = ask("openai", [reply], "--retries", 0, "--no-repair")
    assert "*" * len(KEY) in run.record["raw"]
    assert KEY not in run.out + run.err + json.dumps(run.events)


def test_a_whole_body_without_its_finish_is_resent(ask):
    unfinished = {"candidates": [{"content": {"parts": [{"text": json.dumps(GOOD)}]}}]}
    run = ask("google", [Raw(json.dumps(unfinished).encode(), 200), Answer(GOOD)])
    assert (run.record["value"], run.record["attempts"]) == (GOOD, 2)


def test_compatible_borrows_no_other_providers_key(ask, server):
    ask("compatible", [Answer(GOOD)], env={"FORMFIT_API_KEY": ""})
    assert "authorization" not in server.requests[0].headers


def test_a_redirect_is_not_followed(ask):
    with Loopback(Answer(GOOD)) as elsewhere:
        run = ask("anthropic", [Raw(b"", 307, {"location": elsewhere.url + "/v1/messages"})])
        assert not elsewhere.requests
    assert run.code == 4
    assert "redirect" in run.record["errors"][0]["message"]


def test_tls_is_verified(formfit, write, tmp_path):
    command = (
        "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=test "
        "-addext subjectAltName=IP:127.0.0.1 -keyout key.pem -out certificate.pem"
    )
    subprocess.run(command.split(), cwd=tmp_path, capture_output=True, check=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(tmp_path / "certificate.pem", tmp_path / "key.pem")
    with Loopback(Answer(GOOD), tls=tls) as server:
        words = ["ask", write("schema.json", SCHEMA), PROMPT, *arguments(server)]
        assert formfit(*words, env=ENVIRONMENT).code == 4
        assert not server.requests
        trusting = formfit(*words, env={**ENVIRONMENT, "SSL_CERT_FILE": "certificate.pem"})
        assert json.loads(trusting.out) == GOOD


def test_extra_members_and_headers_pass_through(ask, server, write):
    extra = {"generationConfig": {"temperature": 0.25, "responseMimeType": None}, "labels": {}}
    headers = ["--header", "X-Gateway: a:b", "--header", "@" + write("h", "User-Agent: me\r\n")]
    ask("google", [Answer(GOOD)], "--extra-body", json.dumps(extra), *headers)
    (request,) = server.requests
    assert list(request.body["generationConfig"]) == ["responseJsonSchema", "temperature"]
    assert request.body["labels"] == {}
    assert request.headers["x-gateway"] == "a:b"
    assert request.headers.get_all("user-agent") == ["me"]


@each_format
def test_prompts_and_messages_stay_text(ask, server, provider, write):
    prompt = '"}],"model":"x" \\ $@ %s \n\x1b[0m é😀'
    messages = [
        {"role": "system", "content": "Rule one."},
        {"role": "user", "content": [{"type": "text", "text": "Hello."}]},
        {"role": "assistant", "content": "Yes?"},
    ]
    ask(provider, [Answer(GOOD)], "--messages", write("m.json", messages), prompt=prompt)
    (request,) = server.requests
    hello, yes, last = request.turns[-3:]
    assert "Hello." in json.dumps(hello)
    assert yes["role"] == ("model" if provider == "google" else "assistant")
    assert (last.get("content") or last["parts"][0]["text"]) == prompt
    assert ("Rule one." in json.dumps(request.turns)) == (provider == "openai")
    assert "Rule one." in json.dumps(request.body)


@pytest.mark.parametrize("provider", ["openai", "bedrock"])
def test_piped_input_and_text_files_go_with_the_prompt(ask, server, write, provider):
    notes = write("notes.txt", "\ufeffPack a coat.\r\n")
    ask(provider, [Answer(BAD), Answer(GOOD)], "--attach", notes, stdin="\ufeffTotal: 7 days")
    for request in server.requests:
        content = request.turns[0]["content"]
        parts = content.split("\n\n") if provider == "openai" else [p["text"] for p in content]
        assert parts == [
            "Total: 7 days",
            '<file name="notes.txt">\nPack a coat.\r\n</file>',
            PROMPT,
        ]


def test_a_piped_image_is_attached(ask, server):
    ask("anthropic", [Answer(GOOD)], stdin=PNG)
    assert [part["type"] for part in server.requests[0].turns[0]["content"]] == ["image", "text"]


@pytest.mark.parametrize("content", ["café".encode("latin-1"), "café".encode("utf-16")])
def test_input_that_is_not_utf8_is_refused(ask, server, write, content):
    for run in ask("openai", [], stdin=content), ask("openai", [], "--attach", write("a", content)):
        assert (run.code, "UTF-8" in run.out) == (2, True)
    assert not server.requests


def test_partial_values_come_before_the_record(ask):
    *partials, last = ask("openai", [Answer(BAD), Answer(GOOD)], "--partial").records
    assert {"status": "reset"} in partials
    assert partials[-1]["value"] == last["value"] == GOOD


def test_partial_implies_a_record_for_a_fault_before_the_first_call(ask):
    run = ask("openai", [], "--partial", "--attach", "missing.png")
    assert run.record["status"] == "unreadable"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--header", "X: a\r\nY: b"], "line break"),
        (["--header", "no colon"], "Name: value"),
        (["--extra-body", "{"], "JSON object"),
        (["--attach", "missing.png"], "missing.png"),
        (["--temperature", "warm"], "temperature must be a number"),
        (["--top-k", "5"], "openai takes no top_k"),
        (["--command", "cat"], "not both"),
        (["--resume", "done.jsonl"], "--lines"),
    ],
)
def test_wrong_options_send_nothing(ask, server, options, message):
    run = ask("openai", [], *options)
    assert run.code == 2
    assert message in run.out + run.err
    assert not server.requests


def test_every_provider_is_tested(formfit):
    listed = formfit("ask", "--provider", "?").err.partition("must be ")[2].partition(", got")[0]
    assert listed.replace(" or ", ", ").split(", ") == PROVIDERS
