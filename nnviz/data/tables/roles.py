"""Guesses of which columns must not be learned from, and why."""

import re

import numpy as np

from nnviz.data.source import FEW_CLASSES
from nnviz.data.tables.columns import Column

MAX_CATEGORIES = 50
WITHHELD = "only its name was saved"
ID_WORDS = {"id", "uuid", "guid", "index", "idx", "rownames", "rowname", "rowid", "unnamed"}
# These mean an identifier only where every row has its own value.
COUNTER_WORDS = {*"no nr num number # row key code serial sample subject patient case obs".split()}  # noqa: SIM905
CODE_WORDS = {*"phone telephone tel mobile fax zip zipcode postcode postal plz ticket isbn account".split()}  # noqa: SIM905
# These are measured, even where they count up by one.
MEASURE_WORDS = {
    *"age year time t day week month hour minute second dose level step temp temperature".split(),  # noqa: SIM905
    *"depth distance height length weight mass size volume speed conc concentration".split(),  # noqa: SIM905
}
DATE_WORDS = {"date", "datum", "fecha", "timestamp", "datetime"}
# The parts that a data set is split into, as cells and as words of a heading.
TRAINING_PARTS = {"train", "training", "learn", "learning", "calibration", "estimation", "tr", "trn"}
OTHER_PARTS = {*"test testing val valid validation validate dev eval evaluation holdout".split()}  # noqa: SIM905
SHORT_PARTS = {"te", "ts", "tst", "va"}  # These are too short to mean anything in a heading.
SPLIT_WORDS = {*"is in or for set split flag data sample row".split()}  # noqa: SIM905
NAME_WORDS = {*"surname forename firstname lastname fullname username vorname nachname".split()}  # noqa: SIM905
# Before "name", these make it a person's.
WHOSE_WORDS = {
    *"first last middle full given family user person patient customer client student employee".split(),  # noqa: SIM905
    *"participant subject respondent member owner contact author doctor teacher".split(),  # noqa: SIM905
}
CONTACT_WORDS = {*"phone telephone tel mobile fax telefon address addr street adresse".split()}  # noqa: SIM905
_EMAIL = re.compile(r"[^@\s]+@[\w-]+\.\w")
_NUMBERS = re.compile(r"(?:[-+]?[\d.]+ +){15}")


def words_of(column: Column) -> list[str]:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", column.name)
    return re.findall(r"[^\W\d_]+|#", spaced.lower()) if column.named else []


def is_named_id(column: Column) -> bool:
    """An index at the end of a longer name, as in "heat index", is a measurement."""
    words = words_of(column)
    if words in (["row", "names"], ["row", "name"]):
        return True
    return bool(words) and (words[0] in ID_WORDS or words[-1] in ID_WORDS - {"index"})


def is_measure(column: Column) -> bool:
    words = words_of(column)
    has_unit = re.search(r"\w ?[(\[].+[)\]]$", column.name)
    return bool(has_unit or MEASURE_WORDS & {*words, *(word.removesuffix("s") for word in words)})


def _is_code(column: Column) -> bool:
    """Long numbers that stand for something. Amounts that long tend to be round."""
    words, values = words_of(column), column.distinct
    if not column.whole or len(values) <= FEW_CLASSES or np.median(values) < 1000 or (values % 10 == 0).mean() > 0.5:
        return False
    if words:
        return words[-1] in CODE_WORDS or (words[0] in CODE_WORDS and words[-1] in COUNTER_WORDS)
    return bool(column.position == 1 and np.median(values) >= 500_000 and len(values) >= 0.85 * column.count)


def _restarts(column: Column, shortest: int) -> bool:
    """Whether it counts up and starts again, in runs at least this long on average, as in tables that were joined."""
    if not column.whole or column.count < len(column.values):
        return False
    steps = np.diff(column.values)
    runs = 1 + np.count_nonzero(steps < 0)
    return bool(runs > 1 and column.count >= shortest * runs and (steps[steps >= 0] == 1).mean() >= 0.9)


def _is_repeating_index(column: Column) -> bool:
    """Classes may take turns too, so unless its name says that it is an index, its runs must be long."""
    words = words_of(column)
    if column.heads_rows and column.whole and len(column.distinct) > max(FEW_CLASSES, column.count / 20):
        return True
    if column.heads_rows or is_named_id(column) or (words and set(words) <= COUNTER_WORDS):
        return _restarts(column, 3)
    if words and words[-1] in COUNTER_WORDS:  # In short runs it is a place in a group, as a child's in its family.
        return _restarts(column, 15)
    return not is_measure(column) and _restarts(column, 15 if column.position == 1 else 32)


def is_split_flag(column: Column) -> bool:
    """Whether it says which rows its author trained on, and which were for testing."""
    if not 2 <= len(column.distinct) <= FEW_CLASSES:
        return False
    cells = {re.sub(r"^(public|private)[\W_]*|[\W\d_]*(set|data)?$", "", word.lower()) for word in column.words}
    others = cells - TRAINING_PARTS
    if others and others != cells and others <= OTHER_PARTS | SHORT_PARTS:
        return True
    words = words_of(column)
    if words in (["fold"], ["kfold"], ["cv", "fold"], ["k", "fold"]):
        return column.whole
    parts = set(words) - SPLIT_WORDS
    if len(column.distinct) > 3 or not parts <= {"train", "training", "istrain", "istest", *OTHER_PARTS}:
        return False
    if len(words) == 1 and words[0] in {"training", *OTHER_PARTS}:  # Alone, it may be a course or a medical test.
        return cells in ({"t", "f"}, {"true", "false"}) and words[0] in ("training", "test", "holdout")
    return bool(parts) or "split" in words


def _is_identifier(column: Column) -> bool:
    words, unique = words_of(column), len(column.distinct) >= 0.98 * column.count and column.count >= 4
    if column.kind == "number" and not column.whole:
        return False
    if (is_named_id(column) and (len(column.distinct) > FEW_CLASSES or unique)) or _is_code(column):
        return True
    if not unique:
        return _is_repeating_index(column)
    if column.kind == "text" or (words and words[-1] in COUNTER_WORDS) or column.heads_rows:
        return True
    if is_measure(column):
        return False
    if (np.diff(column.values) == 1).all():
        return column.position == 1 or column.count >= 20
    return bool(column.position == 1 and column.count >= 20 and np.ptp(column.distinct) < 1.5 * column.count)


def identifies_people(column: Column) -> bool:
    """Whether it holds names or ways to reach people, even if each of them has several rows."""
    words, cells = words_of(column), column.words[:MAX_CATEGORIES]
    if 2 * sum(bool(_EMAIL.match(cell)) for cell in cells) > len(cells):
        return True
    if CONTACT_WORDS & set(words):  # The same headings stand above answers such as yes and no, or urban and rural.
        if column.kind == "number":
            is_contact = words[-1] in CONTACT_WORDS | COUNTER_WORDS
            return bool(is_contact and column.whole and column.count and column.distinct[0] >= 100_000)
        return 2 * sum(len(cell) > 6 and bool(re.search(r"\d", cell)) for cell in cells) > len(cells)
    if not cells or not words:
        return False
    return words[-1] in NAME_WORDS or (words[-1] in ("name", "names") and set(words[-2:-1]) <= WHOSE_WORDS)


def _is_date(column: Column) -> bool:
    if column.kind != "number":
        return column.kind == "date"
    days = column.distinct
    in_range = column.whole and days[0] >= 19000101 and days[-1] < 21000000
    packed = in_range and (days % 100 <= 31).all() and (days % 10000 < 1232).all()  # as in 20240131
    return bool(packed or (DATE_WORDS & set(words_of(column)) and days[0] > 20_000))


def unfit(column: Column) -> str:
    """Why there is nothing to learn from a column, if that is so."""
    if column.withheld:
        return WITHHELD
    if column.declared.role == "ignored":
        return "the file says to ignore it"
    if not column.count:
        return "it is empty"
    if len(column.distinct) == 1:
        return "it is the same in every row"
    if is_split_flag(column):
        return "it splits the rows into training and test"
    if _is_date(column):
        return "it holds dates or times"
    if column.words and all(map(_NUMBERS.match, column.words[:FEW_CLASSES])):
        return "it has many numbers in each cell, and each number needs a column of its own"
    if _is_identifier(column):
        return "it identifies the rows"
    if column.kind == "text" and len(column.distinct) > min(MAX_CATEGORIES, max(column.count / 2, FEW_CLASSES)):
        return f"it is free text, with {len(column.distinct):,} different values"
    return ""


def gives_away(column: Column, label: Column) -> str:
    """Why a column would let the network look the class up rather than learn it."""
    known = ~np.isnan(column.values + label.values)
    if known.sum() < 20:
        return ""
    if len(column.distinct) == len(label.distinct) and len(
        np.unique(column.values[known] + 1j * label.values[known])
    ) == len(label.distinct):
        return "it is the label under other names"
    if column.position == 1 and column.whole and len(column.distinct) == column.count and not is_measure(column):
        in_order = label.values[known][np.argsort(column.values[known])]
        if np.count_nonzero(np.diff(in_order)) < len(label.distinct):
            return "it numbers the rows class by class"
    return ""
