"""The command line itself: help, options and their faults."""

import re
import subprocess

import pytest


@pytest.fixture(autouse=True)
def files(write):
    write("s.json", {"type": "integer"})
    write("one.json", 1)


def test_every_command_has_help_that_fits_a_terminal(formfit):
    commands = re.findall(r"^  ([a-z]+)  ", formfit("--help").out, re.MULTILINE)
    assert {"validate", "check", "inputs"} <= set(commands)
    for command in commands:
        run = formfit(command, "--help")
        assert (run.code, run.err) == (0, "")
        assert run.out == formfit("help", command).out == formfit(command, "-h").out
        prose = run.out[run.out.index("\n\n") : run.out.index("Examples:")]
        assert max(map(len, prose.splitlines())) <= 80


def test_no_command_is_a_fault_that_shows_the_overview(formfit):
    run = formfit()
    assert (run.code, run.out, run.err) == (2, "", formfit("--help").out)


def test_version_names_the_reader(formfit):
    version = formfit("-V").out
    assert re.fullmatch(r"formfit [\d.]+ \((avx512|avx2|neon|portable) reader\)\n", version)


@pytest.mark.parametrize(
    "line",
    [
        "--json --dialect draft7 s.json one.json",
        "s.json --dialect=draft7 one.json --json",
        "s.json one.json --dialect draft4 --json --dialect draft7",
        "--json -- s.json one.json",
        "s.json one.json --json --max-document-bytes 1KiB --timeout .5 --work 3 --jobs 1000",
    ],
)
def test_options_stand_anywhere(formfit, line):
    assert formfit("validate", *line.split()).record == {"status": "valid", "source": "one.json"}


def test_an_operand_may_look_like_an_option_after_two_dashes(formfit, write):
    assert formfit("validate", "s.json", "--", write("--json", 1)).out == "--json: valid\n"


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("valdate s.json", "did you mean validate?"),
        ("--json validate s.json", "the command comes before its options"),
        ("validate", "too few operands"),
        ("inputs s.json one.json", 'too many operands, from "one.json" on'),
        ("validate s.json --dialekt draft7", "did you mean --dialect?"),
        ("validate s.json -x", "unknown option -x"),
        ("validate s.json --dialect", "--dialect needs a value"),
        ("validate s.json --dialect 7", 'genai or openapi3.0, got "7"'),
        ("validate s.json --lines=no", "--lines takes no value"),
        ("validate s.json --jobs 0", "a whole number from 1"),
        ("validate s.json --jobs -1", "a whole number from 1"),
        ("validate s.json --jobs 2.5", "a whole number from 1"),
        ("validate s.json --jobs 0x10", "a whole number from 1"),
        ("validate s.json --jobs 2K", "a whole number from 1"),
        ("validate s.json --max-schema-bytes 3T", "a size such as"),
        ("validate s.json --max-depth 10001", "at most 10000"),
        ("validate s.json --timeout nan", "a number of seconds"),
        ("validate s.json --timeout=", "a number of seconds"),
        ("validate s.json --resource nothing", "must be URI=PATH"),
        ("validate - -", "standard input can be read only once"),
        ("completions csh", "bash, fish or zsh"),
    ],
)
def test_a_fault_is_named(formfit, line, message):
    run = formfit(*line.split(), stdin="{}")
    assert (run.code, run.out) == (2, "")
    assert message in run.err


def test_a_fault_is_also_a_record_wherever_json_stands(formfit):
    run = formfit("validate", "--jobs", "0", "s.json", "--json")
    assert (run.code, run.record["status"]) == (2, "unreadable")


def test_results_that_cannot_be_written_are_a_failure(program, tmp_path):
    with open("/dev/full", "wb") as full:
        command = [program, "validate", "s.json", "one.json"]
        done = subprocess.run(
            command, cwd=tmp_path, stdout=full, stderr=subprocess.PIPE, check=False
        )
    assert done.returncode == 2
    assert b"cannot write to standard output" in done.stderr


def test_a_message_advises_only_options_that_its_command_takes(formfit, write):
    two = write("two.json", "{} {}")
    assert "--lines" in formfit("validate", write("any.json", {}), two).out
    assert "a second value" in formfit("check", two).out
    assert "--lines" not in formfit("check", two).out
