"""Guesses: which column is the label, what kind of task that makes, and which columns must not be learned from."""

import re

import numpy as np

from nnviz.data.source import FEW_CLASSES
from nnviz.data.tables.columns import Column

MAX_CATEGORIES = 50
# Words in a heading, from the surest sign of a label to the weakest.
LABEL_WORDS = (
    {"label", "labels", "target", "outcome", "survived", "response"},
    {"class", "species", "diagnosis", "variety", "churn", "klasse", "classe", "clase", "espèce", "especie"},
    {"result", "quality", "price", "saleprice", "sales", "yield", "grade", "passed"},
)
KIND_WORDS = {"type", "category", "group", "kind", "cluster"}
ID_WORDS = {"id", "uuid", "guid", "index", "idx", "rownames", "unnamed"}
# These mean an identifier only where every row has its own value.
COUNTER_WORDS = {*"no nr num number # row key code serial sample subject patient case obs".split()}  # noqa: SIM905
CODE_WORDS = {*"phone telephone tel mobile fax zip zipcode postcode postal plz ticket isbn account".split()}  # noqa: SIM905
# These are measured, even where they count up by one.
MEASURE_WORDS = {
    *"age year time t day week month hour minute second dose level step temp temperature".split(),  # noqa: SIM905
    *"depth distance height length weight mass size volume speed conc concentration".split(),  # noqa: SIM905
}
DATE_WORDS = {"date", "datum", "fecha", "timestamp", "datetime"}


def _words(column: Column) -> list[str]:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", column.name)
    return re.findall(r"[^\W\d_]+|#", spaced.lower()) if column.named else []


def is_named_id(column: Column) -> bool:
    """An index at the end of a longer name, as in "heat index", is a measurement."""
    words = _words(column)
    return bool(words) and (words[0] in ID_WORDS or words[-1] in ID_WORDS - {"index"})


def _is_measure(column: Column) -> bool:
    words = _words(column)
    has_unit = re.search(r"\w ?[(\[].+[)\]]$", column.name)
    return bool(has_unit or MEASURE_WORDS & {*words, *(word.removesuffix("s") for word in words)})


def _is_code(column: Column) -> bool:
    """Long numbers that stand for something. Amounts that long tend to be round."""
    words, values = _words(column), column.distinct
    if not column.whole or len(values) <= FEW_CLASSES or np.median(values) < 1000 or (values % 10 == 0).mean() > 0.5:
        return False
    if words:
        return words[-1] in CODE_WORDS or (words[0] in CODE_WORDS and words[-1] in COUNTER_WORDS)
    return bool(column.position == 1 and np.median(values) >= 500_000 and len(values) >= 0.85 * column.count)


def _is_identifier(column: Column) -> bool:
    words, unique = _words(column), len(column.distinct) >= 0.98 * column.count and column.count >= 4
    if column.kind == "number" and not column.whole:
        return False
    if (is_named_id(column) and (len(column.distinct) > FEW_CLASSES or unique)) or _is_code(column):
        return True
    if not unique:
        return False
    if column.kind == "text" or (words and words[-1] in COUNTER_WORDS) or column.heads_rows:
        return True
    if _is_measure(column):
        return False
    if (np.diff(column.values) == 1).all():
        return column.position == 1 or column.count >= 20
    return bool(column.position == 1 and column.count >= 20 and np.ptp(column.distinct) < 1.5 * column.count)


def _is_date(column: Column) -> bool:
    if column.kind != "number":
        return column.kind == "date"
    days = column.distinct
    packed = (
        column.whole
        and days[0] >= 19000101
        and days[-1] < 21000000
        and (days % 100 <= 31).all()
        and (days % 10000 < 1232).all()
    )
    return bool(packed or (DATE_WORDS & set(_words(column)) and days[0] > 20_000))


def unfit(column: Column) -> str:
    """Why there is nothing to learn from a column, if that is so."""
    if not column.count:
        return "it is empty"
    if len(column.distinct) == 1:
        return "it is the same in every row"
    if _is_date(column):
        return "it holds dates or times"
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
    if column.position == 1 and column.whole and len(column.distinct) == column.count and not _is_measure(column):
        in_order = label.values[known][np.argsort(column.values[known])]
        if np.count_nonzero(np.diff(in_order)) < len(label.distinct):
            return "it numbers the rows class by class"
    return ""


def holds_classes(column: Column) -> bool:
    if column.kind != "number" or column.nominal:
        return True
    few = len(column.distinct) <= min(FEW_CLASSES, max(column.count / 2, 2))
    return few and (column.whole or len(column.distinct) == 2)


def guess_label(columns: list[Column]) -> Column:
    """By its name if that says so. Otherwise labels come last, unless the table's shape points elsewhere."""
    filled = [column for column in columns if column.count] or columns
    fit = [column for column in filled if not unfit(column) and "year" not in _words(column)]
    for hints in LABEL_WORDS:
        # Even a named label that cannot be used is chosen, so that the user hears why.
        named = [c for c in columns if hints & set(_words(c)) and (c in fit or len(_words(c)) == 1)]
        if named:
            return min(reversed(named), key=lambda column: len(_words(column)))
    names = {column.name.lower(): column for column in fit}
    if "y" in names and "x" not in names:
        return names["y"]
    last = filled[-1]
    if not fit or (len(last.distinct) == 1 and last.kind == "text" and not any(map(holds_classes, fit))):
        return last
    if last.kind == "text" and last not in fit and not last.named:
        return fit[0]  # the rows' names stand at one end, and the label at the other
    if holds_classes(fit[-1]):
        return fit[-1]
    classes = [column for column in fit if holds_classes(column) and len(column.distinct) <= FEW_CLASSES]
    if (
        len(classes) == 1
        and len(fit) > 2
        and (classes[0] is fit[0] or classes[0].kind == "text" or KIND_WORDS & set(_words(classes[0])))
    ):
        return classes[0]
    return fit[-1]
