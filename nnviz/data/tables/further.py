"""Further cells of a column, read as those were that a network learned from."""

import math

import numpy as np

from nnviz.arrays import Floats
from nnviz.data.source import Heading
from nnviz.data.tables import numbers
from nnviz.data.tables.words import first_few, ignores_case, shortened, tidied
from nnviz.errors import InputError

MOST_OFFERED = 12


def values_of(heading: Heading, cells: list[str]) -> Floats:
    """The numbers, or each cell's index among the heading's levels if it has some. A gap is NaN."""
    gaps = {"", *heading.gaps}
    coded = numbers.gap_numbers(heading.gaps, heading.mark)
    values = dict[str, float]()
    for cell in dict.fromkeys(cells):
        text = cell.strip()
        number = numbers.read_amount(text, heading.mark, heading.unit)
        if text in heading.levels:
            values[cell] = heading.levels.index(text)
        elif text in gaps or number in coded:
            values[cell] = math.nan
        elif heading.has_strays and number is None and not numbers.read_number(text):
            values[cell] = math.nan  # A number in another unit is no word, and is still refused.
        elif heading.levels or heading.role == "category":
            values[cell] = _level(heading, text, number)
        elif number is None:
            wanted = f"a number in {heading.unit}" if heading.unit else "a number"
            raise InputError(
                f"In the column {heading.name}, {shortened(text)!r} is not {wanted}. Correct it, or leave it empty."
            )
        else:
            values[cell] = number
    return np.fromiter(map(values.__getitem__, cells), float, len(cells))


def _level(heading: Heading, text: str, number: float | None) -> int:
    """The one level that is the same word, the same plain word in another case, or the same number."""
    levels, word = list(map(tidied, heading.levels)), tidied(text)
    folded = [level.casefold() for level in levels]
    same_word = [level == word for level in levels]
    same_letters = [level == word.casefold() and ignores_case(level, set(folded)) for level in folded]
    # A level's number is written with a point and without its unit, whatever the table has.
    amounts = [numbers.read_amount(level, ".", heading.unit) for level in levels]
    same_bound = [numbers.bound_sign(level) == numbers.bound_sign(word) for level in levels]
    same_number = [
        number is not None and amount == number and same for amount, same in zip(amounts, same_bound, strict=True)
    ]
    for matches in (same_word, same_letters, same_number):
        if matches.count(True) == 1:
            return matches.index(True)
    known = first_few(list(map(shortened, heading.levels)), MOST_OFFERED)
    raise InputError(
        f"In the column {heading.name}, {shortened(text)!r} is not among the values that were learned from: {known}. "
        "Correct it, or leave it empty."
    )
