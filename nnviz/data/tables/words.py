"""Columns of text: which cells are the same value, which are gaps, and what each value is called."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from unicodedata import normalize

import numpy as np

from nnviz.arrays import Floats
from nnviz.data.tables.numbers import MISSING

LONGEST_NAME = 60
MOST_COMPARED = 2000  # different cells. More cannot be categories, so only their number matters.
ANSWERS = frozenset(["yes", "no", "true", "false", "male", "female"])
INITIALS = ({"y", "n"}, {"m", "f"}, {"t", "f"})
_CODE = re.compile(r"[A-Z]{2,5}|[A-Za-z][A-Za-z\d]")
_ALLELES = re.compile(r"(?:([^\W\d_])\1+\W?)+")  # as in AaBb, once its case is folded


def _one_line(text: str) -> str:
    return " ".join(re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", text).split())


def shortened(text: str) -> str:
    """Fit to show, on one line and in a terminal too."""
    text = _one_line(text)
    return text if len(text) <= LONGEST_NAME else text[: LONGEST_NAME - 1] + "…"


def first_few(names: list[str], most: int) -> str:
    """The names with commas between them, and a count in place of any beyond `most`."""
    shown = ", ".join(names[:most])
    return f"{shown} and {len(names) - most:,} more" if len(names) > most else shown


def short_names(words: list[str]) -> list[str]:
    """A different name for each. Long words that begin alike show their ends, and a number if those are alike too."""
    starts, taken, names = Counter(map(shortened, words)), set[str](), list[str]()
    for word in map(_one_line, words):
        name = stem = shortened(word)
        if starts[name] > 1 and name != word:
            name = stem = f"{word[: LONGEST_NAME // 2 - 1]}…{word[-LONGEST_NAME // 2 :]}"
        if name in taken:
            name = f"{stem} ({len(names) + 1})"
        taken.add(name)
        names.append(name)
    return names


def tidied(text: str) -> str:
    """Without what never makes a different value: spacing, invisible marks and a final full stop."""
    return " ".join(re.sub(r"[\u200b\ufeff]", "", normalize("NFKC", text)).split()).removesuffix(".")


def _is_answer(word: str, others: set[str]) -> bool:
    """Without a yes beside it, NO may be a gas or a country. All are case-folded."""
    return (word in ANSWERS and (word != "no" or "yes" in others or len(others) == 1)) or others in INITIALS


def ignores_case(word: str, others: set[str]) -> bool:
    """Whether it is a plain word. In short codes such as Aa, CO and mW, the case has a meaning. All are case-folded."""
    if _is_answer(word, others):
        return True
    return len(others) > 1 and sum(map(str.isalpha, word)) > 2 and not _ALLELES.fullmatch(word)


def _null_is_a_word(counts: Counter[str], words: set[str]) -> bool:
    """It is one where it is written as the others are, and is about as frequent, as a class for "none of these" is."""
    if len(words) < 2 or words & ANSWERS or not all(map(str.islower, words)):
        return False
    return 2 * counts["null"] >= sum(counts[word] for word in words) / len(words) > 2


def usual_gaps(counts: Counter[str]) -> frozenset[str]:
    """The cells that mean a gap among these. Among codes such as EU and AS, NA is one more code."""
    if not any(cell in counts for cell in ("NA", "na", "null")):
        return MISSING
    words = counts.keys() - MISSING
    gaps = MISSING - {"null"} if _null_is_a_word(counts, words) else MISSING
    codes = [word for word in words if _CODE.fullmatch(word) and word.casefold() not in ANSWERS]
    if not codes or len(codes) < len(words) / 2:
        return gaps
    return gaps - {"na" if all(map(str.islower, codes)) else "NA"}


@dataclass(frozen=True, eq=False)
class Words:
    """A column of text, read as its different words and the word in each cell."""

    values: Floats  # each cell's index in `words`, or NaN for a gap
    words: list[str]
    merged: list[tuple[str, str]]  # a stray spelling, and the word that it counts as
    alike: list[list[str]]  # words that stay apart, though they differ only in case


def read_words(cells: list[str], counts: Counter[str], gaps: frozenset[str], exact: bool) -> Words:
    """`counts` are those of the cells. Unless they are `exact`, a stray spelling counts as the usual one."""
    known = [cell for cell in counts if cell not in gaps]
    merged, alike = list[tuple[str, str]](), list[list[str]]()
    if len(known) > MOST_COMPARED:
        words = known
        indices = {word: float(index) for index, word in enumerate(words)}
    else:
        usual = {cell: cell for cell in known}
        if not exact:
            usual, alike = _usual_spellings(Counter({cell: counts[cell] for cell in known}))
            merged = [(cell, word) for cell, word in usual.items() if " ".join(cell.split()) != word]
        words = sorted(set(usual.values()), key=lambda word: (tidied(word).casefold(), word))
        places = {word: float(index) for index, word in enumerate(words)}
        indices = {cell: places[word] for cell, word in usual.items()}
    indices |= dict.fromkeys(gaps, np.nan)
    return Words(np.array(list(map(indices.__getitem__, cells))), words, merged, alike)


def _usual_spellings(counts: Counter[str]) -> tuple[dict[str, str], list[list[str]]]:
    """The word that each cell counts as, and the words that stay apart though only their case differs."""
    forms = {cell: tidied(cell) for cell in counts}
    totals, spelling = Counter[str](), dict[str, str]()
    for cell, count in counts.most_common():
        totals[forms[cell]] += count
        spelling.setdefault(forms[cell], " ".join(cell.split()))
    groups = defaultdict[str, list[str]](list)
    for form, _ in totals.most_common():
        groups[form.casefold()].append(form)
    keys, alike = set(groups), []
    for key, (commonest, *others) in groups.items():
        apart = [commonest]
        for form in others:
            is_stray = _is_answer(key, keys) or 3 * totals[form] <= totals[commonest] + 1
            if is_stray and ignores_case(key, keys):
                spelling[form] = spelling[commonest]
            else:
                apart.append(form)
        if len(apart) > 1:
            alike.append(sorted(apart))
    return {cell: spelling[form] for cell, form in forms.items()}, alike
