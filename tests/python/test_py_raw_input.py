"""What a pydantic model would drop in silence, and what it reads for itself."""

import dataclasses
import enum
import json
from collections.abc import Iterable
from datetime import date, datetime
from decimal import Decimal
from typing import Annotated, Any, Literal, NotRequired

import formfit
import pydantic
import pytest
from formfit import Schema
from pydantic import AliasChoices, AliasPath, BaseModel, Field, TypeAdapter
from targets import TARGETS
from typing_extensions import ReadOnly, TypeAliasType, TypedDict

pytestmark = pytest.mark.filterwarnings("ignore:.*ReadOnly")


class Person(BaseModel):
    name: str | None = None
    age: int | None = None


@dataclasses.dataclass
class PersonClass:
    name: str | None = None
    age: int | None = None


class PersonDict(TypedDict):
    name: ReadOnly[NotRequired[str | None]]


PersonAlias = TypeAliasType("PersonAlias", Person)
ClassAlias = TypeAliasType("ClassAlias", PersonClass)
Tree = TypeAliasType("Tree", "list[Tree] | PersonClass")
ROUTES = [
    Person,
    PersonAlias,
    Annotated[Person, Field(description="Someone")],
    Person | None,
    pydantic.RootModel[Person],
    pydantic.dataclasses.dataclass(PersonClass),
    TypeAdapter(PersonClass),
    TypeAdapter(PersonDict),
]
CLOSED_ROUTES = [PersonClass, ClassAlias, PersonDict]


def name_in(value):
    value = getattr(value, "root", value)
    return value["name"] if isinstance(value, dict) else value.name


@pytest.mark.parametrize("hint", ROUTES + CLOSED_ROUTES)
@pytest.mark.parametrize("reply", ['{"Name": "Ann"}', '{"result": {"name": "Ann"}}'])
def test_a_model_is_fitted_as_if_it_were_closed(hint, reply):
    result = Schema(hint).extract(reply)
    assert name_in(result.value) == "Ann"
    assert result.repairs


@pytest.mark.parametrize("hint", ROUTES)
def test_a_member_that_is_left_out_is_a_repair(hint):
    result = Schema(hint).extract('{"name": "Ann", "colour": "red"}')
    assert [note[:2] for note in result.repairs] == [("member_dropped", "/colour")]
    assert Schema(hint).is_valid({"name": "Ann", "colour": "red"})


@pytest.mark.parametrize("hint", ROUTES + CLOSED_ROUTES)
def test_an_object_with_no_declared_member_is_refused(hint):
    assert Schema(hint).try_extract('{"error": "not found"}').status == "invalid"


def test_an_alias_may_refer_to_itself():
    assert Schema(Tree).extract('[[{"Age": 3}], []]').value == [[PersonClass(age=3)], []]


def test_a_model_that_allows_other_members_keeps_them():
    class Loose(Person, extra="allow"):
        pass

    result = Schema(Loose).extract('{"Name": "Ann"}')
    assert (result.value.model_extra, result.repairs) == ({"Name": "Ann"}, [])


@pytest.mark.parametrize("target", TARGETS)
def test_a_restyled_flag_is_restored(target):
    class Cancel(BaseModel):
        order: str
        dry_run: bool = False

    reply = '{"order": "A1", "dryRun": true}'
    assert Schema(Cancel).adapt(target).restore(reply).value.dry_run is True


class Colour(enum.Enum):
    RED = "red"

    @classmethod
    def _missing_(cls, value):
        return cls.RED if value == "crimson" else None


def split(text):
    return text.split("|") if isinstance(text, str) else text


def unwrapped(value, handler):
    return handler(split(value))


class Paint(BaseModel):
    before: Annotated[list[str], pydantic.BeforeValidator(split), Field(min_length=2)] = []
    wrap: Annotated[list[str], pydantic.WrapValidator(unwrapped)] = []
    plain: Annotated[
        list[str], pydantic.PlainValidator(split, json_schema_input_type=list[str])
    ] = []
    colour: Colour | None = None
    code: Annotated[str, pydantic.StringConstraints(strip_whitespace=True, max_length=2)] = ""
    either: int = Field(0, validation_alias=AliasChoices("either", "other"))
    deep: int = Field(0, validation_alias=AliasPath("sizes", 0))
    litres: int = 0


class Named(BaseModel, populate_by_name=True, str_strip_whitespace=True):
    short_name: str = Field(alias="shortName", pattern="^[a-z]+$")
    owner: Person | None = Field(None, alias="theOwner")


class Pair(BaseModel):
    kind: Literal["pair"] = "pair"
    left: int

    @pydantic.model_validator(mode="before")
    @classmethod
    def from_old_name(cls, given):
        return {"left": given["LEFT"] + 1} if "LEFT" in given else given


class Single(BaseModel):
    kind: Literal["single"]


class Greeting(BaseModel):
    text: str = ""

    def __init__(self, **given):
        super().__init__(text=given.get("greeting", ""))


@pytest.mark.parametrize(
    ("hint", "value"),
    [
        (Paint, {"before": "red|green", "wrap": "a|b", "plain": "c|d"}),
        (Paint, {"colour": "crimson", "code": "  ab "}),
        (Paint, {"other": 2, "sizes": [3]}),
        (Named, {"short_name": " ann ", "owner": {"name": "Ann"}}),
        (Named, {"shortName": "ann"}),
        (list[Pair], [{"LEFT": 1}]),
        (Annotated[Pair | Single, Field(discriminator="kind")], {"kind": "single"}),
        (Greeting, {"greeting": "Hi"}),
    ],
)
def test_a_model_that_reads_its_raw_input_sees_it_unfitted(hint, value):
    result = Schema(hint).extract(json.dumps(value))
    assert (result.value, result.repairs) == (TypeAdapter(hint).validate_python(value), [])
    assert Schema(hint).is_valid(value)


class Sized(BaseModel):
    size: int = Field(validation_alias=AliasChoices(AliasPath("sizes", 0), "size"))


class Shifted(BaseModel, populate_by_name=True):
    a: int = Field(alias="b")
    b: int = Field(alias="c")


class Both(BaseModel):
    either: int
    other: int


@pytest.mark.parametrize(
    ("hint", "value", "location"),
    [
        (Named, {"shortName": "ann", "short_name": "bo"}, ""),
        (Paint, {"other": 2, "either": 1}, ""),
        (Sized, {"sizes": [1], "size": 2}, ""),
        (Paint | Single, {"other": 2, "either": 1}, ""),
        (list[Paint], [{"other": 1}, {"either": 1}, {"either": 1, "other": 2}], "/2"),
    ],
)
def test_two_names_of_one_field_must_not_differ(hint, value, location):
    [error] = Schema(hint).try_extract(json.dumps(value)).errors
    assert (error.instance_location, "are one field" in error.message) == (location, True)
    assert not Schema(hint).is_valid(value)


@pytest.mark.parametrize(
    ("hint", "value"),
    [
        (Named, {"shortName": "ann", "short_name": "ann"}),
        (Sized, {"sizes": [], "size": 2}),
        (Shifted, {"b": 1, "c": 2}),
        (Paint | Both, {"either": 1, "other": 2}),
    ],
)
def test_two_names_are_taken_where_no_value_is_lost(hint, value):
    assert Schema(hint).extract(json.dumps(value)).value == TypeAdapter(hint).validate_python(value)


@pytest.mark.parametrize(
    ("hint", "value"),
    [
        (Paint, {"before": "red"}),
        (Paint, {"colour": "RED"}),
        (Paint, {"code": " abc "}),
        (Named, {}),
    ],
)
def test_its_refusal_stands(hint, value):
    assert Schema(hint).try_extract(json.dumps(value)).status == "invalid"


def test_its_other_fields_are_still_fitted():
    paint = Schema(Paint).extract('{"Litres": "3", "before": "a|b"}').value
    assert (paint.litres, paint.before) == (3, ["a", "b"])
    assert Schema(Named).extract('{"shortName": "a", "owner": {"Age": 3}}').value.owner.age == 3


def test_a_dataclass_asks_an_enum_for_a_missing_member():
    tin = dataclasses.make_dataclass("Tin", [("colour", Colour)])
    assert Schema(tin).extract('{"colour": "crimson"}').value.colour is Colour.RED
    assert not Schema(tin).is_valid({"colour": "blue"})


def test_a_language_model_is_still_shown_the_declared_type():
    prompts = []
    formfit.ask(Paint, "Paint.", infer=lambda prompt: prompts.append(prompt) or "{}")
    adapted = Schema(Paint).adapt("anthropic").schema
    listed = formfit.Tools([Paint]).definitions
    assert "x-formfit" not in json.dumps([Schema(Paint).source, adapted])
    assert "x-formfit-shown" not in prompts[0] + json.dumps(listed)
    assert adapted["properties"]["wrap"]["type"] == "array"


@pytest.mark.parametrize("target", TARGETS)
def test_raw_input_is_restored_unfitted(target):
    restored = Schema(Paint).adapt(target).restore('{"wrap": "red|green", "litres": 1}')
    assert restored.value.wrap == ["red", "green"]


class Even(BaseModel):
    number: int

    @pydantic.field_validator("number")
    @classmethod
    def is_even(cls, number):
        assert number % 2 == 0, "must be even"
        return number


class Batch(BaseModel):
    items: Iterable[Even] = Field(alias="theItems")


def test_the_items_of_an_iterable_are_checked():
    assert list(Schema(Iterable[Even]).extract('[{"number": 2}]').value) == [Even(number=2)]
    assert list(Schema(Batch).extract('{"theItems": [{"number": 2}]}').value.items) == [
        Even(number=2)
    ]
    assert not Schema(Iterable[Even]).is_valid([{"number": 3}])
    with pytest.raises(formfit.ValidationError, match=r"^/0/theItems/1/number: must be even"):
        Schema(list[Batch]).validate([{"theItems": [{"number": 2}, {"number": 3}]}])


class Reading(BaseModel):
    latitude: float
    price: Decimal = Decimal(0)
    day: date | str = ""
    count: pydantic.StrictInt = 0
    other: Any = None


def test_a_long_number_does_not_change_how_its_neighbours_are_read():
    text = '{"latitude": 51.507350900000002, "day": "2024-01-01", "other": [0.10000000000000001]}'
    assert repr(Schema(Reading).extract(text).value) == repr(Reading.model_validate_json(text))
    assert not Schema(Reading).is_valid_json('{"latitude": 51.507350900000002, "count": 1.0}')
    exact = Schema(Reading).extract('{"latitude": 1, "price": 51.507350900000002}').value
    assert exact.price == Decimal("51.507350900000002")


def test_a_decimal_that_would_be_taken_for_a_string_is_refused_and_not_rounded():
    schema = Schema(TypeAdapter(Decimal | str))
    assert schema.extract("0.5").value == Decimal("0.5")
    assert schema.try_extract("0.12345678901234567891").status == "invalid"


def test_a_function_is_never_run():
    def delete(path: str, day: date | None = None):
        pytest.fail("it ran")

    schema = Schema(TypeAdapter(delete))
    assert schema.is_valid({"path": "a"})
    assert not schema.is_valid({"day": "2024-01-01"})
    assert schema.extract('{"path": "a", "day": "2024-01-01"}').value["day"] == date(2024, 1, 1)


@pytest.mark.parametrize("target", TARGETS)
def test_an_instance_encodes_under_the_names_that_it_is_read_from(target):
    class Inner(BaseModel):
        size: int = Field(validation_alias="in", serialization_alias="out")
        secret: str = Field(exclude=True)

    class Outer(BaseModel):
        parts: list[Inner] = Field(validation_alias=AliasChoices(AliasPath("a", 0), "b"))

    outer = Outer.model_validate({"b": [{"in": 1, "secret": "s"}]})
    adapted = Schema(Outer).adapt(target)
    assert adapted.restore(adapted.encode(outer)).value == outer


@pytest.mark.parametrize("hint", [datetime, TypeAdapter(datetime)])
def test_a_bad_time_is_described_in_words(hint):
    assert "such as 2025-03-01T14:30:00" in Schema(hint).try_extract('"next week"').feedback


class Parcel(BaseModel):
    postcode: str
    weight: int

    @pydantic.model_validator(mode="before")
    @classmethod
    def see(cls, data):
        return data


def test_a_tagged_call_gets_its_types_from_a_model_that_reads_its_input():
    tags = "<parameter=postcode>1500</parameter><parameter=weight>3</parameter>"
    reply = f"<tool_call><function=Parcel>{tags}</function></tool_call>"
    parcel = Parcel(postcode="1500", weight=3)
    assert formfit.Tools([Parcel]).parse(reply).calls[0].arguments == parcel
    assert Schema(Parcel).extract(reply).value == parcel


def test_a_citation_is_no_rival_for_a_model_that_reads_its_input():
    reply = 'As the label says [1], it is {"postcode": "1500", "weight": 3}'
    assert Schema(Parcel).extract(reply).value.weight == 3


def test_a_model_that_reads_its_input_is_shown_as_a_tool():
    tools = formfit.Tools([Parcel])
    assert tools.notes == []
    adapted = tools.adapt("openai")
    assert adapted.definitions[0]["function"]["parameters"]["required"] == ["postcode", "weight"]
    assert adapted.call("Parcel", '{"postcode": "1500", "weight": 3}').weight == 3


@pytest.mark.parametrize("mode", ["native", "tool"])
def test_a_model_is_sent_no_mark_of_what_a_type_reads_for_itself(mode):
    class Label(BaseModel):
        parcel: Parcel
        lines: Annotated[list[str], pydantic.BeforeValidator(str.splitlines)] = []
        extra: Annotated[Any, pydantic.BeforeValidator(str)]

    run = formfit.Run(Label, "?", provider="openai", model="m", mode=mode, adapt=False)
    body = run.request().body
    tool = mode == "tool" and body["tools"][0]["function"]["parameters"]
    assert (tool or body["response_format"]["json_schema"]["schema"]) == Schema(Label).source
