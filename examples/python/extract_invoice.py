"""A pydantic model out of a messy reply, and out of a model that needs a second try."""

from datetime import date
from decimal import Decimal
from typing import Self

import formfit
from pydantic import BaseModel, model_validator


class Line(BaseModel):
    item: str
    price: Decimal


class Invoice(BaseModel):
    due: date
    lines: list[Line]
    total: Decimal

    @model_validator(mode="after")
    def adds_up(self) -> Self:
        if self.total != sum(line.price for line in self.lines):
            raise ValueError("the total must be the sum of the prices")
        return self


REPLY = """Here is the invoice:
```json
{due: '2025-03-01', lines: [{item: 'Tea', price: 4.35}, {item: 'Cake', price: 3.2},], total: 7.55}
```"""


def careless_model(prompt: str) -> str:
    """Stands in for a provider: it gets the sum right only once it is told."""
    return REPLY if "must be the sum" in prompt else REPLY.replace("7.55", "8.55")


def main() -> None:
    result = formfit.Schema(Invoice).extract(REPLY)
    print(f"Due on {result.value.due:%d %B}, after {len(result.repairs)} repairs")

    # For a real model, give provider="openai" and model="..." in place of `infer`.
    answer = formfit.ask(Invoice, "Tea 4.35, cake 3.20, due 1 March 2025.", infer=careless_model)
    print(f"Total {answer.value.total}, after {answer.attempts} attempts")


if __name__ == "__main__":
    main()
