"""Values as people type them: the KEY=VALUE of the command line, and the text of a box."""

import tomllib
from collections.abc import Iterable
from typing import Any

from nnviz.errors import InputError


def parse_assignments(assignments: Iterable[str]) -> dict[str, Any]:
    values = {}
    for assignment in assignments:
        key, equals, text = assignment.partition("=")
        if not equals or not key.strip():
            raise InputError(f"A setting is written KEY=VALUE, as in training.learning_rate=0.03, not {assignment!r}.")
        values[key.strip().lower()] = parse_value(text)
    return values


def parse_values(text: str) -> tuple[Any, ...]:
    """Values with commas between them. A comma inside brackets or braces belongs to its value."""
    items, depth = [""], 0
    for character in text:
        depth += (character in "[{") - (character in "]}")
        if character == "," and depth <= 0:
            items.append("")
        else:
            items[-1] += character
    return tuple(parse_value(item) for item in items if item.strip())


def parse_value(text: str) -> Any:
    """A TOML value, where a bare word is a string: in a list too, since shells eat quotes."""
    text = text.strip()
    try:
        return tomllib.loads(f"value = {text}")["value"]
    except (ValueError, RecursionError):
        pass
    if text.startswith("[") and text.endswith("]") and "[" not in text[1:]:
        return [parse_value(item) for item in text[1:-1].split(",")]
    try:
        return float(text)  # TOML has no ".5"
    except ValueError:
        return text
