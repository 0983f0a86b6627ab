"""seeds.py TARGET FOLDER writes the first inputs for a libFuzzer target."""

import sys
from pathlib import Path

from random_cases import random_case
from random_schemas import PATTERNS, STRINGS

CASES = [random_case(seed).lines()[:4] for seed in range(300)]
SEEDS = {
    "reader": [line for lines in CASES[:30] for line in lines],
    "pattern": [f"{pattern}\n{subject}" for pattern in PATTERNS for subject in STRINGS],
    "schema": ["\n".join(lines) for lines in CASES],
}

target, folder = sys.argv[1:]
for number, seed in enumerate(SEEDS[target]):
    Path(folder, f"seed-{number}").write_text(seed, encoding="utf-8")
