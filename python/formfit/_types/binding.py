"""What ties a schema to a Python type."""

import typing
from collections.abc import Callable
from functools import lru_cache
from typing import Any

from .. import _core
from .hints import is_alias
from .instances import as_json
from .planner import Planner
from .shapes import RAW_MARK, SHOWN_MARK, Part, as_judged, as_shown, without

# A JSON Pointer, and what is wrong there.
Fault = tuple[str, str]


class Binder(_core.Plan):
    """Stands for one type: its schemas, and the plan by which the extension builds its instances.

    Attributes:
        shown: The schema for people and models, as JSON.
        schema: The one to compile. It judges as the type does, and carries the other.
    """

    def __init__(self, hint: Any, finish: Callable[[Any, Any], object] | None = None) -> None:
        """`finish(instance, plain_value)` gives the value in place of the instance."""
        planner = Planner(hint)
        parts, root = tuple(planner.parts), planner.root
        if finish:
            parts, root = (*parts, Part("finished", finish, (root,))), len(parts)
        super().__init__(parts, root, *planner.branch_schemas())
        shown, judged = as_shown(planner.schema), as_judged(planner.schema)
        self.type = hint
        self.shown = _core.dumps(without(shown, RAW_MARK))
        self.schema = _core.dumps(judged if judged == shown else {**judged, SHOWN_MARK: shown})

    def as_json(self, instance: object) -> object:
        return as_json(instance)


def is_type(source: object) -> bool:
    return (
        isinstance(source, type | typing.NewType)
        or typing.get_origin(source) is not None
        or is_alias(source)
        or type(source).__name__ == "TypeAdapter"
    )


_binder_of_class = lru_cache(maxsize=256)(Binder)


def binder_for(hint: Any) -> Binder:
    # Other hints can be equal and yet differ, as `int | str` and `str | int` do.
    return _binder_of_class(hint) if isinstance(hint, type) else Binder(hint)
