"""How the guard learns the server's tools."""

import time

import pytest
from mcp_wire import MODERN, STOCK, call, notice, refusal, reply, request, tool

CHANGED = notice("notifications/tools/list_changed")
NEW_STOCK = tool("stock", {"bin": {"type": "string", "pattern": "^[A-Z]"}}, required=["bin"])


def test_the_clients_pages_are_learnt(start):
    guard = start()
    guard.lists(STOCK, nextCursor="2")
    guard.passes(request(1, "tools/list", cursor="2"))
    guard.returns(reply(1, tools=[{**STOCK, "name": "later"}]))
    assert "bin" in refusal(guard.stops(call(2, {})))
    assert "bin" in refusal(guard.stops(call(3, {}, "later")))


def test_the_guard_lists_every_page_for_a_tool_it_has_not_seen(start):
    guard = start()
    guard.client.send(call(1, {}))
    assert guard.answer_listing(tool("a", {}), nextCursor="") == {}
    assert guard.answer_listing(nextCursor='"x"') == {"cursor": ""}
    assert guard.answer_listing(STOCK) == {"cursor": '"x"'}
    assert "bin" in refusal(guard.client.get())
    guard.passes(call(2, {}, "a"))


def test_a_modern_listing_says_who_is_asking(start):
    guard = start()
    guard.client.send(call(1, {}, _meta=MODERN | {"progressToken": 5}))
    assert guard.answer_listing(STOCK, nextCursor="n") == {"_meta": MODERN}
    assert guard.answer_listing() == {"_meta": MODERN, "cursor": "n"}


def test_messages_behind_a_held_call_keep_their_order(start):
    guard = start()
    messages = [call(1, {"bin": 1}), notice("notifications/cancelled", requestId=1), b"noise\n"]
    sent = guard.client.send(*messages)
    guard.answer_listing(STOCK)
    assert b"".join(guard.server.line() for _ in messages) == sent


def test_the_server_can_ask_the_client_something_before_it_lists(start):
    guard = start()
    sent = guard.client.send(call(1, {"bin": 1}))
    asked = guard.server.get()
    guard.returns(request(1, "roots/list"))
    guard.passes(reply(1, roots=[]))
    guard.server.send(reply(asked["id"], tools=[STOCK]))
    assert guard.server.line() == sent


def test_a_tool_that_is_not_listed_is_left_to_the_server(guard):
    sent = guard.client.send(call(1, {}, "stokc"))
    guard.answer_listing(STOCK)
    assert guard.server.line() == sent
    assert guard.events[-1]["decision"] == "unchecked"


def test_a_change_notice_outdates_the_schemas(guard):
    guard.returns(CHANGED)
    guard.client.send(call(1, {"bin": 1}))
    guard.answer_listing(NEW_STOCK)
    assert "/bin" in refusal(guard.client.get())
    guard.passes(call(2, {"bin": "A"}))


def test_a_list_that_a_change_overtook_is_not_trusted(start):
    guard = start()
    guard.passes(request(1, "tools/list"))
    guard.returns(CHANGED)
    guard.returns(reply(1, tools=[STOCK]))
    sent = guard.client.send(call(2, {"bin": "A"}))
    guard.answer_listing(STOCK, nextCursor="2")
    asked = guard.server.get()
    guard.server.send(CHANGED, reply(asked["id"], tools=[]))
    assert guard.answer_listing(NEW_STOCK) == {}
    assert guard.server.line() == sent


def test_a_tool_that_has_gone_is_forgotten(guard):
    guard.lists(tool("other", {}))
    sent = guard.client.send(call(1, {}))
    guard.answer_listing()
    assert guard.server.line() == sent


def test_a_fresh_modern_list_is_trusted(start):
    guard = start()
    guard.lists(STOCK, resultType="complete", ttlMs=600_000)
    assert "bin" in refusal(guard.stops(call(1, {}, _meta=MODERN)))


def test_a_stale_modern_list_refuses_nothing(start):
    guard = start()
    guard.lists(STOCK, resultType="complete", ttlMs=0)
    sent = guard.client.send(call(1, {"bin": "A"}, _meta=MODERN))
    guard.answer_listing(NEW_STOCK, resultType="complete", ttlMs=0)
    assert guard.server.line() == sent


@pytest.mark.parametrize(("lifetime", "pause"), [(20, 0.05), (0, 1.05)])
def test_an_expired_modern_list_passes_nothing(start, lifetime, pause):
    guard = start()
    guard.lists(STOCK, resultType="complete", ttlMs=lifetime)
    time.sleep(pause)
    guard.client.send(call(1, {"bin": 1}, _meta=MODERN))
    guard.answer_listing(NEW_STOCK, resultType="complete", ttlMs=0)
    assert "/bin" in refusal(guard.client.get())


def test_a_call_is_refused_when_the_list_does_not_come(start):
    guard = start("--list-timeout", "0.05")
    guard.client.send(call(1, {"bin": 1}))
    asked = guard.server.get()
    assert "--list-timeout" in refusal(guard.client.get())
    guard.server.send(reply(asked["id"], tools=[STOCK]))
    guard.is_quiet()


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        ('"error":{"code":-32603,"message":"disk full"}', "disk full"),
        ('"result":{}', "no list of tools"),
        ('"result":{"tools":[NaN]}', "NaN"),
    ],
)
def test_a_call_is_refused_when_the_list_fails(start, answer, cause):
    guard = start()
    guard.client.send(call(1, {"bin": 1}))
    guard.server.send(f'{{{answer},"id":"{guard.server.get()["id"]}"}}\n'.encode())
    assert cause in refusal(guard.client.get())
    guard.is_quiet()


@pytest.mark.parametrize("code", [-32601, -32022])
def test_a_server_with_no_list_for_this_client_gets_the_call(start, code):
    guard = start()
    sent = guard.client.send(call(1, {}))
    guard.server.send({"id": guard.server.get()["id"], "error": {"code": code, "message": "no"}})
    assert guard.server.line() == sent


def test_pages_that_go_round_end(start):
    guard = start()
    guard.client.send(call(1, {}, "other"), call(2, {"bin": 1}))
    guard.answer_listing(STOCK, nextCursor="again")
    guard.answer_listing(STOCK, nextCursor="again")
    assert "do not end" in refusal(guard.client.get())
    assert guard.server.get()["id"] == 2


def test_a_list_that_is_too_large_ends(start):
    guard = start("--max-reply-bytes", "4K")
    guard.client.send(call(1, {}))
    for page in "ab":
        guard.answer_listing(tool(page, {}, description="x" * 3000), nextCursor=page)
    assert "--max-reply-bytes" in refusal(guard.client.get())
