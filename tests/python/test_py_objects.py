"""Python objects as JSON values."""

import collections
import datetime
import decimal
import enum
import gc
import json
import math
import random
import struct
import time
from decimal import Decimal

import formfit
import numpy
import pytest
from formfit import Schema


class Colour(enum.StrEnum):
    RED = "red"


class Level(enum.IntEnum):
    HIGH = 3


@pytest.mark.parametrize(
    ("schema", "valid", "invalid"),
    [
        ({"type": "integer"}, [1, 1.0, 1e300, 10**5000, Decimal("2.00")], [True, 1.5, "1"]),
        ({"type": "boolean"}, [True, False], [0, 1, None]),
        ({"const": 1}, [1, 1.0, Decimal("1.000")], [True]),
        ({"enum": [[False], {"a": 0}]}, [[False], (False,), {"a": -0.0}], [[0], {"a": False}]),
        ({"uniqueItems": True}, [[1, True], [0, False, ""]], [[1, 1.0], ["", ""], [[1], (1,)]]),
        ({"maximum": 2**53}, [2**53, float(2**53)], [2**53 + 1, 2**63 - 1, 2**64]),
        ({"minimum": -(2**63)}, [-(2**63)], [-(2**63) - 1]),
        ({"multipleOf": 0.01}, [4.35, 19.99, 1e22, Decimal("4.35")], [0.1 + 0.2, 1e-7]),
        ({"maximum": 0.1}, [0.1], [Decimal("0.1000000000000000000001"), 0.10000000000000002]),
        ({"minimum": -1, "maximum": 1}, [-0.5, 0.5, -1e-300], [-1.5, 1.0000000000000002]),
        ({"exclusiveMinimum": 0}, [5e-324, 1.5], [-5e-324, 0.0]),
        ({"const": 1e23}, [10**23], [int(1e23)]),
        ({"maxLength": 1}, ["", "é", "😀", "\ud800", "\0"], ["ab", "\ud800x"]),
        ({"required": ["", "é\0"]}, [{"": 1, "é\0": 2}], [{"": 1, "é": 2}, {"\udc00": 1}]),
        ({"propertyNames": {"enum": ["a"]}, "required": ["a"]}, [{"a": 1}], [{"a": 1, "b": 1}]),
        ({"enum": ["red", 3]}, [Colour.RED, Level.HIGH], ["RED"]),
        ({"required": ["a"]}, [collections.OrderedDict(a=1)], [collections.defaultdict(int)]),
    ],
)
def test_a_value_means_what_its_json_does(schema, valid, invalid):
    schema = Schema(schema)
    assert [schema.is_valid(value) for value in valid] == [True] * len(valid)
    assert [schema.is_valid(value) for value in invalid] == [False] * len(invalid)
    for value in invalid:
        with pytest.raises(formfit.ValidationError):
            schema.validate(value)


def test_a_float_means_its_shortest_spelling():
    chance = random.Random(7)
    numbers = [struct.unpack("d", chance.randbytes(8))[0] for _ in range(2000)]
    numbers += [round(chance.uniform(-1e10, 1e10), chance.randrange(8)) for _ in range(2000)]
    numbers += [round(chance.random(), chance.randrange(8)) for _ in range(2000)]
    for number in filter(math.isfinite, numbers):
        schema = Schema(f'{{"const": {number!r}}}')
        assert schema.is_valid(number)
        assert repr(schema.extract(repr(number)).value) == repr(number)


def test_a_long_number_is_a_float_only_if_that_is_its_shortest_spelling():
    chance = random.Random(11)
    texts = []
    for _ in range(20_000):
        number = chance.uniform(-1, 1) * 10 ** chance.randint(-6, 16)
        texts += [repr(number), f"{number:.17g}", f"{number:.16g}", f"{number:.18g}"]
    texts = [text for text in texts if "." in text]
    reply = f"[{','.join(texts)}]"
    expected = [float(t) if Decimal(repr(float(t))) == Decimal(t) else Decimal(t) for t in texts]
    assert repr(Schema(True).extract(reply).value) == repr(expected)
    assert Schema(list[float]).extract(reply).value == list(map(float, texts))


def test_objects_that_repeat_their_keys_are_ordinary_dicts():
    rows = [{"é": "\xff", "b": "\u0100\ud800", "c": "😀" * n, "d": [n]} for n in range(20)]
    rows += [{"b": n, "é": n, "c": n, "d": n} for n in range(20)]
    made = Schema(True).extract(json.dumps(rows)).value
    assert repr(made) == repr(rows)
    assert all(map(gc.is_tracked, made[:20]))
    made[10].update(e=1, f=2, g=3)
    del made[11]["b"]
    assert made[12:] == rows[12:]
    assert not Schema({"required": ["b"]}).is_valid(made[11])


def looped():
    items = []
    items.append({"again": items})
    return items


NOT_JSON = [
    (float("nan"), "", "nan is not a JSON number"),
    ({"a": [1, float("-inf")]}, "/a/1", "-inf is not a JSON number"),
    ([Decimal("NaN")], "/0", "is not a JSON number"),
    ([numpy.float32("inf")], "/0", "not"),
    ([numpy.timedelta64(1, "s")], "/0", "type timedelta64"),
    ({"a/b": {1: 2}}, "/a~1b", "the key 1 is of type int"),
    ({"when": datetime.date(2024, 1, 1)}, "/when", "type date is not JSON"),
    ({"a": {1}}, "/a", "type set"),
    (b"{}", "", "type bytes"),
    (looped(), "/0/again", "contains itself"),
]
EVERYWHERE = {"items": {"$ref": "#"}, "additionalProperties": {"$ref": "#"}, "maxLength": 9}


@pytest.mark.parametrize(("value", "location", "words"), NOT_JSON)
def test_what_is_not_json_has_no_verdict_where_a_keyword_looks(value, location, words):
    for schema, given, above in (
        (EVERYWHERE, value, ""),
        ({"uniqueItems": True}, [0, value], "/1"),
        ({"not": {"const": [1]}}, [value], "/0"),
    ):
        with pytest.raises(formfit.NotJSON, match=words) as caught:
            Schema(schema).is_valid(given)
        assert caught.value.errors[0].instance_location == above + location


@pytest.mark.parametrize("value", [each[0] for each in NOT_JSON[:-1]])
@pytest.mark.parametrize(
    "rest",
    [
        {},
        {"additionalProperties": {"title": "Any"}},
        {"allOf": [{"properties": {"b": {}}}], "unevaluatedProperties": False},
    ],
)
def test_what_no_keyword_looks_at_may_be_anything(value, rest):
    schema = Schema({"properties": {"a": {"type": "integer"}}, **rest})
    assert schema.is_valid({"b": value, "a": 1})
    with pytest.raises(formfit.ValidationError, match=r"^/a: .*integer.*$"):
        schema.validate({"b": value, "a": "x"})


def test_numpys_values_are_the_json_that_they_print_as():
    value = [numpy.int8(-3), numpy.uint64(2**64 - 1), numpy.float32(0.1), numpy.float64(2.5)]
    value += [numpy.bool_(True), numpy.str_("é"), numpy.array([[1, 2]]), numpy.array(7)]
    meant = [-3, 2**64 - 1, 0.1, 2.5, True, "é", [[1, 2]], 7]
    assert Schema({"const": meant}).is_valid(value)
    assert Schema({"prefixItems": [{"const": each} for each in meant]}).is_valid(value)
    assert json.loads(formfit._core.dumps(value)) == meant
    assert not Schema({"type": "integer"}).is_valid(numpy.bool_(True))


def test_an_object_may_change_while_it_is_judged():
    class Vandal(dict):
        def __iter__(self):
            return iter(self.keys())

        def keys(self):
            value.clear()
            return []

    value = [Vandal(), *(f"text number {n}" for n in range(1000))]
    assert Schema({"items": {"maxProperties": 0, "pattern": "^text"}}).is_valid(value)


def nested(depth):
    value = []
    for _ in range(depth - 1):
        value = [value]
    return value


def test_nesting_past_the_limit_is_undecided():
    schema = Schema({"items": {"$ref": "#"}})
    assert schema.is_valid(nested(512))
    for depth in (513, 5000):
        with pytest.raises(formfit.Undecided, match=r'512.*limits={"depth"'):
            schema.is_valid(nested(depth))
    assert Schema({"items": {"$ref": "#"}}, limits={"depth": 1000}).is_valid(nested(1000))


def test_a_list_that_doubles_at_each_level_meets_the_size_limit():
    value = [0]
    for _ in range(60):
        value = [value, value]
    with pytest.raises(formfit.Undecided):
        Schema(EVERYWHERE, limits={"document_bytes": 100_000}).is_valid(value)


@pytest.mark.parametrize("seed", range(40))
def test_an_object_has_the_errors_that_its_text_has(seed):
    chance = random.Random(seed)
    row = {"type": "object", "properties": {"n": {"minimum": 1}}, "required": ["n"]}
    rules = [
        {},
        {"maxItems": 3},
        {"minItems": 9},
        {"uniqueItems": True},
        {"contains": {"const": 1}},
        {"allOf": [{"items": {"maxProperties": 0}}]},
    ]
    rows = {"items": {"$ref": "#/$defs/row"}, **chance.choice(rules)}
    table = chance.choice([rows, {"anyOf": [rows, {"type": "null"}]}, {"items": rows}])
    schema = Schema(
        {"properties": {"a": table, "b": rows}, "required": ["c"], "$defs": {"row": row}}
    )
    kinds = [{"n": 1}] * 6 + [{"n": 0}, {}, None, [{"n": 2}, {"n": 0}]]
    value = {name: chance.choices(kinds, k=6) for name in "ab"}
    with pytest.raises(formfit.ValidationError) as caught:
        schema.validate_json(json.dumps(value))
    assert [error[:4] for error in schema.iter_errors(value)] == [
        error[:4] for error in caught.value.errors
    ]


def test_errors_in_an_object_have_locations_but_no_offsets():
    with pytest.raises(formfit.ValidationError) as caught:
        Schema({"properties": {"days": {"maximum": 14}}}).validate({"days": 30})
    message = "must be at most 14, got 30"
    problem = ("/days", "/properties/days/maximum", "maximum", message, None, None, None)
    assert caught.value.errors == [problem]
    assert str(caught.value) == f"/days: {message}"


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("12", 12),
        ("-0.0", -0.0),
        ("4.35", 4.35),
        ("1e30", 1e30),
        ("123456789012345678901234567890", 123456789012345678901234567890),
        ("0.12345678901234567890", Decimal("0.12345678901234567890")),
        ("1e999", Decimal("1e999")),
        ("1e-999", Decimal("1e-999")),
        ("9" * 5000, Decimal("9" * 5000)),
    ],
    ids=lambda given: str(given)[:12],
)
def test_an_extracted_number_is_never_rounded(text, value):
    with decimal.localcontext(prec=3):
        result = Schema({"type": "array"}).extract(f"[{text}]")
    assert repr(result.value) == repr([value])
    assert result.json == f"[{text}]"


def test_an_integer_of_a_million_digits_is_exact_and_quick():
    schema = formfit.Schema('{"const": -1e1000000}')
    number = -(10**1_000_000)
    started = time.process_time()
    assert schema.is_valid(number)
    assert not schema.is_valid(number + 1)
    assert time.process_time() - started < 8


def test_a_container_that_is_held_many_times_counts_each_time():
    row = [Decimal(1)] * 10_000
    value = {"a": row, "b": [row, row], "c": row}
    assert json.loads(formfit._core.dumps(value)) == value
    with pytest.raises(formfit.Undecided, match="depth"):
        Schema(EVERYWHERE, limits={"depth": 2}).is_valid(value)
    for _ in range(60):
        value = [value, value]
    with pytest.raises(formfit.Undecided, match="document_bytes"):
        Schema(EVERYWHERE, limits={"document_bytes": 10**6}).is_valid(value)


def test_objects_that_start_with_one_key_keep_their_own_others():
    shapes = [["id", "a"], ["id"], ["id", "a", "b"], ["id", "b"], [], ["id", "a" * 40]]
    rows = [dict.fromkeys(keys, n) for n in range(3) for keys in shapes for _ in range(4)]
    assert repr(Schema(True).extract(json.dumps(rows)).value) == repr(rows)


@pytest.mark.parametrize("bottom", [{}, 1])
def test_a_dict_that_two_keywords_reach_at_each_level_is_quickly_judged(bottom):
    again = {"$ref": "#"}
    schema = Schema(
        {"type": "object", "properties": {"a": again}, "patternProperties": {"a": again}}
    )
    value = bottom
    for _ in range(60):
        value = {"a": value}
    start = time.process_time()
    for _ in range(100):
        assert schema.is_valid(value) == (bottom == {})
    assert time.process_time() - start < 3
