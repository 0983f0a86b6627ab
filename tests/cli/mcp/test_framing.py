"""Nothing slips past the guard, and everything else passes as it came."""

import json

import pytest
from mcp_wire import STOCK, call, notice, refusal, reply, request

BAD = b'"params":{"name":"stock","arguments":{"bin":100}}'
CALL = b'{"id":1,"method":"tools/call",%s}' % BAD


@pytest.mark.parametrize(
    "line",
    [
        b"\n",
        b"not JSON \xff C:\\xyz\n",
        b"42\n",
        b"[]\n",
        b'[ {"method":"a"} , 1, {"id":2,"result":{}} ]\r\n',
        b'{"id":1,"method":"x","params":{"n":1.0E+400,"s":"tools/call \\ud800","n":1}}\n',
        b'{"method":"x","params":NaN}\n',
        b'{"method":"x","params":' + b"[" * 9999 + b"]" * 9999 + b"}\n",
    ],
    ids=range(8),
)
def test_other_lines_pass_both_ways(guard, line):
    guard.passes(line)
    guard.returns(line)


@pytest.mark.parametrize(
    "line",
    [
        CALL.replace(b"tools/call", b"tools\\/c\\u0061ll"),
        CALL.replace(b"method", b"m\\u0065thod").replace(b"stock", b"\\u0073tock"),
        b"\xef\xbb\xbf" + CALL,
        b'{"id":1,"method":"tools/call","params":{"name":"stock","arguments":{"bin":1,"bin":1}}}',
    ],
)
def test_a_call_in_disguise_is_judged(guard, line):
    assert "bin" in refusal(guard.stops(line + b"\n"))


@pytest.mark.parametrize(
    "line",
    [
        b'{"id":1,"method":"ping","method":"tools/call",%s}' % BAD,
        b'{"id":1,"method":"tools/call","method":"ping",%s}' % BAD,
        b'{"id":1,"method":"ping","Method":"tools/call",%s}' % BAD,
        b'{"id":1,"METHOD":"tools/call",%s}' % BAD,
        b'{"id":1,"method":["tools/call"],%s}' % BAD,
        CALL.replace(b'"params"', b'"params":{"name":"stock","arguments":{"bin":1}},"params"'),
        CALL.replace(b'"name"', b'"name":"other","name"'),
        CALL.replace(b'"arguments"', b'"arguments":{"bin":1},"\\u0061rguments"'),
        CALL.replace(b'"arguments"', b'"arguments":{"bin":1},"argument\\u017f"'),
        CALL.replace(b"100}", b'1},"_meta":{"a":1,"a":2}'),
        CALL.replace(b'"stock"', b'["stock"]'),
        CALL.replace(b"stock", b"stock\\u0000"),
        CALL.replace(b"tools/call", b"tools/call\\u0000x"),
        CALL.replace(b"method", b"method\\u0000"),
        b'{"id":1,"method":"tools/call"}',
        CALL.replace(b"100", b"NaN"),
        CALL.replace(b"100", b'"\xff"').replace(b"call", b"c\\u0061ll"),
        CALL.replace(b"100", b"NaN").replace(b"method", b"m\\u0065thod"),
        CALL.replace(b"call", b"c\\x61ll"),
        b'{"id":1,"method":"ping"}' + CALL,
        b'{"id":1,"method":"ping","params":\r' + CALL + b"\r}",
    ],
)
def test_a_call_with_no_single_reading_gets_a_protocol_error(guard, line):
    answer = guard.stops(line + b"\n")
    assert (answer["id"], "error" in answer) == (1, True)


def test_a_call_across_several_lines_loses_its_method(guard):
    guard.passes(b'{"id":1,"method":\n')
    guard.client.send(b'"tools/call"\n')
    guard.is_quiet()


def test_a_batch_of_valid_calls_passes_as_it_is(guard):
    guard.passes([call(1, {"bin": 1}), request(2, "ping")])


def test_each_call_of_a_batch_is_judged(start):
    guard = start()
    ping = request(2, "ping")
    guard.client.send([call(1, {}), ping, [call(5, {})], call(3, {"bin": "3"}), call(4, {})])
    guard.answer_listing(STOCK)
    assert guard.server.get() == [ping, call(3, {"bin": 3})]
    assert [(m["id"], "bin" in refusal(m)) for m in guard.client.get()] == [(1, True), (4, True)]
    guard.server.send([reply(2), reply(3, content=[], structuredContent={})])
    pong, result = guard.client.get()
    assert (pong, "left" in refusal(result)) == (reply(2), True)


def test_a_batch_with_nothing_left_is_not_sent(guard):
    (answer,) = guard.stops([call(1, {})])
    assert "bin" in refusal(answer)


def test_a_last_call_with_no_newline_is_judged(guard):
    guard.client.send(CALL)
    guard.client.outgoing.close()
    assert "/bin" in refusal(guard.client.get())


@pytest.fixture
def cramped(start):
    guard = start("--max-reply-bytes", "1K")
    guard.lists(STOCK)
    return guard


def test_a_message_at_the_size_limit_passes(cramped):
    cramped.passes(json.dumps(call(1, {"bin": 1})).encode().ljust(1024) + b"\n")


def test_a_request_that_is_too_large_is_answered(cramped):
    answer = cramped.stops({"method": "x", "params": {"id": 1, "a": "x" * 300_000}, "id": 7})
    assert (answer["id"], "--max-reply-bytes" in answer["error"]["message"]) == (7, True)


def test_a_reply_that_is_too_large_becomes_an_error_for_whoever_awaits_it(cramped):
    cramped.passes(call(1, {"bin": 1}))
    cramped.server.send({"result": {"content": "x" * 300_000}, "id": 1})
    assert "--max-reply-bytes" in refusal(cramped.client.get())
    cramped.returns(request(1, "sampling/createMessage"))
    cramped.client.send(reply(1, content="x" * 2000))
    assert "--max-reply-bytes" in cramped.server.get()["error"]["message"]
    cramped.is_quiet()


def test_a_request_of_the_servers_that_is_too_large_is_answered(cramped):
    cramped.server.send(request(1, "sampling/createMessage", text="x" * 2000))
    assert "--max-reply-bytes" in cramped.server.get()["error"]["message"]
    cramped.is_quiet()


def test_warn_passes_a_message_that_is_too_large(start):
    guard = start("--warn", "--max-reply-bytes", "1K")
    guard.passes(notice("x", text="x" * 100_000))
    guard.returns(reply(1, text="x" * 100_000))
