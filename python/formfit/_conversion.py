"""The rare turns of converting between JSON and Python objects, which the extension leaves here."""

import decimal
import reprlib
from collections.abc import Iterable
from typing import Any, NoReturn

from ._core import Problem, Schema
from ._errors import Error, NotJSON, Undecided


def pointer(path: Iterable[str | int]) -> str:
    return "".join("/" + str(token).replace("~", "~0").replace("/", "~1") for token in path)


def plain(given: Any) -> Any:
    """An SDK's own object as the JSON that it stands for."""
    if hasattr(given, "model_dump") and not isinstance(given, type):
        return given.model_dump(mode="json", by_alias=True, exclude_none=True)
    return given


def error_at(kind: type[Error], status: str, location: str | None, message: str) -> Error:
    problem = Problem((location, None, None, message, None, None, None))
    return kind(f"{location}: {message}" if location else message, status, [problem])


def raise_not_json(location: str, fault: str, culprit: object) -> NoReturn:
    kind = type(culprit).__qualname__
    if fault == "not_finite":
        message = f"{culprit!r} is not a JSON number"
    elif fault == "key":
        message = f"the key {reprlib.repr(culprit)} is of type {kind}, but a JSON key is a string"
    elif fault == "cycle":
        message = f"this {kind} contains itself, which a JSON value cannot"
    else:
        message = f"an object of type {kind} is not JSON"
        if isinstance(culprit, Schema):
            message += "; pass its source"
        elif hasattr(culprit, "model_dump") and not isinstance(culprit, type):
            message += '; pass its model_dump(mode="json", by_alias=True)'
    raise error_at(NotJSON, "malformed", location, message)


def exact_decimal(number: str) -> decimal.Decimal:
    try:
        # The caller's own context might turn the failure into NaN.
        return decimal.Decimal(number, decimal.Context(traps=[decimal.InvalidOperation]))
    except decimal.InvalidOperation:
        message = f"the exponent of {reprlib.repr(number)} is beyond what a Decimal can hold"
        raise error_at(Undecided, "undecided", None, message) from None


def _decimal_of(integer: int, context: decimal.Context) -> decimal.Decimal:
    """By halves, since Decimal's own conversion takes quadratic time."""
    half = integer.bit_length() // 2
    if half < 4096:
        return decimal.Decimal(integer)
    high, low = (_decimal_of(part, context) for part in (integer >> half, integer & ~(-1 << half)))
    return context.fma(high, context.power(2, half), low)


def spell(number: int | decimal.Decimal) -> str:
    """Unlike str(), this takes an int of any length, and ignores a subclass's __str__."""
    if isinstance(number, int):
        exact = decimal.Context(decimal.MAX_PREC, Emax=decimal.MAX_EMAX, traps=[decimal.Inexact])
        number = _decimal_of(number, exact)
    return decimal.Decimal.__str__(number)
