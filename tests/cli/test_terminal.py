"""What a person at a terminal sees."""

import contextlib
import os
import pty
import re
import subprocess
import threading
import time

import pytest

NUMBERS = {"additionalProperties": {"type": "integer"}}


@pytest.fixture
def screen(program, write, tmp_path):
    """Runs the program with its output on a terminal. `feed` writes its standard input."""
    write("s.json", NUMBERS)

    def run(*arguments, colour=False, feed=lambda stdin: None):
        ours, theirs = pty.openpty()
        settings = os.environ | {"TERM": "xterm", "NO_COLOR": "" if colour else "1"}
        streams = {"stdin": subprocess.PIPE, "stdout": theirs, "stderr": theirs, "bufsize": 0}
        shown = b""
        with subprocess.Popen(
            [program, *arguments], cwd=tmp_path, env=settings, **streams
        ) as child:
            os.close(theirs)
            threading.Thread(target=feed, args=[child.stdin]).start()
            with contextlib.suppress(OSError):
                while chunk := os.read(ours, 65536):
                    shown += chunk
        os.close(ours)
        return shown.decode().replace("\r\n", "\n")

    return run


def test_an_error_has_its_source_a_caret_and_a_closing_count(screen, write):
    lines = screen("validate", "s.json", write("a.jsonl", '{}\n{"a": "b"}\r\n{\n')).splitlines()
    assert lines[0].startswith("a.jsonl:2:7: /a: ")
    assert lines[1:3] == ['    2 | {"a": "b"}', "      |       ^"]
    assert lines[-1] == "3 inputs: 1 valid, 1 invalid, 1 malformed"


def test_the_caret_allows_for_tabs_and_wide_characters(screen, write):
    lines = screen("validate", "s.json", write("a.json", '{\n\t"日本e\u0301":\t"b"}')).splitlines()
    assert lines[1:3] == ['    2 |   "日本e\u0301":  "b"}', "      | " + " " * 12 + "^"]


def test_a_long_line_is_cut_around_the_caret(screen, write):
    value = {f"k{n}": "here" if n == 500 else n for n in range(1000)}
    _, source, caret, _ = screen("validate", "s.json", write("a.json", value)).splitlines()
    assert len(source) <= 82
    assert source.startswith("    1 | ...")
    assert source.endswith("...")
    assert source[caret.index("^") :].startswith('"here"')


def test_colour_adds_nothing_else(screen, write):
    command = ["validate", "s.json", write("a.json", {"a": "b"})]
    coloured, plain = screen(*command, colour=True), screen(*command)
    assert "\x1b[31m" in coloured
    assert re.sub("\x1b\\[\\d+m", "", coloured) == plain


@pytest.mark.parametrize("options", [[], ["--json"], ["--output", "basic"]])
def test_no_input_steers_the_terminal(screen, write, options):
    text = '{"\\u001b[2J\x9b\u202e": "\x7f\\u0007"}\n\x1b]0;title\x07\n'.encode() + b'"\x9b"\n'
    shown = screen("validate", "s.json", write("a\x1b[2J.jsonl", text), *options)
    assert "\\u202e" in shown
    assert not re.search("[\0-\t\v-\x1f\x7f-\x9f\u202e]", shown)


@pytest.mark.parametrize(
    "command",
    [
        ["extract", "s.json", "reply.txt", "--stream", "--json"],
        ["ask", "s.json", "--reply", "reply.txt", "--events", "-"],
    ],
)
def test_no_reply_steers_the_terminal_through_a_record_or_an_event(screen, write, command):
    write("reply.txt", '{"a\x9b\u202e": "b\x9b"}')
    shown = screen(*command)
    assert "\\u202e" in shown
    assert not re.search("[\x9b\u202e]", shown)


def test_a_lone_value_is_indented(screen):
    assert screen("inputs", "s.json") == '{\n  "required": [],\n  "properties": {}\n}\n'


def test_a_long_run_shows_progress_and_takes_it_away(screen):
    def feed(stdin):
        for _ in range(12):
            stdin.write(b"{}\n")
            time.sleep(0.1)
        stdin.close()

    *updates, last = screen("validate", "s.json", "--lines", feed=feed).split("\r\x1b[K")
    assert re.fullmatch(r"(\d+) inputs: \1 valid", updates[-1])
    assert last == "12 inputs: 12 valid\n"
