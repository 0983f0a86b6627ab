"""The value so far."""

import copy
import gc
import json
import random
import time

import pytest
from formfit import Schema, _core

WORDS = ["", "a", "é\n", '"', "\\", "😀", "],}", "long " * 9]


def any_value(chance, depth):
    if depth == 0 or chance.random() < 0.25:
        return chance.choice([None, True, -12, 3.25, 1e30, "".join(chance.choices(WORDS, k=3))])
    items = [any_value(chance, depth - 1) for _ in range(chance.choice([0, 1, 3, 20 // depth]))]
    if chance.random() < 0.5:
        return items
    return {f"{chance.choice(WORDS)}{number}": item for number, item in enumerate(items)}


def partial_of(text):
    stream = Schema(True).stream()
    stream.feed(text)
    return stream.partial


@pytest.mark.parametrize("seed", range(24))
def test_each_partial_is_what_a_new_stream_gives_and_never_changes(seed):
    chance = random.Random(seed)
    value = [any_value(chance, 2) for _ in range(chance.choice([3, 20]))]
    spell = [json.dumps, repr, lambda value: json.dumps(value, indent=1, ensure_ascii=False)]
    reply = ('A draft: {"a": [1, 2]}. Now: ' + chance.choice(spell)(value)).encode()[:3000]
    stream, held, at = Schema(True).stream(), [], 0
    while at < len(reply):
        size = chance.choice([1, 1, 4, 30])
        stream.feed(reply[at : at + size])
        at += size
        if chance.random() < 0.8:
            partial = stream.partial
            assert repr(partial) == repr(partial_of(reply[:at]))
            if chance.random() < 0.1:
                held.append((partial, copy.deepcopy(partial)))
    assert all(partial == snapshot for partial, snapshot in held)


def test_finished_parts_are_shared():
    stream = Schema(True).stream()
    stream.feed('{"rows": [{"a": [1]}')
    first = stream.partial
    stream.feed(', {"a": "b')
    assert stream.partial["rows"][0] is first["rows"][0]
    assert first == {"rows": [{"a": [1]}]}


@pytest.mark.parametrize(
    "value",
    [
        {"rows": [{"id": 1}] * 30_000},
        {str(n): n for n in range(30_000)},
        {"text": "word " * 200_000},
    ],
    ids=["list", "dict", "string"],
)
def test_the_work_is_in_proportion_to_the_chunk(value):
    reply, stream = json.dumps(value), Schema(True).stream()
    started = time.process_time()
    for at in range(0, len(reply), 4):
        stream.feed(reply[at : at + 4])
        partial = stream.partial
    assert partial == value
    assert time.process_time() - started < 2


def test_whole_texts_share_their_finished_parts_too():
    partials = _core.Partials()
    first = partials.update('[{"a":1},"x"]')
    assert partials.update('[{"a":1},"xy"]')[0] is first[0]
    assert partials.update(None) is None
    assert partials.update('[{"a":2}]') == [{"a": 2}]


def test_a_stream_in_a_cycle_with_its_partial_is_collected():
    class Watched:
        def __del__(self):
            freed.append(True)

    freed, stream = [], Schema(True).stream()
    stream.feed("[[1], 2")
    stream.partial[0].extend([stream, Watched()])
    del stream
    gc.collect()
    assert freed


def test_what_a_format_raises_on_a_chunk_that_waited_comes_out_of_partial():
    schema = Schema({"properties": {"a": {"format": "code"}}}, formats={"code": {}.__getitem__})
    stream = schema.stream()
    for character in '{"a": "X1" "b":':
        stream.feed(character)
    with pytest.raises(KeyError, match="X1"):
        assert stream.partial
