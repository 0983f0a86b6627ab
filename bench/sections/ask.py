"""The processor time that asking costs a client, against a provider on the loopback address."""

import json
import os
import resource
import sys
from collections.abc import Iterator
from functools import partial

from ..session import ROOT, RUNNERS, Bench, Command, call
from ..table import OURS, Table

ORDER = 85

ROWS = [{"id": n, "name": f"Order number {n}", "paid": n % 3 == 0} for n in range(2000)]
FIELDS = {"id": {"type": "integer"}, "name": {"type": "string"}, "paid": {"type": "boolean"}}
ROW = {"type": "object", "properties": FIELDS, "required": [*FIELDS], "additionalProperties": False}
SCHEMA = {
    "type": "object",
    "properties": {"rows": {"type": "array", "items": ROW}},
    "required": ["rows"],
    "additionalProperties": False,
}
# The rows in a reply, whether it is streamed, and the number of calls
WORKLOADS = {
    "50 B, whole": (1, False, 200),
    "110 KB, whole": (2000, False, 20),
    "50 B, streamed": (1, True, 200),
    "11 KB, streamed": (200, True, 5),
}


def processor_seconds(command: Command) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    call("env", "-i", f"PATH={os.defpath}", *command)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def ours(bench: Bench, url: str, streams: bool, calls: int) -> float:
    schema, prompts = bench.scratch("ask.schema.json"), bench.scratch("ask.jsonl")
    schema.write_text(json.dumps(SCHEMA), "utf-8")
    prompts.write_text('"List the orders."\n' * calls, "utf-8")
    options = ["--provider", "openai", "--model", "m", "--base-url", url]
    options += [] if streams else ["--no-stream"]
    command: Command = [bench.program("formfit"), "ask", schema, prompts, *options]
    return processor_seconds(command) / calls * 1e6


def theirs(runner: Command, url: str, streams: bool, calls: int) -> float:
    seconds = call("env", "-i", *runner, url, "streamed" if streams else "whole", str(calls))
    return float(seconds) / calls * 1e6


def run(bench: Bench) -> Iterator[Table]:
    sys.path.append(str(ROOT / "tests" / "support"))
    from loopback import Answer, Loopback

    runner: Command = [bench.pip("instructor==1.18.0"), RUNNERS / "ask.py"]
    table = Table("Asking, the client's processor time", "µs per call")
    table.notes.append("formfit's time includes its start, and Instructor's leaves that out.")
    for name, (count, streams, calls) in WORKLOADS.items():
        with Loopback(otherwise=Answer({"rows": ROWS[:count]}, piece=16)) as server:
            settings = (server.base_url("openai"), streams, calls)
            contenders = {
                OURS: partial(ours, bench, *settings),
                "Instructor": partial(theirs, runner, *settings),
            }
            table.rows[name] = bench.best_of(contenders, rounds=2)
    yield table
