"""Runs the evaluation, prints its table, and keeps every outcome as JSON Lines."""

import argparse
import dataclasses
import json
import logging
import os
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import openai

from eval import askers, model, tasks

LAYERS = ["tool", "extract", "retry", "repair"]
SLOTS = 12
COLUMNS = ["Run", "Tasks", *(f"Valid after {layer}" for layer in LAYERS), "Failed", "Exact"]
COLUMNS += ["Calls per success", "Tokens per success"]

Asker = Callable[[tasks.Task], askers.Outcome]


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m eval", description=__doc__)
    parser.add_argument("--program", type=Path, default=Path("build/formfit"))
    parser.add_argument("--work", type=Path, default=Path("build/eval"))
    parser.add_argument("--shared", type=Path, default=Path("../shared"))
    parser.add_argument("--model", type=Path, help="a GGUF file, in place of " + model.MODEL)
    parser.add_argument("--tasks", type=int, default=100)
    parser.add_argument("--seed", type=int, default=1, help="chooses the tasks")
    parser.add_argument("--threads", type=int, default=os.cpu_count())
    parser.add_argument("--only", default="", help="only the runs whose name holds this text")
    return parser.parse_args()


def runs(program: Path, url: str, count: int) -> list[tuple[str, int, Asker]]:
    """Each with its name and its number of tasks. The last ones only try the other wire formats."""
    ours = partial(askers.with_formfit, program, url)
    client = openai.OpenAI(base_url=url + "/v1", api_key=askers.KEY, max_retries=0)
    theirs = partial(askers.with_instructor, client)
    few = max(count // 20, 1)
    return [
        ("formfit, enforced", count, partial(ours, "compatible", "auto")),
        ("Instructor, enforced (JSON_SCHEMA)", count, partial(theirs, "JSON_SCHEMA")),
        ("formfit, prompt", count, partial(ours, "compatible", "prompt")),
        ("Instructor, prompt (MD_JSON)", count, partial(theirs, "MD_JSON")),
        ("formfit, tool", few, partial(ours, "compatible", "tool")),
        ("formfit, Responses", few, partial(ours, "openai-responses", "auto")),
        ("formfit, Messages", few, partial(ours, "anthropic", "auto")),
    ]


def row(name: str, chosen: list[tasks.Task], outcomes: list[askers.Outcome]) -> list[object]:
    valid = [pair for pair in zip(chosen, outcomes, strict=True) if pair[1].status == "valid"]
    for task, outcome in valid:
        if errors := task.errors(outcome.value):
            sys.exit(f"{name} called an invalid value valid in {task.name}: {errors}")
    by_layer: list[object] = [""] * (len(LAYERS) - 1)
    if outcomes[0].layer:
        ranks = [LAYERS.index(outcome.layer) for _, outcome in valid]
        by_layer = [sum(rank <= last for rank in ranks) for last in range(len(LAYERS) - 1)]
    exact = sum(outcome.value == task.expected for task, outcome in valid)
    calls = sum(outcome.calls for outcome in outcomes)
    tokens = sum(outcome.tokens for outcome in outcomes)
    costs = [f"{calls / len(valid):.2f}", round(tokens / len(valid))] if valid else ["", ""]
    return [name, len(chosen), *by_layer, len(valid), len(chosen) - len(valid), exact, *costs]


def print_row(cells: list[object]) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def main() -> None:
    arguments = parse_arguments()
    if not (arguments.shared / "data").is_dir():
        sys.exit(
            f"The tool schemas are not in {arguments.shared}: name their folder with --shared."
        )
    logging.getLogger("instructor").setLevel(logging.CRITICAL)
    work = arguments.work
    work.mkdir(parents=True, exist_ok=True)
    everything = tasks.load(arguments.shared, arguments.tasks, arguments.seed)
    weights = arguments.model or model.prepare_model(work)
    with (
        model.serve(work, weights, SLOTS, arguments.threads) as url,
        ThreadPoolExecutor(SLOTS) as pool,
        (work / "outcomes.jsonl").open("w", encoding="utf-8") as log,
    ):
        print_row(COLUMNS)
        print_row(["---"] * len(COLUMNS))
        for name, count, asker in runs(arguments.program, url, len(everything)):
            if arguments.only in name:
                outcomes = list(pool.map(asker, everything[:count]))
                for outcome in outcomes:
                    print(json.dumps({"run": name, **dataclasses.asdict(outcome)}), file=log)
                print_row(row(name, everything[:count], outcomes))


main()
