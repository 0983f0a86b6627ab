"""Schemas made from pydantic models, dataclasses and TypedDicts."""

import enum
import gc
import json
import pickle
import re
import subprocess
import sys
from dataclasses import InitVar, dataclass, field
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal
from typing import Annotated, Any, Generic, Literal, NotRequired, TypedDict, TypeVar
from uuid import UUID

import formfit
import pydantic
import pytest
from formfit import Schema
from targets import TARGETS


class Size(enum.Enum):
    SMALL = "small"
    LARGE = "large"


@dataclass
class Card:
    kind: Literal["card"]
    last_digits: str


@dataclass
class Cash:
    kind: Literal["cash"]
    change: int = 0


@dataclass
class OrderClass:
    """One order."""

    total: Decimal
    day: date
    at: datetime
    size: Size
    payment: Card | Cash
    counts: dict[str, int]
    parts: list["OrderClass"] = field(default_factory=list)


class OrderDict(TypedDict):
    total: Decimal
    day: date
    at: datetime
    size: Size
    payment: Card | Cash
    counts: dict[str, int]
    parts: NotRequired[list["OrderDict"]]


class OrderModel(pydantic.BaseModel):
    total: Decimal
    day: date
    at: datetime
    size: Size
    payment: Annotated[Card | Cash, pydantic.Field(discriminator="kind")]
    counts: dict[str, int]
    parts: list["OrderModel"] = []


PART = {
    "total": Decimal("0.12345678901234567890123"),
    "day": "2024-02-29",
    "at": "2024-02-29T10:30:00",
    "size": "small",
    "payment": {"kind": "cash"},
    "counts": {},
}
ORDER = {
    "total": "19.90",
    "day": "2024-03-01",
    "at": "2024-03-01T08:00:00Z",
    "size": "large",
    "payment": {"kind": "card", "last_digits": "0042"},
    "counts": {"tea": 2, "a/b": 1},
    "parts": [PART],
}


def order_as(kind):
    part = kind(
        total=PART["total"],
        day=date(2024, 2, 29),
        at=datetime(2024, 2, 29, 10, 30),
        size=Size.SMALL,
        payment=Cash("cash"),
        counts={},
    )
    return kind(
        total=Decimal("19.90"),
        day=date(2024, 3, 1),
        at=datetime(2024, 3, 1, 8, tzinfo=UTC),
        size=Size.LARGE,
        payment=Card("card", "0042"),
        counts=ORDER["counts"],
        parts=[part],
    )


each_kind = pytest.mark.parametrize("kind", [OrderModel, OrderClass, OrderDict])


@each_kind
@pytest.mark.parametrize("target", TARGETS)
def test_an_instance_comes_back_through_each_target(kind, target):
    adapted = Schema(kind).adapt(target)
    assert adapted.restore(adapted.encode(order_as(kind))).value == order_as(kind)
    reply = adapted.encode(ORDER)
    assert Schema(adapted.schema, dialect="genai" if target == "google" else None).is_valid(reply)
    assert adapted.restore(reply).value == order_as(kind)


@each_kind
def test_a_typed_schema_pickles(kind):
    schema = pickle.loads(pickle.dumps(Schema(kind)))
    assert schema.extract(formfit._core.dumps(ORDER)).value == order_as(kind)


@each_kind
@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("day", "2023-02-29"),
        ("at", "2024"),
        ("at", "2024-13-01T00:00:00"),
        ("at", "2024-01-01T00:00:00.1234567"),
        ("total", "lots"),
        ("size", "huge"),
    ],
)
def test_a_value_that_the_type_cannot_hold_is_invalid(kind, name, value):
    order = {**ORDER, "parts": [{**PART, name: value}]}
    assert not Schema(kind).is_valid(order)
    with pytest.raises(formfit.ValidationError) as caught:
        Schema(kind).validate(order)
    assert {error.instance_location for error in caught.value.errors} == {f"/parts/0/{name}"}


@pytest.mark.parametrize(
    ("hint", "text", "value"),
    [
        (list[int], "[1.0, 1.23456789e18]", [1, 1234567890000000000]),
        (list[float | int], "[9007199254740993, 0.5]", [9007199254740993, 0.5]),
        (list[Decimal], "[12.50]", [Decimal("12.50")]),
        (tuple[int, str], '[1, "a"]', (1, "a")),
        (set[UUID], json.dumps([str(UUID(int=1))]), {UUID(int=1)}),
        (dict[int, time], '{"-1": "09:30"}', {-1: time(9, 30)}),
        (dict[Size, Any], '{"small": [0.5]}', {Size.SMALL: [0.5]}),
        (list[Literal[1, True, None]], "[true, 1.0, null]", [True, 1, None]),
        (list[date | str | None], '["2024-01-01", "soon", null]', [date(2024, 1, 1), "soon", None]),
        (list[timedelta], '["-PT1.5S"]', [timedelta(seconds=-1.5)]),
        (list[pydantic.PositiveInt], "[1.23456789012e18]", [1234567890120000000]),
    ],
)
def test_other_hints(hint, text, value):
    assert repr(Schema(hint).extract(text).value) == repr(value)


@pytest.mark.parametrize(
    ("hint", "text"),
    [
        (list[float], "[1e999]"),
        (list[pydantic.PositiveFloat], "[1e999]"),
        (list[int], "[1e999999999]"),
        (list[int], "[1e4000]"),
        (list[pydantic.PositiveInt], "[1e999999999]"),
        (set[Decimal], '[1, "1"]'),
        (dict[int, pydantic.PositiveInt], '{"1": 1, "01": 2}'),
        (set[Any], "[[1]]"),
        (Cash, '{"kind": "cash", "tip": 3}'),
    ],
)
def test_nothing_is_lost_on_the_way_to_an_instance(hint, text):
    with pytest.raises(formfit.ValidationError):
        Schema(hint).extract(text)


class Quote(pydantic.BaseModel, strict=True):
    text: str = pydantic.Field(alias="the text")
    day: date | None = None
    price: Decimal | None = None

    @pydantic.field_validator("text")
    @classmethod
    def is_in_the_source(cls, text, info):
        if text not in info.context["source"]:
            raise ValueError("is not in the source")
        return text


def test_validators_are_checks_and_get_the_context():
    schema, context = Schema(list[Quote | int]), {"source": "to be or not"}
    assert schema.is_valid([{"the text": "or not"}], context=context)
    assert not schema.is_valid_json('[{"the text": "maybe"}]', context=context)
    with pytest.raises(formfit.ValidationError, match="/0/the text: is not in the source"):
        schema.extract('[{"the text": "maybe"}]', context=context)


def test_a_typed_dict_may_hold_pydantics_types():
    other = pydantic.create_model("Quote", line=(int, ...))

    class Page(TypedDict):
        quotes: list[Quote]
        others: list[other]
        number: Annotated[NotRequired[int], pydantic.Field(gt=0)]

    schema, context = Schema(Page), {"source": "to be"}
    page = {"quotes": [{"the text": "be"}], "others": [{"line": 1}]}
    value = schema.extract(json.dumps(page), context=context).value
    assert (value["quotes"][0].text, value["others"]) == ("be", [other(line=1)])
    assert not schema.is_valid({**page, "number": 0}, context=context)
    assert not schema.is_valid({**page, "extra": 0}, context=context)
    with pytest.raises(formfit.ValidationError, match="/quotes/0/the text: is not in the source"):
        schema.validate(page, context={"source": ""})


def test_a_strict_model_keeps_every_digit():
    reply = '{"the text": "", "day": "2024-01-01", "price": 1.00000000000000000001}'
    quote = Schema(Quote).extract(reply, context={"source": ""}).value
    assert (quote.day, quote.price) == (date(2024, 1, 1), Decimal("1.00000000000000000001"))


def test_a_validators_error_goes_back_to_the_model():
    prompts, replies = [], iter(['{"the text": "maybe"}', '{"the text": "be"}'])

    def infer(prompt):
        prompts.append(prompt)
        return next(replies)

    answer = formfit.ask(Quote, "Quote it.", infer=infer, context={"source": "to be"})
    assert answer.value.text == "be"
    assert "/the text: is not in the source" in prompts[1]


def test_a_bug_in_a_validator_is_not_a_verdict():
    with pytest.raises(TypeError):
        Schema(Quote).is_valid({"the text": "a"})


def test_post_init_is_a_check():
    @dataclass
    class Span:
        start: Annotated[int, "The first line"]
        end: int

        def __post_init__(self):
            if self.end < self.start:
                raise ValueError("must not end before it starts")

    assert Schema(Span).source["properties"]["start"]["description"] == "The first line"
    with pytest.raises(formfit.ValidationError, match=r"^/1: must not end before it starts$"):
        Schema(list[Span]).validate([{"start": 1, "end": 2}, {"start": 2, "end": 1}])


@dataclass
class OwnInit:
    size: int

    def __init__(self, size):
        self.size = size * 2


@dataclass
class Inherited:
    size: int
    tags: list[str] = field(default_factory=list)


class OwnSetter(Inherited):
    def __setattr__(self, name, value):
        super().__setattr__(name, value * 2)


class LatePostInit(Inherited):
    def __post_init__(self):
        raise ValueError("the inherited __init__ never calls this")


@dataclass
class Scaled:
    size: InitVar[int]
    double: int = field(init=False)

    def __post_init__(self, size):
        self.double = size * 2


@pytest.mark.parametrize("kind", [OwnInit, Inherited, OwnSetter, LatePostInit, Scaled])
def test_a_dataclass_is_what_calling_it_gives(kind):
    first, second = Schema(list[kind]).extract('[{"size": 2}, {"size": 2}]').value
    assert list(vars(first).items()) == list(vars(kind(size=2)).items())
    assert getattr(first, "tags", None) is not getattr(second, "tags", ...)


def test_a_type_refuses_what_its_schema_was_told_to_let_through():
    assert not Schema(list[date | UUID], formats="annotate").is_valid(["soon"])
    assert not Schema(UUID, formats="annotate").is_valid("x" * 36)
    assert not Schema(tuple[int, date], dialect="draft7").is_valid(["a", 1])


def test_a_dataclass_needs_no_pydantic():
    code = """
import dataclasses, datetime, sys
sys.modules["pydantic"] = None
import formfit
Point = dataclasses.make_dataclass("Point", [("x", int)])
print(formfit.Schema(Point).extract("{x: 1}").value)
formfit.Schema(datetime.timedelta)
"""
    done = subprocess.run([sys.executable, "-c", code], text=True, capture_output=True, check=False)
    assert done.stdout == "Point(x=1)\n"
    assert "pip install pydantic" in done.stderr


T = TypeVar("T")


class Page(TypedDict, Generic[T]):
    first: T
    rest: list[T]


@dataclass
class Chain(Generic[T]):
    value: T
    next: "Chain[T] | None" = None


class Tag(TypedDict):
    tag: str


class Pet(pydantic.BaseModel):
    legs: int


class Measure(pydantic.BaseModel):
    size: float = float("inf")
    count: int = 0
    other: Any = None

    @pydantic.field_validator("size", mode="before")
    @classmethod
    def doubled(cls, size):
        return size * 2.0


class Nested(pydantic.BaseModel):
    first: int = pydantic.Field(0, validation_alias=pydantic.AliasPath("items", 0))
    inner: "Nested | None" = None


@dataclass
class Odd:
    depth: int
    inner: "Odd | Even | None"

    def __post_init__(self):
        if self.depth % 2 != (type(self) is Odd):
            raise ValueError("has the wrong parity")


class Even(Odd):
    pass


def matching(pattern):
    return Annotated[str, pydantic.Field(pattern=pattern)]


@pytest.mark.parametrize(
    ("hint", "reply", "value"),
    [
        (
            Page[date],
            '{"first": "2025-03-01", "rest": []}',
            {"first": date(2025, 3, 1), "rest": []},
        ),
        (Chain[int], '{"value": "1", "next": {"value": 2}}', Chain(1, Chain(2))),
        (list[Pet | Tag], '[{"tag": "a"}, {"legs": 4}]', [{"tag": "a"}, Pet(legs=4)]),
        (Measure | Pet | Tag, '{"tag": "a"}', {"tag": "a"}),
        (Measure | Pet | Tag, '{"legs": 4}', Pet(legs=4)),
        (tuple[()], "[]", ()),
        (Nested, '{"first": 3}', Nested(items=[3])),
        (Measure, '{"size": 1e20, "other": 6.02e23}', Measure(size=1e20, other=6.02e23)),
        (Measure, '{"count": 1e23}', Measure(count=10**23)),
        (Measure, '{"count": 1.2345678901234568e18}', Measure(count=1234567890123456800)),
        (matching(r"^\w+$"), '"Zoë"', "Zoë"),
        (matching("(?i)^abc$"), '"ABC"', "ABC"),
        (matching(re.compile("^abc$", re.IGNORECASE)), '"ABC"', "ABC"),
        (dict[float, int], '{"1": 1, "1.5": 2}', {1.0: 1, 1.5: 2}),
    ],
)
def test_a_type_takes_what_it_means(hint, reply, value):
    assert Schema(hint).extract(reply).value == value


@pytest.mark.parametrize(
    ("hint", "text"),
    [
        (Page[date], '{"first": "2025-03-01", "rest": [1]}'),
        (Chain[int], '{"value": 1, "nxet": null}'),
        (tuple[()], "[1]"),
        (datetime, '"2025-03-01T10:00:00+01:75"'),
        (list[pydantic.PositiveFloat], f"[{10**400}]"),
        (matching(r"^\w+$"), '"a b"'),
        (dict[float, int], '{"1": 1, "1.0": 2}'),
        (list[dict[UUID, Pet]], json.dumps([{c * 32: {"legs": 4} for c in "aA"}])),
    ],
)
def test_a_type_refuses_what_it_would_change_or_cannot_hold(hint, text):
    assert not Schema(hint).is_valid_json(text)


def test_a_field_that_pydantic_describes_encodes():
    @dataclass
    class Wait:
        length: timedelta

    assert Schema(Wait).adapt("openai").encode(Wait(timedelta(days=1))) == {"length": "P1D"}


def test_nested_unions_that_their_types_settle_take_no_exponential_time():
    value = None
    for depth in range(80):
        value = {"depth": depth, "inner": value}
    made = Schema(Odd).extract(json.dumps(value)).value
    assert (type(made.inner), type(made.inner.inner)) == (Even, Odd)


def test_a_value_too_deep_for_pydantic_is_undecided():
    with pytest.raises(formfit.Undecided, match="nested more deeply"):
        Schema(Nested).is_valid_json('{"inner":' * 300 + "null" + "}" * 300)


@pytest.mark.parametrize(("hint", "make"), [(set[int], list), (dict[int, None], dict.fromkeys)])
def test_numbers_whose_hashes_collide_meet_a_limit(hint, make):
    assert len(Schema(hint).extract(json.dumps(make(range(1500)))).value) == 1500
    numbers = (n * sys.hash_info.modulus for n in range(1500))
    assert Schema(hint).try_extract(json.dumps(make(numbers))).status == "undecided"


def test_the_users_own_code_runs_with_the_collector_on():
    seen = []

    def note(value=0):
        seen.append(gc.isenabled())
        return value

    class Checked(pydantic.BaseModel):
        days: Annotated[int, pydantic.AfterValidator(note)]

    class Defaulted(pydantic.BaseModel):
        nights: int = pydantic.Field(default_factory=note)

    class Finished(pydantic.BaseModel):
        def model_post_init(self, _):
            note()

    class Plain(pydantic.BaseModel):
        days: int

    for model in (Checked, Defaulted, Finished, Plain):
        schema = Schema(model)
        seen.clear()
        schema.extract("{}" if model in (Defaulted, Finished) else '{"days": 3}')
        assert seen == [True] * (model is not Plain)
        assert gc.isenabled()
