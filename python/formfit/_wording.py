"""The library's advice names the command's options. Here it names Python's own."""

import re

from ._core import Problem

_LIMITS = "depth|document-bytes|schema-bytes|subschemas|pattern-bytes|reply-bytes"
_KEYWORDS = "dialect|resource|timeout|max-tokens|same-shape|base-url|provider|model"
_OPTION = re.compile(
    rf"(?<=[ (])--(?:max-(?P<limit>{_LIMITS})|(?P<work>work)|(?P<keyword>{_KEYWORDS}))\b"
    r"(?: (?P<value>draft\d|genai|20\d\d-\d\d))?(?: \(`[\w.]+`\)| \S+=[A-Z]+)?"
)


def _spelling(option: re.Match[str]) -> str:
    if limit := option["limit"] or option["work"]:
        return f'limits={{"{limit.replace("-", "_")}": ...}}'
    keyword = option["keyword"].replace("-", "_").replace("resource", "resources")
    return f'{keyword}="{option["value"]}"' if option["value"] else f"{keyword}="


def for_python(feedback: str, errors: list[Problem]) -> tuple[str, list[Problem]]:
    reworded = [
        Problem((*error[:3], _OPTION.sub(_spelling, error.message), *error[4:])) for error in errors
    ]
    return _OPTION.sub(_spelling, feedback), reworded
