"""No call keeps a reference or a block of memory, whether it succeeds or fails."""

import contextlib
import ctypes
import gc
import pickle
import sys
import weakref
from dataclasses import dataclass
from decimal import Decimal
from typing import Annotated
from uuid import UUID

import formfit
import pydantic
import pytest

SOURCE = {
    "type": "object",
    "properties": {"n": {"maximum": 5}, "tags": {"uniqueItems": True}},
    "required": ["n"],
}
GOOD, BAD = {"n": 1.5, "tags": ["a", "é", 2]}, {"n": 600}
FOREIGN, EXACT = {"n": 1, "x": [object()]}, {"n": Decimal("1.5"), "\ud800": 10**30}
REPLY = "So: {n: 0.12345678901234567890, tags: ['a', 1.5]}"
TOOLS = [{"name": "count", "inputSchema": SOURCE}]


@dataclass
class Count:
    n: int

    def __post_init__(self):
        if self.n > 5:
            raise ValueError("is too many")


class HeapInfo(ctypes.Structure):
    _fields_ = [
        ("first", ctypes.c_size_t * 4),
        ("mapped", ctypes.c_size_t),
        ("before", ctypes.c_size_t * 2),
        ("used", ctypes.c_size_t),
        ("after", ctypes.c_size_t * 2),
    ]


def heap_units():
    """The library's own memory, where glibc tells it, in units of its smallest block."""
    tell = getattr(ctypes.CDLL(None), "mallinfo2", HeapInfo)
    tell.restype = HeapInfo
    heap = tell()
    return (heap.used + heap.mapped) // 32


def clear_interpreter_caches():
    """That of methods keeps up to 4,096 names alive, and earlier tests decide how full it is."""
    (getattr(sys, "_clear_internal_caches", None) or sys._clear_type_cache)()


def stream(schema):
    reading = schema.stream(on_value=lambda *_: None)
    reading.feed('{"n": 9, "tags": [')
    return reading.partial, reading.errors, reading.finish()


class Price(pydantic.BaseModel):
    amount: Annotated[Decimal, pydantic.AfterValidator(lambda amount: Count(amount).n)]


MIXED = formfit.Schema(dict[int, tuple[Count | dict[str, int], set[UUID], Count | None]])
PRICES = formfit.Schema(Price)
FORMATTED = formfit.Schema({"items": {"format": "upper"}}, formats={"upper": str.isupper})


def follow(schema):
    reading = schema.stream()
    for chunk in ('{"tags": [', '"word", ' * 20, '"', "long " * 9, "é", "é", '", {"a": 1', "2}]"):
        reading.feed(chunk)
        assert reading.partial


# Each with the number of its calls: over a million in all.
CALLS = {
    "valid": (300_000, lambda schema: schema.is_valid(GOOD)),
    "invalid": (300_000, lambda schema: schema.is_valid(BAD)),
    "text": (200_000, lambda schema: schema.is_valid_json('{"n": "é"}')),
    "malformed": (100_000, lambda schema: schema.is_valid_json(b"{")),
    "explained": (30_000, lambda schema: schema.validate(BAD)),
    "foreign": (20_000, lambda schema: schema.is_valid(FOREIGN)),
    "exact": (20_000, lambda schema: schema.is_valid(EXACT)),
    "extract": (20_000, lambda schema: schema.extract(REPLY).repairs),
    "no_json": (20_000, lambda schema: schema.extract("Sorry.")),
    "wrong_argument": (2000, lambda schema: schema.extract(GOOD)),
    "output": (2000, lambda schema: schema.output(BAD)),
    "stream": (2000, stream),
    "compile": (2000, lambda _: formfit.Schema(SOURCE, limits={"depth": 9}).source),
    "bad_schema": (2000, lambda _: formfit.Schema({"$ref": "a:b"}, resources={"a:b": {"type": 1}})),
    "inspect": (2000, lambda _: (formfit.inputs(SOURCE), formfit.check(SOURCE, target="openai"))),
    "pickle": (2000, lambda schema: pickle.loads(pickle.dumps(schema.adapt("google"))).notes),
    "restore": (2000, lambda schema: (a := schema.adapt("openai")).restore(a.encode(GOOD))),
    "tools": (2000, lambda _: formfit.Tools(TOOLS).adapt("google").restore("count", BAD)),
    "typed": (2000, lambda _: (s := formfit.Schema(Count)).extract("{n: 1}") and s.validate(BAD)),
    "mixed": (
        2000,
        lambda _: MIXED.extract(f'{{"1": [{{"n": 9}}, ["{UUID(int=1)}"], {{"n": 1}}]}}'),
    ),
    "pydantic": (
        2000,
        lambda _: [
            PRICES.try_extract(f'{{"amount": {n}}}') for n in ("1", "9", "0.12345678901234567891")
        ],
    ),
    "partial": (2000, follow),
    "formats": (2000, lambda _: list(FORMATTED.iter_errors(["A", "b", Decimal(1)]))),
    "ask": (1000, lambda schema: formfit.ask(schema, "Hi", infer=lambda _: GOOD)),
    "ask_fails": (1000, lambda schema: formfit.ask(schema, "Hi", infer=lambda _: BAD)),
}


@pytest.mark.parametrize("name", CALLS)
def test_nothing_leaks(name):
    count, call = CALLS[name]
    schema = formfit.Schema(SOURCE)
    watched = [schema, SOURCE, GOOD, GOOD["tags"], BAD, FOREIGN, REPLY]
    # From 3.12 these are immortal, and their counts mean nothing.
    watched += [None, True, False] if sys.version_info < (3, 12) else []
    watched += [formfit.Schema, formfit.Result, formfit.Problem, formfit.ValidationError]

    def held_after(calls):
        ignore = contextlib.suppress(formfit.Error, TypeError)
        for _ in range(calls):
            with ignore:
                call(schema)
        gc.collect()
        clear_interpreter_caches()
        return [sys.getallocatedblocks(), heap_units(), *map(sys.getrefcount, watched)]

    # A leak shows in every round, unlike a table that happens to grow during one.
    held = held_after(100)
    for _ in range(3):
        before, held = held, held_after(count)
        growth = [now - earlier for earlier, now in zip(before, held, strict=True)]
        # A reference that is given up too often is a fault too.
        if max(growth) < 500 and min(growth[2:]) > -500:
            return
    pytest.fail(f"blocks, heap and references grew by {growth}")


def test_tools_are_freed_with_the_owner_of_their_format():
    class Owner:
        def check(self, text):
            return True

    owner = Owner()
    owner.tools = formfit.Tools(TOOLS, formats={"own": owner.check}).adapt("openai")
    owner = weakref.ref(owner)
    gc.collect()
    assert owner() is None


def test_a_long_stream_of_short_chunks_leaves_no_memory_behind():
    before = heap_units()
    reading = formfit.Schema({"type": "array"}).stream()
    for chunk in ["[", *[f"'{'word' * 1000}',"] * 2200, "1]"]:
        reading.feed(chunk)
    assert len(reading.finish().value) == 2201
    del reading
    assert heap_units() - before < (1 << 20) // 32
