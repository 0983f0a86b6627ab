"""What becomes of a tool's arguments."""

import json

import pytest
from mcp_wire import MODERN, STOCK, call, notice, refusal, request, tool


def test_a_valid_call_passes_byte_for_byte(guard):
    guard.passes(
        b' {"params" : {"arguments":{"b\\u0069n": 1.0e1},\r"name":"stock"},'
        b'\t"id":1e0,"method":"tools/call"} \r\n'
    )
    assert guard.events == [
        {"event": "call", "tool": "stock", "id": 1, "decision": "passed", "status": "valid"}
    ]
    assert guard.log == ""


def test_an_invalid_call_is_answered_with_what_to_change(guard):
    answer = guard.stops(call("7", {"bin": 100}))
    assert answer["id"] == "7"
    assert "/bin: input argument must be at most 99, got 100" in refusal(answer)
    assert "not called" in refusal(answer)
    assert "resultType" not in answer["result"]


def test_a_modern_refusal_has_its_result_type(guard):
    assert guard.stops(call(1, {}, _meta=MODERN))["result"]["resultType"] == "complete"


def test_a_refusal_keeps_the_digits_of_the_id(guard):
    assert guard.stops(call(2**70 + 1, {}))["id"] == 2**70 + 1


def test_an_invalid_notification_is_dropped_without_an_answer(guard):
    guard.client.send(notice("tools/call", name="stock", arguments={}))
    guard.is_quiet()


@pytest.mark.parametrize("params", [{}, {"arguments": None}])
def test_absent_arguments_are_an_empty_object(guard, params):
    guard.lists(STOCK, tool("now", {}))
    assert "bin" in refusal(guard.stops(request(1, "tools/call", name="stock", **params)))
    guard.passes(request(2, "tools/call", name="now", **params))


@pytest.mark.parametrize(
    ("given", "fitted"),
    [
        ({"bin": "3"}, {"bin": 3}),
        ({"bin": 3, "filter": '{"colour":"red"}'}, {"bin": 3, "filter": {"colour": "red"}}),
        ('{"bin":3}', {"bin": 3}),
    ],
)
def test_lossless_fits_are_applied_and_logged(guard, given, fitted):
    assert guard.forwards(call(1, given)) == fitted
    assert guard.events[-1]["decision"] == "repaired"
    assert "stock: repaired a call" in guard.log


def test_a_repair_leaves_the_rest_of_the_message_as_it_was(guard):
    line = (
        b'{"id": 1.50, "method":"tools/call","params":{"name":"stock","arguments":%s, "x":1e999}}\n'
    )
    guard.client.send(line % b'{"bin": "3"}')
    assert guard.server.line() == line % b'{"bin":3}'


def test_arguments_meant_for_another_tool_are_not_unwrapped(guard):
    assert guard.forwards(call(1, {"name": "stock", "arguments": {"bin": 3}})) == {"bin": 3}
    assert "bin" in refusal(guard.stops(call(2, {"name": "empty_bin", "arguments": {"bin": 3}})))


def test_no_repair_refuses_what_a_fit_would_mend(start):
    guard = start("--no-repair")
    guard.lists(STOCK)
    assert "/bin" in refusal(guard.stops(call(1, {"bin": "3"})))


def test_a_null_is_not_dropped(guard):
    assert "/filter" in refusal(guard.stops(call(1, {"bin": 3, "filter": None})))


@pytest.mark.parametrize("options", [(), ("--no-repair",)])
def test_a_null_is_dropped_on_request(start, options):
    guard = start("--drop-nulls", *options)
    guard.lists(STOCK)
    assert guard.forwards(call(1, {"bin": 3, "filter": None})) == {"bin": 3}


@pytest.mark.parametrize(
    ("options", "dialect", "asserted"),
    [
        ((), {}, False),
        ((), {"$schema": "http://json-schema.org/draft-07/schema#"}, False),
        (("--dialect", "draft7"), {}, False),
        (("--formats", "assert"), {}, True),
        (("--formats", "annotate"), {"$schema": "http://json-schema.org/draft-07/schema#"}, False),
    ],
)
@pytest.mark.parametrize("count", [1, "1"])
def test_formats_are_asserted_only_on_request_even_in_a_repair(
    start, options, dialect, asserted, count
):
    guard = start(*options)
    guard.lists(tool("t", {"day": {"format": "date"}, "count": {"type": "integer"}}, **dialect))
    message = call(1, {"day": "soon", "count": count}, "t")
    if asserted:
        assert "/day" in refusal(guard.stops(message))
    else:
        assert guard.forwards(message) == {"day": "soon", "count": 1}


def test_an_undecided_call_is_refused_with_the_reason(guard):
    guard.lists(tool("t", {"s": {"pattern": r"^(?=(a+)+\1b)"}}))
    assert "could not be checked" in refusal(guard.stops(call(1, {"s": "a" * 80 + "!b"}, "t")))
    assert guard.events[-1]["status"] == "undecided"


def test_arguments_that_are_too_deep_are_refused_with_the_limit(guard):
    deep = b"[" * 100_000 + b"]" * 100_000
    line = json.dumps(call(1, {"bin": 1, "filter": {"x": "DEEP"}})).encode() + b"\n"
    assert "--max-depth" in refusal(guard.stops(line.replace(b'"DEEP"', deep)))


BROKEN = tool(
    "broken",
    {"a": {"$ref": "#/$defs/gone"}, "b": {"type": "integer", "default": 1}},
    required=["a", "b"],
    allOf=[{"required": ["c"]}],
)


def test_an_unusable_schema_is_logged_once_with_its_cause(guard):
    guard.lists(BROKEN)
    guard.lists(BROKEN)
    guard.passes(call(1, {"a": 1, "c": 1}, "broken"))
    assert guard.log.count("unusable") == 1
    assert "#/$defs/gone" in guard.log


def test_an_unusable_schema_still_demands_names_that_have_no_default(guard):
    guard.lists(BROKEN)
    text = refusal(guard.stops(call(1, {}, "broken")))
    assert ('"a"' in text, '"b"' in text, '"c"' in text) == (True, False, True)
    guard.passes(call(2, {"a": 1, "b": "left to the server", "c": 1}, "broken"))


def test_a_reference_reads_no_file(guard, tmp_path):
    (tmp_path / "never.json").write_text("false")
    guard.lists(tool("t", {"a": {"$ref": (tmp_path / "never.json").as_uri()}}))
    guard.passes(call(1, {"a": 1}, "t"))
    assert guard.events[0]["decision"] == "unusable_input"
    assert "--resource" not in guard.log  # The guard has no such option.


@pytest.mark.parametrize("fault", [b'{"not":' * 5000 + b"{}" + b"}" * 5000, b'{"a":1,"a":2}'])
def test_one_unreadable_schema_does_not_hide_the_others(guard, fault):
    tools = [{"name": "odd", "inputSchema": "FAULT"}, {**STOCK, "name": "other"}]
    listed = json.dumps({"id": 1, "result": {"tools": tools}}).encode() + b"\n"
    guard.passes(request(1, "tools/list"))
    guard.returns(listed.replace(b'"FAULT"', fault))
    assert "bin" in refusal(guard.stops(call(2, {}, "other")))
    guard.passes(call(3, {}, "odd"))


def test_warn_logs_and_changes_nothing(start):
    guard = start("--warn")
    guard.lists(STOCK)
    guard.passes(call(1, {"bin": 100}))
    guard.passes(call(2, {"bin": "3"}))
    guard.passes(b'{"id":3,"method":"tools/call","params":{"name":NaN}}\n')
    guard.returns({"id": 1, "result": {"content": [], "structuredContent": {}}})
    guard.returns(b'{"id":2,"result":{"structuredContent":NaN}}\n')
    assert [(event["decision"], event["enforced"]) for event in guard.events] == [
        (decision, False) for decision in ("refused", "repaired", "refused", "flagged", "flagged")
    ]
    assert "would have refused a call: maximum at /bin" in guard.log


@pytest.mark.parametrize("shown", [False, True])
def test_values_are_logged_only_on_request(start, shown):
    guard = start(*["--log-values"][:shown])
    guard.lists(STOCK)
    guard.stops(call(1, {"bin": "hunter2"}))
    guard.stops(b'{"id":2,"method":"tools/call","params":{"arguments":{"bin":hunter2}}}\n')
    guard.forwards(call(3, {"bin": 3, "filter": '{"colour":"hunter2"}'}))
    guard.server.send({"id": 3, "result": {"structuredContent": {"left": "hunter2"}}})
    guard.client.get()
    assert ("hunter2" in guard.log, "hunter2" in str(guard.events)) == (shown, shown)
    error = guard.events[0]["errors"][0]
    assert (error["instanceLocation"], error["keyword"]) == ("/bin", "type")


def test_an_event_counts_the_repairs_that_it_does_not_list(start):
    guard = start("--max-repairs", "2")
    bins = {"type": "array", "items": {"type": "integer"}}
    guard.lists({"name": "stock", "inputSchema": {"properties": {"bins": bins}}})
    assert guard.forwards(call(1, {"bins": list("12345")})) == {"bins": [1, 2, 3, 4, 5]}
    assert (len(guard.events[-1]["repairs"]), guard.events[-1]["moreRepairs"]) == (2, 3)


def test_a_name_cannot_steer_the_terminal(guard):
    guard.lists({**STOCK, "name": "a\x1b[2J\nb"})
    guard.stops(call(1, {}, "a\x1b[2J\nb"))
    assert guard.log.startswith("formfit: a\\u001b[2J\\u000ab: refused")


@pytest.mark.parametrize("key", ["keep", "unless", "$not", "before"])
def test_a_key_that_may_mean_something_is_not_taken_for_a_wrapper(guard, key):
    assert key in refusal(guard.stops(call(1, {key: {"bin": 1}})))


@pytest.mark.parametrize("key", ["arguments", "params", "stock"])
def test_a_key_that_says_nothing_is_taken_off(guard, key):
    assert guard.forwards(call(1, {key: {"bin": 1}})) == {"bin": 1}


def test_a_nul_in_a_key_does_not_cut_the_log_short(guard):
    guard.stops(call(1, {"a\0b": 1, "bin": 100}))
    assert "/a\\u0000b; maximum at /bin" in guard.log


def test_a_tool_beyond_the_share_of_one_list_is_checked_all_the_same(guard):
    guard.lists(*(tool(f"t{number}", {"n": {"type": "integer"}}) for number in range(5000)))
    assert "/n" in refusal(guard.stops(call(1, {"n": "many"}, "t4999")))


def test_a_batch_of_slow_calls_is_bounded_as_a_whole(guard):
    guard.lists(tool("t", {"s": {"pattern": r"^(?=(a+)+\1b)"}}))
    answers = guard.stops([call(id, {"s": "a" * 80 + "!b"}, "t") for id in range(2000)])
    assert len(answers) == 2000
    assert "send this call alone" in refusal(answers[-1])
