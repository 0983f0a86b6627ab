"""Verdicts on random schemas, against those of the independent validator jsonschema-rs.

FORMFIT_SEEDS sets how many schemas are tried.
"""

import os
import subprocess
from collections import Counter

import jsonschema_rs
import pytest
from random_cases import random_case

SEEDS = int(os.environ.get("FORMFIT_SEEDS", "4000"))
BATCH = 1000


def never_fetch(uri):
    raise LookupError(uri)


@pytest.mark.parametrize("first", range(0, SEEDS, BATCH))
def test_every_way_of_judging_agrees_with_an_independent_validator(program, first):
    cases = [random_case(seed) for seed in range(first, first + BATCH)]
    lines = [("I" if i else "S") + line for case in cases for i, line in enumerate(case.lines())]
    judge = program.parent / "tests" / "property_judge"
    output = subprocess.check_output(judge, input="\n".join(lines), encoding="utf-8")
    answers = iter(output.splitlines())
    verdicts = Counter()
    for case in cases:
        assert next(answers) == "valid", f"seed {case.seed} does not compile"
        oracle = jsonschema_rs.validator_for(case.schema, retriever=never_fetch)
        for instance in case.instances:
            expected = "valid" if oracle.is_valid(instance) else "invalid"
            assert next(answers) == expected, (case.seed, case.lines()[0], instance)
            verdicts[expected] += 1
    assert min(verdicts["valid"], verdicts["invalid"]) > verdicts.total() / 3
