"""Shows a value as it streams in, and then the checked instance."""

from collections.abc import Iterator
from dataclasses import dataclass

import formfit


@dataclass
class Recipe:
    title: str
    steps: list[str]


def streaming_model(prompt: str) -> Iterator[str]:
    """Stands in for a provider."""
    yield from ['{"title": "Tomato s', 'oup", "steps": ["Chop', '", "Simm', 'er"]}']


def show(partial: object) -> None:
    # None means that what was shown is void, and that another attempt follows.
    print("Starting again" if partial is None else partial)


def main() -> None:
    # For a real model, give provider="anthropic" and model="..." in place of `infer`.
    answer = formfit.ask(Recipe, "A quick soup.", infer=streaming_model, on_partial=show)
    print(answer.value)


if __name__ == "__main__":
    main()
