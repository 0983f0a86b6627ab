"""YAML schemas and instances."""

import time

import pytest


@pytest.fixture
def judge(formfit, write):
    def run(text, *options, schema=True):
        return formfit("validate", write("s.json", schema), write("a.yaml", text), *options)

    return run


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("[no, on, yes, y, Off, tRUE]", ["no", "on", "yes", "y", "Off", "tRUE"]),
        ("[true, True, FALSE, ~, null, NULL]", [True, True, False, None, None, None]),
        ("[010, +1, -0, 0x1F, 0o17, 9007199254740993]", [10, 1, 0, 31, 15, 9007199254740993]),
        ("[.5, -5., 1e3, +1.5E-2, 00.10]", [0.5, -5.0, 1000, 0.015, 0.1]),
        (
            "[1_000, 1.2.3, 0x, 0b1, 1e, ., +, -0x1]",
            ["1_000", "1.2.3", "0x", "0b1", "1e", ".", "+", "-0x1"],
        ),
        ("- 2024-01-02\n- 12:30:45\n- -.nan", ["2024-01-02", "12:30:45", "-.nan"]),
        ("['1', \"null\", !!str 2, ! 3, !!int '4', !!float 5]", ["1", "null", "2", "3", 4, 5]),
        ("a:\nb: ''\nc: |\n  1\nd: >-\n  x\n  y\n", {"a": None, "b": "", "c": "1\n", "d": "x y"}),
        ("200: a\nnull: b\n1.10: c\n'<<': d", {"200": "a", "null": "b", "1.10": "c", "<<": "d"}),
        ('"\\0\\e\\u2028\\U0001F600"', "\0\x1b\u2028😀"),
        ("a: &x [1, &y k]\nb: *x\n*y : 2", {"a": [1, "k"], "b": [1, "k"], "k": 2}),
        ("[&x 1, *x, &x 2, *x]", [1, 1, 2, 2]),
        ("- &a {x: 1, y: 1}\n- {<<: *a, y: 2}", [{"x": 1, "y": 1}, {"x": 1, "y": 2}]),
        ("{z: 0, <<: [{x: 1}, {x: 2, y: 2, z: 2}]}", {"x": 1, "y": 2, "z": 0}),
        ("{<<: {<<: &a {x: 1}}, b: *a}", {"x": 1, "b": {"x": 1}}),
        ("\ufeff%YAML 1.2\r\n---\r\n# note\r\na: 1\r\n...\r\n", {"a": 1}),
        ("---\n---\na: 1\n---\n", {"a": 1}),
    ],
)
def test_the_value_is_that_of_yaml_1_2(judge, text, value):
    assert judge(text, schema={"const": value}).out == "a.yaml: valid\n"


@pytest.mark.parametrize(
    ("text", "place", "cause"),
    [
        ("a: .inf", "1:4", "Infinity"),
        ("a: !Ref b", "1:4", "tag"),
        ("a: !!set {b}", "1:4", "tag"),
        ("a: !!int b", "1:4", "type"),
        ("a: 0x10000000000000000", "1:4", "64 bits"),
        ("? [a]\n: b", "1:3", "key must be a string"),
        ("a: &x [*x]", "1:8", "its own anchor"),
        ("é: *x", "1:4", "no earlier anchor"),
        ("a: 1\nb: 2\na: 3", "3:1", "repeated"),
        ("<<: 1", "1:1", "merges only mappings"),
        ("a:\n\tb: 1", "2:1", "tab"),
        ("a: [1\nb: 2", "2:2", "expected"),
        ("a:\xa01\nb: 2", "1:3", "no-break space"),
        ("```yaml\na: 1\n```", "1:1", "Markdown fence"),
        ("[1] 2", "1:5", "expected"),
        ('a: "x\x85y"', "1:6", "line separator"),
        (b"a: \xe9", "1:4", "UTF-8"),
        ("# nothing\n", "2:1", "no text"),
    ],
)
def test_what_json_cannot_hold_is_refused_at_its_place(judge, text, place, cause):
    run = judge(text)
    assert run.code == 1
    assert run.out.startswith(f"a.yaml:{place}: malformed: ")
    assert cause in run.out
    error = judge(text, "--json").record["errors"][0]
    assert f"{error['line']}:{error['column']}" == place


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_errors_point_into_the_yaml_of_each_document(judge, newline):
    text = newline.join(["# é😀", "é: [1, x]", "---", "", "b: []", "---", "é:", "  - 2", "  - y"])
    schema = {"additionalProperties": {"items": {"type": "integer"}}}
    places = [line.split(": ")[0] for line in judge(text, schema=schema).out.splitlines()]
    assert places == ["a.yaml:2:8", "a.yaml:9:5"]
    assert [record["line"] for record in judge(text, "--json").records] == [1, 5, 7]


def test_a_fault_in_a_later_document_leaves_the_earlier_verdicts(judge):
    run = judge("a: 1\n---\n@b", "--json")
    assert [record["status"] for record in run.records] == ["valid", "malformed"]
    assert run.records[1]["errors"][0]["line"] == 3


def test_a_yaml_schema_refers_to_a_yaml_file_beside_it(formfit, write):
    write("day.yml", "maximum: 14")
    schema = write("s.yaml", "items:\n  $ref: day.yml")
    assert [formfit("validate", schema, stdin=text).code for text in ("[14]", "[15]")] == [0, 1]


@pytest.mark.parametrize("text", ["type: [", "type: string\n---\ntype: integer", ""])
def test_a_schema_that_is_not_one_document_is_bad(formfit, write, text):
    run = formfit("validate", "--json", write("s.yaml", text), stdin="1")
    assert (run.code, run.record["status"]) == (2, "bad_schema")


@pytest.mark.parametrize(
    ("text", "option"),
    [
        ("- &a0 [1]\n" + "".join(f"- &a{n + 1} [*a{n}, *a{n}]\n" for n in range(60)), "--work"),
        (
            "- &a0 {}\n"
            + "".join(f"- &a{n + 1} {{<<: *a{n}, k: [*a{n}, *a{n}]}}\n" for n in range(60)),
            "--work",
        ),
        ("[" * 1_000_000, "--max-depth"),
        ("- " * 500_000, "--max-depth"),
    ],
    ids=["aliases", "merges", "brackets", "dashes"],
)
def test_a_bomb_is_refused_quickly(judge, text, option):
    start = time.monotonic()
    run = judge(text)
    assert time.monotonic() - start < 5
    assert run.code == 3
    assert option in run.out
