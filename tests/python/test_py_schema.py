"""Making a Schema, and its calls on text."""

import base64
import json
import pathlib
import pickle
import re
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import formfit
import pytest
from formfit import Schema

DAYS = {
    "type": "object",
    "properties": {"days": {"type": "integer", "maximum": 14}},
    "required": ["days"],
}


def copy_of(thing):
    return pickle.loads(pickle.dumps(thing))


@pytest.mark.parametrize(
    "source", [DAYS, json.dumps(DAYS), json.dumps(DAYS).encode(), "\ufeff" + json.dumps(DAYS)]
)
def test_a_schema_comes_from_objects_or_text(source):
    schema = Schema(source)
    assert schema.source == DAYS
    for kind in (str.encode, str, lambda text: memoryview(text.encode())):
        assert schema.is_valid_json(kind('{"days": 14}')) is True
        assert schema.is_valid_json(kind('{"days": 15}')) is False


def test_malformed_text_is_not_valid_and_says_where():
    assert not Schema(True).is_valid_json('{"a": 1,}')
    with pytest.raises(formfit.ValidationError) as caught:
        Schema(True).validate_json('{\n"a": nope}')
    assert (caught.value.status, caught.value.errors[0].line) == ("malformed", 2)


def test_a_bad_schema_says_where():
    with pytest.raises(formfit.SchemaError) as caught:
        Schema({"properties": {"a": {"$ref": "#/$defs/gone"}}})
    assert caught.value.status == "bad_schema"
    assert caught.value.errors[0].keyword_location == "/properties/a/$ref"


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"dialect": "draft5"}, "dialect must be"),
        ({"formats": True}, "'assert' or 'annotate'"),
        ({"limits": {"deep": 3}}, "'depth'"),
        ({"limits": {"depth": 0}}, "positive"),
        ({"timeout": -1}, "positive"),
        ({"format": "assert"}, "unexpected keyword"),
        ({"resources": ["a"]}, "must map"),
    ],
)
def test_a_bad_setting_is_named(settings, words):
    with pytest.raises((TypeError, ValueError), match=words):
        Schema(True, **settings)


def test_dialect_and_formats():
    assert Schema({"format": "date"}).is_valid("soon")
    assert not Schema({"format": "date"}, formats="assert").is_valid("soon")
    assert not Schema({"format": "date"}, dialect="draft7").is_valid("soon")
    assert Schema({"type": "STRING", "nullable": True}, dialect="genai").is_valid(None)


def test_resources_are_objects_text_files_or_folders(tmp_path):
    (tmp_path / "a b.json").write_text('{"type": "null"}')
    for uri, resource in [
        ("https://x.test/a%20b.json", {"type": "null"}),
        ("https://x.test/a%20b.json", '{"type": "null"}'),
        ("https://x.test/a%20b.json", str(tmp_path / "a b.json")),
        ("https://x.test/", tmp_path),
    ]:
        schema = Schema({"$ref": "https://x.test/a%20b.json"}, resources={uri: resource})
        assert (schema.is_valid(None), schema.is_valid(1)) == (True, False)


def test_a_reference_stays_within_its_folder(tmp_path):
    (tmp_path / "inner").mkdir()
    (tmp_path / "outer.json").write_text("true")
    with pytest.raises(formfit.SchemaError):
        Schema(
            {"$ref": "https://x.test/%2e%2e/outer.json"},
            resources={"https://x.test/": tmp_path / "inner"},
        )


def test_hidden_files_and_links_out_of_the_folder_are_not_read(tmp_path):
    inner = tmp_path / "inner"
    inner.mkdir()
    (tmp_path / "outer.json").write_text("true")
    (inner / ".hidden.json").write_text("true")
    (inner / "link.json").symlink_to(tmp_path / "outer.json")
    for name, words in ((".hidden.json", "hidden"), ("link.json", "symbolic link")):
        (inner / "main.json").write_text(json.dumps({"$ref": name}))
        with pytest.raises(formfit.SchemaError, match=words):
            Schema(inner / "main.json")


def test_yaml_files_and_a_place_within_one(tmp_path):
    (tmp_path / "age.yml").write_text("type: integer\nmaximum: 30\n")
    (tmp_path / "api.yaml").write_text(
        "openapi: 3.0.3\ncomponents:\n  schemas:\n"
        "    Pet: {properties: {name: {$ref: '#/components/schemas/Name'}, age: {$ref: age.yml}}}\n"
        "    Name: {type: string, nullable: true}\n"
    )
    made = Schema(tmp_path / "api.yaml#/components/schemas/Pet")
    for schema in (made, copy_of(made)):
        assert schema.is_valid({"name": None, "age": 3})
        assert not schema.is_valid({"name": 1})
        assert not schema.is_valid({"age": 31})
    assert not Schema({"x": {"type": "null"}}, pointer="#/x").is_valid(1)


def test_a_fault_in_a_file_names_the_file_and_the_line(tmp_path):
    (tmp_path / "bad.yaml").write_text("title: A\nminLength: many\n")
    with pytest.raises(formfit.SchemaError, match=r"bad\.yaml") as caught:
        Schema(tmp_path / "bad.yaml")
    assert caught.value.errors[0].line == 2
    with pytest.raises(formfit.SchemaError, match=r"gone\.json"):
        Schema(tmp_path / "gone.json")


def test_formats_of_ones_own():
    source = {"items": {"anyOf": [{"format": "upper"}, {"format": "number"}]}}
    schema = copy_of(Schema(source, formats={"upper": str.isupper, "number": float}))
    assert schema.is_valid(["AB", "1.5", 3])
    assert not schema.is_valid(["ab"])
    assert not schema.is_valid_json(json.dumps(["AB"] * 10_000 + ["ab"]))
    assert schema.try_extract('["ab"]').status == "invalid"


@pytest.mark.parametrize(
    "method", ["is_valid", "is_valid_json", "iter_errors", "output", "try_extract"]
)
def test_a_bug_in_a_format_is_not_a_verdict(method):
    source = {"anyOf": [{"format": "odd"}, {"minLength": 1}]}
    with pytest.raises(ZeroDivisionError):
        getattr(Schema(source, formats={"odd": lambda _: 1 / 0}), method)('"a"')


def test_iter_errors_gives_each_error_and_raises_none():
    source = {"items": {"type": "string"}}
    assert list(Schema(source).iter_errors(["a"])) == []
    found = [error.instance_location for error in Schema(source).iter_errors([1] * 500)]
    assert found == [f"/{index}" for index in range(500)]
    assert [error.code for error in Schema(source).iter_errors([b""])] == ["not_json"]
    limited = Schema(source, limits={"errors": 1}).iter_errors([1, 2])
    assert [error.code for error in limited] == ["type", "more_errors"]


def test_errors_with_long_locations_are_bounded_in_bytes():
    schema = Schema({"additionalProperties": {"items": {"type": "string"}}})
    errors = list(schema.iter_errors({"k" * 50_000: [1] * 2000}))
    assert len(errors) < 1000
    assert errors[-1].code == "more_errors"


def test_try_extract_gives_a_status_for_any_reply():
    schema = Schema(DAYS, limits={"reply_bytes": 100})
    replies = ['{days: "7"}', '{"days": 30}', '{"days": ', "Sorry", None, float("nan"), "x" * 200]
    results = [copy_of(schema.try_extract(reply)) for reply in replies]
    statuses = ["valid", "invalid", "truncated", "no_json", "no_json", "no_json", "undecided"]
    assert [result.status for result in results] == statuses
    assert (results[0].value, results[0].errors) == ({"days": 7}, [])
    assert (results[1].value, results[1].errors[0].keyword) == (None, "maximum")


def test_repairs_past_the_limit_are_counted():
    schema = Schema({"items": {"type": "integer"}}, limits={"repairs": 2})
    result = schema.extract('["1", "2", "3"]')
    assert (len(result.repairs), result.more_repairs) == (2, 1)


def test_the_names_for_type_checkers_are_the_librarys():
    stub = (pathlib.Path(formfit.__file__).parent / "_core.pyi").read_text()
    with pytest.raises(ValueError, match="dialect must be") as caught:
        Schema(True, dialect="none")
    declared = re.search(r"dialect: \(?\s*Literal\[(.*?)\]", stub, re.DOTALL)[1]
    assert re.findall('"(.*?)"', declared) == re.findall("'(.*?)'", str(caught.value))[:-1]


def test_a_pickle_keeps_settings_and_needs_no_files(tmp_path):
    (tmp_path / "main.json").write_text('{"items": {"$ref": "day.json"}}')
    (tmp_path / "day.json").write_text('{"format": "date"}')
    saved = pickle.dumps(Schema(tmp_path / "main.json", formats="assert", limits={"errors": 1}))
    for path in tmp_path.iterdir():
        path.unlink()
    schema = copy_of(pickle.loads(saved))
    assert schema.is_valid(["2024-02-29"])
    with pytest.raises(formfit.ValidationError) as caught:
        schema.validate(["a", "b"])
    assert (len(caught.value.errors), caught.value.more_errors) == (1, True)


OLD_PICKLES = (
    "fCQEL000000001t5N2<3ZDwh7E?;wRb#h~6bCiq=VPs)&bYEd-VQFrZlawfo2WD?_ZDwh7l#B*bV`yb<VU&}ULq2;V"
    "aB^>OWpZ?BWpg4rdm?0Ed2=E<dm?msaAhJoB57`PWoKn_B7J=<B64MMb!l>CWFk6SB4lBCb0S@Rl!cUil#B;vZ*py6"
    "baRx924Qn^WpZ?sbCQ&d25)d>ZeeMZO8`p%bd*w*Xaz$Mdm<!qWo9BeB6V_ZI$<Jxl!cUilqie|a%FRGb#h~6bCi9Q"
    "j0JUaZaQI<j1PMvba`-PB03^&b!==ReUx*I2x4J#WnXo2X_QWNl9Yy&E&"
)


def test_pickles_of_version_0_1_open():
    # An Adapted, and a Schema that refers to a resource
    adapted, referring = pickle.loads(base64.b85decode(OLD_PICKLES))
    assert adapted.restore('{"days": "3"}').value == {"days": 3}
    assert (referring.is_valid(None), referring.is_valid(1)) == (True, False)


def test_results_and_errors_pickle():
    result = copy_of(Schema(DAYS).extract('{days: "7"}'))
    assert result.value == {"days": 7}
    assert "string_to_number" in [repair.kind for repair in result.repairs]
    with pytest.raises(formfit.ValidationError) as caught:
        Schema(DAYS).extract('{"days": ')
    error = copy_of(caught.value)
    assert (type(error), error.status) == (formfit.ValidationError, "truncated")
    assert (str(error), error.errors) == (str(caught.value), caught.value.errors)


def test_threads_share_a_schema():
    schema = Schema({"items": {"pattern": "^[a-z]+$"}})

    def work(number):
        items = ["abc"] * 5000 + ["abc" if number % 2 else "ABC"]
        return schema.is_valid_json(json.dumps(items)), schema.is_valid(items)

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(work, range(64))) == [(False, False), (True, True)] * 32


def test_other_threads_run_during_a_large_text():
    schema, text = Schema({"items": {"type": "integer"}}), b"[" + b"1," * 1_000_000 + b"1]"
    go, ran = threading.Event(), []
    other = threading.Thread(target=lambda: go.wait() and ran.append(True))
    other.start()
    interval = sys.getswitchinterval()
    # Now only a call that lets go of the GIL gives the other thread a turn.
    sys.setswitchinterval(100)
    try:
        go.set()
        assert any(schema.is_valid_json(text) and ran for _ in range(200))
    finally:
        sys.setswitchinterval(interval)
        other.join()


def test_inputs_need_no_usable_schema():
    inputs = formfit.inputs({**DAYS, "allOf": [{"$ref": "#/gone"}]})
    assert (inputs.required, list(inputs.properties)) == (["days"], ["days"])


def test_check_warns_and_refuses():
    assert formfit.check(DAYS) == []
    assert "maximum" in formfit.check({"maximun": 3})[0].message
    with pytest.raises(formfit.SchemaError):
        formfit.check(DAYS, target="openai")


def test_the_specifications_output():
    assert Schema(DAYS).output({"days": 1}, "flag") == {"valid": True}
    assert Schema(DAYS).output({"days": 15})["errors"][-1]["instanceLocation"] == "/days"


def test_a_stream_shows_partial_values_and_doom():
    seen = []
    stream = Schema(DAYS).stream(on_value=lambda location, value: seen.append((location, value)))
    assert stream.partial is None
    for byte in 'So: {"note": "caf\u00e9 a'.encode():
        stream.feed(bytes([byte]))
    assert (stream.partial, stream.doomed) == ({"note": "café a"}, False)
    stream.feed('u lait", "days": 30, "sun')
    assert stream.doomed
    assert stream.errors[0].instance_location == "/days"
    stream.feed('": true} I mean {"days": 3}')
    assert stream.finish().value == {"days": 3}
    assert seen[0] == ("/note", "café au lait")


def test_a_stream_refuses_a_call_from_its_own_callback():
    stream = Schema(DAYS).stream(on_value=lambda *_: stream.feed("x"))
    with pytest.raises(RuntimeError, match="in use"):
        stream.feed('{"days": 1}')


def test_importing_loads_nothing_heavy():
    code = (
        "import sys; before = set(sys.modules); import formfit\n"
        "formfit.Schema({}).extract('[1.5]'); print(*sorted(set(sys.modules) - before))\n"
        "formfit.ask({}, 'Hi', infer=lambda prompt: '1')\n"
        "print(*{'httpx', 'pydantic', 'asyncio'} & set(sys.modules))"
    )
    printed = subprocess.check_output([sys.executable, "-c", code], text=True)
    assert printed == "formfit formfit._core formfit._errors\n\n"


def test_each_schema_fits_by_its_own_names_though_it_reuses_anothers_memory():
    for number in range(20):
        name, member = f"state_{number}", f"open{number}"
        schema = formfit.Schema({"properties": {name: {"enum": [member]}}, "required": [name]})
        for _ in range(2):
            reply = json.dumps({name.upper(): member.upper()})
            assert schema.extract(reply).value == {name: member}
        del schema


def test_a_schema_with_dynamic_scope_fits_one_reply_after_another():
    items = {"$dynamicRef": "#item"}
    generic = {"$id": "list", "items": items, "$defs": {"item": {"$dynamicAnchor": "item"}}}
    number = {"$dynamicAnchor": "item", "type": "integer"}
    schema = formfit.Schema(
        {"$id": "https://example.com/a", "$ref": "list", "$defs": {"list": generic, "n": number}}
    )
    for count in range(1, 4):
        assert schema.extract(json.dumps(["7"] * count)).value == [7] * count
        assert not schema.is_valid([[]])
