"""Verdicts on random schemas, against the independent validator jsonschema-rs and exact arithmetic.

FORMFIT_SEEDS sets how many schemas are tried.
"""

import operator
import os
import random
import subprocess
from collections import Counter
from fractions import Fraction

import jsonschema_rs
import pytest
from random_cases import random_case

SEEDS = int(os.environ.get("FORMFIT_SEEDS", "4000"))
BATCH = 1000


def judge(program, lines):
    """The answer to each line, from judge.c."""
    path = program.parent / "tests" / "property_judge"
    return iter(
        subprocess.check_output(path, input="\n".join(lines), encoding="utf-8").splitlines()
    )


def never_fetch(uri):
    raise LookupError(uri)


@pytest.mark.parametrize("first", range(0, SEEDS, BATCH))
def test_every_way_of_judging_agrees_with_an_independent_validator(program, first):
    cases = [random_case(seed) for seed in range(first, first + BATCH)]
    lines = [("I" if i else "S") + line for case in cases for i, line in enumerate(case.lines())]
    answers = judge(program, lines)
    verdicts = Counter()
    for case in cases:
        assert next(answers) == "valid", f"seed {case.seed} does not compile"
        oracle = jsonschema_rs.validator_for(case.schema, retriever=never_fetch)
        for instance in case.instances:
            expected = "valid" if oracle.is_valid(instance) else "invalid"
            assert next(answers) == expected, (case.seed, case.lines()[0], instance)
            verdicts[expected] += 1
    assert min(verdicts["valid"], verdicts["invalid"]) > verdicts.total() / 3


NUMBER_RULES = {
    "minimum": operator.ge,
    "maximum": operator.le,
    "exclusiveMinimum": operator.gt,
    "exclusiveMaximum": operator.lt,
    "const": operator.eq,
    "multipleOf": lambda number, divisor: number % divisor == 0,
}


def spell(rng, digits, exponent):
    """One of the ways to write digits times ten to the exponent."""
    written = rng.choice([0, 0, exponent, rng.randint(-3, 3)])
    places = max(written - exponent, 0) + rng.choice([0, 0, 0, 1, 20])
    text = str(abs(digits) * 10 ** (places + exponent - written)).zfill(places + 1)
    text = f"{text[:-places]}.{text[-places:]}" if places else text
    return "-" * (digits < 0) + text + (f"e{written}" if written else "")


def test_numbers_agree_with_exact_arithmetic(program):
    rng = random.Random(1)
    lines, expected = [], []
    for _ in range(SEEDS):
        digits = rng.choice([0, 1, 3, 25, 435, 2**53, 10**18 - 1, 10**18, 2**63, 10**25 + 1])
        digits *= rng.choice([1, -1])
        exponent = rng.choice([0, 0, 0, -1, -2, -18, 1, 17])
        keyword, holds = rng.choice(list(NUMBER_RULES.items()))
        operand = spell(rng, abs(digits) or 7 if keyword == "multipleOf" else digits, exponent)
        lines.append(f'S{{"{keyword}":{operand}}}')
        expected.append("valid")
        for _ in range(8):
            shift = rng.choice([0, 0, 1, 19])
            near = digits * rng.choice([1, 1, 1, -1, 3]) * 10**shift + rng.choice([0, 0, 1, -1])
            number = spell(rng, near, exponent - shift)
            lines.append("I" + number)
            expected.append("valid" if holds(Fraction(number), Fraction(operand)) else "invalid")
    answers = zip(lines, judge(program, lines), expected, strict=True)
    assert [line for line, answer, right in answers if answer != right] == []
