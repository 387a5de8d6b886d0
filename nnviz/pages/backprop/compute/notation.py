"""Formulas as rows of pieces. One template gives a formula in symbols and again in numbers."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from nnviz.analysis.edges import Target
from nnviz.analysis.figures import figure
from nnviz.settings import Choice, fields_of

MOST_TERMS = 8  # of a longer sum, the largest are shown and the rest as one


@dataclass(frozen=True)
class Piece:
    """A short run of text in a formula, with any subscript and superscript."""

    text: str
    sub: str = ""
    sup: str = ""
    places: tuple[Target, ...] = ()  # where it is in the diagram
    role: Literal["plain", "power", "remark"] = "plain"


@dataclass(frozen=True)
class Value:
    """A number and the symbol that stands for it."""

    symbol: Piece
    number: float
    decimals: int = 6

    @property
    def text(self) -> str:
        return number_text(self.number, self.decimals)


@dataclass(frozen=True)
class Equation:
    """One line of working, which reads: result's symbol = symbols = numbers = result's number."""

    result: Value
    symbols: tuple[Piece, ...] = ()
    numbers: tuple[Piece, ...] = ()
    remark: str = ""


@dataclass(frozen=True)
class Sheet:
    """The written-out arithmetic of one stage of a step."""

    sentence: str
    formula: tuple[Piece, ...]
    shapes: str
    equations: Sequence[Equation]
    table: Sequence[Sequence[Value]] = ()  # further results, by rows
    footnote: str = ""  # after the table


def number_text(number: float, decimals: int = 6) -> str:
    """Six decimals, and more where a calculator needs them: close to 0, and close to 1 for the sake of 1 − a."""
    if not math.isfinite(number):
        return "overflow"
    size = abs(number)
    if size and not 1e-3 <= size < 1e6:
        return figure(number, decimals)
    if 0 < 1 - size < 1e-3:
        decimals = max(decimals, min(3 - math.floor(math.log10(1 - size)), 16))
    text = f"{number + 0.0:.{decimals}f}"
    short = text.rstrip("0").rstrip(".")
    return (short if math.isclose(float(short), number, rel_tol=1e-12) else text).replace("-", "−")


def named(text: str, number: float, sub: str = "", sup: str = "", places: tuple[Target, ...] = ()) -> Value:
    return Value(Piece(text, sub, sup, places), float(number))


def own_values(choice: Choice) -> dict[str, Value]:
    """A choice's parameters, each under the letter that ends its title, if one does."""
    titles = {name: field.about.title.split() for name, field in fields_of(type(choice)).items()}
    return {name: named(words[-1] if len(words) > 1 else name, getattr(choice, name)) for name, words in titles.items()}


def equation(result: Value, template: str, values: Mapping[str, Value], remark: str = "") -> Equation:
    """`template` holds `{names}` of values, `^` before a power, and `[remarks]`."""
    return Equation(result, _pieces(template, values, False), _pieces(template, values, True), remark)


def _pieces(template: str, values: Mapping[str, Value], numbers: bool) -> tuple[Piece, ...]:
    parts = [part for part in re.split(r"(\^?\{[^}]+\}|\^\d|\[[^]]+\]| [+−×/] )", template) if part]
    pieces = []
    for before, part, after in zip(["", *parts], parts, [*parts[1:], ""], strict=False):
        if part.startswith("["):
            pieces += [Piece(part[1:-1], role="remark")] * numbers
            continue
        value = values[part.strip("^{}")] if part.endswith("}") else None
        piece = value.symbol if value else Piece(part.lstrip("^"))
        if value and numbers:
            opens = not before or before.endswith(("(", ", "))
            bare = (value.number >= 0 and "e" not in value.text) or (opens and not after.startswith("^"))
            piece = Piece(value.text if bare else f"({value.text})", places=piece.places)
        elif piece.sup and after.startswith("^"):  # or the power would run into the layer's number
            pieces += [Piece("("), piece, Piece(")")]
            continue
        elif part == " × " and not numbers:
            piece = Piece(" · ")
        pieces.append(replace(piece, role="power") if part.startswith("^") else piece)
    return tuple(pieces)


def largest(terms: Sequence[float]) -> list[int]:
    """Which terms of a sum to write out, in their own order."""
    if len(terms) <= MOST_TERMS:
        return list(range(len(terms)))
    return sorted(np.argsort(-np.abs(terms), kind="stable")[: MOST_TERMS - 3].tolist())


def sum_template(
    products: Sequence[Sequence[Value]], others: int = 0, rest: float = 0.0
) -> tuple[str, dict[str, Value]]:
    """A sum of products, and of `others` further terms that come to `rest`."""
    values = {f"{i}.{k}": factor for i, factors in enumerate(products) for k, factor in enumerate(factors)}
    terms = [" × ".join(f"{{{i}.{k}}}" for k in range(len(factors))) for i, factors in enumerate(products)]
    if others:
        values["rest"] = named("rest", rest)
        terms.append(f"{{rest}}[the other {others:,}]")
    return " + ".join(terms), values


def formula(text: str) -> tuple[Piece, ...]:
    """A headline, in which `^(…)` and `^T` are raised after the symbol before them."""
    pieces = []
    for match in re.finditer(r"([^^]+?)(?:\^(\([^)]*\)T?|T)|(?= [=+] )|$)", text):
        pieces.append(Piece(match[1], sup=match[2] or ""))
    return tuple(pieces)
