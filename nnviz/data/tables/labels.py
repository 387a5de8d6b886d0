"""Which column is the label, and what kind of task it makes. Where the table does not tell, there are candidates."""

import re

import numpy as np

from nnviz.arrays import Ints
from nnviz.data.source import FEW_CLASSES, MAX_CLASSES
from nnviz.data.tables.columns import Column
from nnviz.data.tables.roles import identifies_people, is_measure, is_split_flag, unfit, words_of

MOST_CANDIDATES = 3
# Words in a heading, from the surest sign of a label to the weakest.
LABEL_WORDS = (
    {"label", "labels", "target", "outcome", "survived", "response"},
    {"class", "species", "diagnosis", "variety", "churn", "klasse", "classe", "clase", "espèce", "especie"},
    {"result", "quality", "price", "saleprice", "sales", "yield", "rendement", "rdt", "ertrag", "grade", "passed"},
)
# These never decide, but they make a column a candidate.
OUTCOME_WORDS = {
    *"value cost charges salary wage income profit revenue tip score rating strength mpg medv".split(),  # noqa: SIM905
    *"status default fraud spam admit admitted survival died death disease attrition purchase".split(),  # noqa: SIM905
    *"mortality longevity lifespan wealth".split(),  # noqa: SIM905
}
PERSON_WORDS = {"sex", "gender", "age"}  # These are more often features, wherever they stand.
# These tell how the rows were collected, so they are seldom what is to be predicted.
DESIGN_WORDS = {
    *"batch block lot operator replicate rep run trial treatment dose error se sd".split(),  # noqa: SIM905
    *"usage partition sample set subset split".split(),  # noqa: SIM905
}
KIND_WORDS = {"type", "category", "group", "kind", "cluster"}
CLASS_WORDS = LABEL_WORDS[1] | KIND_WORDS | {"label", "labels", "letter", "digit"}
SERIES = 8  # So many columns of one sort are measurements, and a column that differs from them stands out.
PIXELS = 60  # So many may be an image.
# It takes so many rows for the last place alone to mark a label. Smaller tables tend to record an experiment.
ROWS_FOR_CLASSES, ROWS_FOR_AMOUNTS, ROWS_IF_MIXED = 30, 50, 200


def _counts(column: Column) -> Ints:
    return np.unique(column.values[~np.isnan(column.values)], return_counts=True)[1]


def _is_balanced(column: Column) -> bool:
    """Its values are about equally frequent, as the classes of a collection are, and each has several rows."""
    counts = _counts(column)
    return bool(counts.mean() >= 3 and counts.std() <= 0.2 * counts.mean() + np.sqrt(counts.mean()))


def _is_nearly_constant(column: Column) -> bool:
    return bool(_counts(column).max() >= 0.9 * column.count)


def holds_classes(column: Column) -> bool:
    """Text does, and so do a few whole numbers. More of them must count from 0 or 1, evenly or by a class's name."""
    count = len(column.distinct)
    if column.kind != "number" or column.nominal:
        return True
    if count <= min(FEW_CLASSES, max(column.count / 2, 2)):
        return column.whole or count == 2
    if not column.whole or not FEW_CLASSES < count <= min(MAX_CLASSES, column.count / 2):
        return False
    words, first, last = words_of(column), column.distinct[0], column.distinct[-1]
    if words and words[-1] in CLASS_WORDS:
        return bool(last - first < 2 * count)
    counts = _counts(column)
    if is_measure(column) or counts.min() < 3 or not 0 <= first <= 2 or last - first >= 1.5 * count:
        return False
    return bool(counts.max() <= 2 * counts.min())


def _stem(column: Column) -> str:
    return re.sub(r"\d+", "", column.name).lower()


def _is_code_beside_pixels(column: Column, columns: list[Column]) -> bool:
    """Small whole numbers at one end of an image's far larger ones are its classes, however uneven they are."""
    if len(columns) <= PIXELS or column not in (columns[0], columns[-1]) or not column.whole or not column.count:
        return False
    count, last = len(column.distinct), column.distinct[-1]
    if is_measure(column) or count > MAX_CLASSES or column.distinct[0] < 0 or last >= 1.5 * count:
        return False
    pixels = [other for other in columns if other is not column and other.count]
    return all(other.whole for other in pixels) and any(other.distinct[-1] > 2 * last for other in pixels)


def is_classified(label: Column, columns: list[Column]) -> bool:
    """Whether this label of a table makes a classification."""
    return holds_classes(label) or _is_code_beside_pixels(label, columns)


def is_pixel(column: Column, columns: list[Column]) -> bool:
    """Whether it is just one of many numbered columns, with nothing to set it apart from the others."""
    stem = _stem(column)
    if column.kind != "number" or sum(_stem(other) == stem for other in columns) <= PIXELS:
        return False
    if stem.startswith(("pix", "px")):
        return True
    return column.whole and not is_classified(column, columns)


def _may_be_label(column: Column) -> bool:
    """A label may have more classes than a feature may have categories."""
    if "year" in words_of(column):
        return False
    if identifies_people(column) and words_of(column) != ["name"]:  # A plain name may be that of a class.
        return False
    if not (reason := unfit(column)):
        return True
    is_named = bool(CLASS_WORDS & set(words_of(column)))
    return "free text" in reason and len(column.distinct) <= MAX_CLASSES and (is_named or _is_balanced(column))


def label_candidates(columns: list[Column]) -> list[Column]:
    """The best guess, alone if it is sure, and otherwise before the next best."""
    if declared := [column for column in columns if column.declared.role == "label"]:
        return declared[:MOST_CANDIDATES]
    filled = [column for column in columns if column.count and not is_split_flag(column)] or columns
    fit = [column for column in filled if _may_be_label(column)]
    named, last = _named(columns, fit), filled[-1]
    if not named and (
        not fit or (len(last.distinct) == 1 and last.kind == "text" and not any(map(holds_classes, fit)))
    ):
        return [last]  # It cannot be used, and the user will hear why.
    classes = [column for column in fit if is_classified(column, columns)]
    hinted = [column for column in reversed(fit) if OUTCOME_WORDS & set(words_of(column)[-1:])]
    if named:
        guess, is_sure = named[0], _name_decides(named, fit, hinted)
    elif last.kind == "text" and last not in fit and not last.named:
        guess, is_sure = fit[0], True  # The rows' names stand at one end, and the label at the other.
    elif _ends_in_background(filled, fit, classes):
        guess, is_sure = fit[0], len(filled) > PIXELS and fit[0] in classes
    elif fit[-1] in classes:
        guess, is_sure = fit[-1], _last_classes_decide(fit, classes, hinted)
    else:
        guess, is_sure = _before_amounts(fit, classes, hinted)
    if is_sure and (named or not _is_unlikely(guess, fit, columns)):
        return [guess]
    suggested = sorted(dict.fromkeys([*named, *hinted]), key=lambda column: len(words_of(column)))
    suggested = [column for column in suggested if column is not guess]
    grouping = sorted(classes, key=lambda column: (not KIND_WORDS & set(words_of(column)), column.kind != "text"))
    others = [*suggested[:2], fit[-1], fit[0], *grouping, *fit[-2:]]
    return list(dict.fromkeys([guess, *others]))[:MOST_CANDIDATES]


def _is_unlikely(guess: Column, fit: list[Column], columns: list[Column]) -> bool:
    """Whether its name speaks against a column that stands where a label would."""
    words = set(words_of(guess)[-1:])
    if DESIGN_WORDS & words or is_pixel(guess, columns):
        return True
    if identifies_people(guess) and len(guess.distinct) > FEW_CLASSES:
        return True
    return len(fit) > 2 and bool(PERSON_WORDS & set(words_of(guess)))


def _named(columns: list[Column], fit: list[Column]) -> list[Column]:
    """Those that are named as labels are, the likeliest first."""
    found = []
    for hints in LABEL_WORDS:
        # Even a named label that cannot be used is chosen, so that the user hears why.
        named = [c for c in reversed(columns) if hints & set(words_of(c)) and (len(words_of(c)) == 1 or c in fit)]
        found += sorted(named, key=lambda column: len(words_of(column)))
    if fit and fit[-1] in found and len(words_of(found[0])) > 1:  # "SalePrice" at the end beats "SubClass" within.
        found.insert(0, fit[-1])
    names = {column.name.lower(): column for column in fit}
    if "y" in names and "x" not in names:
        found.append(names["y"])
    return list(dict.fromkeys(found))


def _name_decides(named: list[Column], fit: list[Column], hinted: list[Column]) -> bool:
    """A word such as "class" or "price" also heads features, so it needs a place at an end of the table."""
    best, words = named[0], words_of(named[0])
    if best not in fit:
        return True
    if any(words_of(other) == words for other in named[1:]):  # as in "target 1" and "target 2"
        return False
    if best is fit[-1]:
        is_weak = bool(LABEL_WORDS[2] & set(words))
        return not (is_weak and fit[0] is not best and fit[0] in hinted)
    if len(words) > 1:
        return False
    if words[0] in LABEL_WORDS[0] or words[0] == "y":
        return True
    return best is fit[0] and words[0] in LABEL_WORDS[1] and len(named) == 1


def _ends_in_background(filled: list[Column], fit: list[Column], classes: list[Column]) -> bool:
    """Whether classes come first, and the last columns are nearly constant, as an image's last pixels are."""
    if len(filled) > PIXELS and fit[0] is filled[0] and all(len(column.distinct) == 1 for column in filled[-3:]):
        return True
    if len(fit) < 3 or fit[0] not in classes or _is_nearly_constant(fit[0]) or fit[-1].kind != "number":
        return False
    constants_before = fit[-1].position - fit[-2].position > 1
    return _is_nearly_constant(fit[-1]) and (constants_before or _is_nearly_constant(fit[-2]))


def _last_classes_decide(fit: list[Column], classes: list[Column], hinted: list[Column]) -> bool:
    """Classes in the last column are the label, unless another column could as well be."""
    *others, last = fit
    is_binary = len(last.distinct) == 2
    if (last in hinted and is_binary) or not others:
        return True
    if not _has_classic_shape(others, last):
        return False
    if last.kind == "number" and not is_binary and not KIND_WORDS & set(words_of(last)) and not _is_plain(fit):
        return False  # It may be a count.
    if others[-1] in hinted or (hinted and not is_binary):
        return False
    rivals = [column for column in classes[:-1] if not _is_nearly_constant(column)]
    if not last.named:  # Without names, a label comes first or last.
        rivals = [column for column in rivals if column is fit[0]]
    if 3 < len(fit) <= PIXELS and all(column in classes and column.kind == last.kind for column in others):
        return False
    if is_binary:
        rivals = [column for column in rivals if len(column.distinct) == 2]
    if last.kind == "text":
        rivals = [column for column in rivals if column.kind == "text"]
    return not rivals


def _has_classic_shape(features: list[Column], last: Column) -> bool:
    """Several measurements and then the classes, in enough rows. One amount beside a group may well depend on it."""
    if _are_anonymous(features):
        return True
    is_mixed = any(column.kind == "text" for column in features)
    return len(features) > 1 and last.count >= (ROWS_IF_MIXED if is_mixed else ROWS_FOR_CLASSES)


def _are_anonymous(features: list[Column]) -> bool:
    """Whether they have no names, or only such as a, b or x1, x2. Nobody calls a label so and puts it among them."""
    stems = set(map(_stem, features))
    is_numbered = len(stems) == 1 and (len(features) > 1 or not features[0].named)
    return is_numbered or all(len(stem) <= 1 for stem in stems)


def _before_amounts(fit: list[Column], classes: list[Column], hinted: list[Column]) -> tuple[Column, bool]:
    """The guess for a table that ends in amounts, and whether it is sure."""
    first, last = fit[0], fit[-1]
    has_many = len(first.distinct) > FEW_CLASSES
    if first in classes and len(fit) > 2 and (not has_many or _is_balanced(first)):
        stands_out = has_many or len(fit) > PIXELS or (len(fit) > SERIES and classes == [first])
        if stands_out and _is_series(fit[1:]):
            return first, True
        if has_many and classes == [first] and not first.named:
            return first, False
    few = [column for column in classes if len(column.distinct) <= FEW_CLASSES]
    rivals = [c for c in classes if c is first or c.kind == "text" or KIND_WORDS & set(words_of(c))]
    if len(few) == 1 and len(fit) > 2 and few[0] in rivals:
        return last if last in hinted and few[0] is not first else few[0], False
    if len(fit) > 2 and last.count < ROWS_FOR_AMOUNTS and not _are_anonymous(fit[:-1]):
        return last, False
    if hinted:
        return last, hinted == [last] and first not in rivals
    return last, len(fit) == 2 or (not rivals and _is_plain(fit))


def _is_plain(fit: list[Column]) -> bool:
    """Whether the features are too few to hide a label, or are named alike, as x1, x2 and x3 are, or not at all."""
    return len(fit) <= 3 or len(set(map(_stem, fit[:-1]))) == 1


def _is_series(columns: list[Column]) -> bool:
    """Whether they are numbers, and the last is of the same sort and size as the others."""
    *others, last = columns
    if any(column.kind != "number" for column in columns):
        return False
    if 2 * sum(column.whole == last.whole for column in others) <= len(others):
        return False
    *sizes, size = (np.abs(column.distinct).max() for column in columns)
    return bool(1 / 4 <= size / np.median(sizes) <= 3)
