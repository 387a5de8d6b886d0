"""NumPy's .npz and .npy: an array of features with one of labels, or a single array that is the whole table."""

import io
import math
import re
import tokenize
import warnings
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nnviz.data.tables.sheet import AFTER, BETWEEN, CHUNK, Declared, Report, Sheet, check_size, listed, sheet_of
from nnviz.errors import InputError

Array = NDArray[Any]

NPY = b"\x93NUMPY"
_PARTS = ("", "train", "val", "test")
_PART = re.compile(r"(train)(?:ing)?|(val)(?:idation|id)?(?!ue)|(test)(?:ing)?")
_FEATURES = {"x", "xs", "data", "features", "inputs", "input", "images", "image", "imgs"}
_LABELS = {"y", "ys", "t", "target", "targets", "labels", "label", "outputs", "output"}
_SAVE = 'Save it with numpy.savez("table.npz", X=X, y=y), with a row of X and a value of y for each sample.'
_DAMAGED = "It is a damaged NumPy file. Save it again."


def _array(name: str, data: bytes) -> Array:
    """A view of the bytes, so that nothing is unpickled and no header can claim memory that the file does not have."""
    stream = io.BytesIO(data)
    try:
        is_first_version = np.lib.format.read_magic(stream) == (1, 0)
        read_header = np.lib.format.read_array_header_1_0 if is_first_version else np.lib.format.read_array_header_2_0
        with warnings.catch_warnings(action="ignore"):  # NumPy remarks on files that Python 2 wrote
            shape, by_column, dtype = read_header(stream)
        is_plain = dtype.kind in "biufSU"
        if is_plain:
            array = np.frombuffer(data, dtype, math.prod(shape), stream.tell())
            array = array.reshape(shape, order="F" if by_column else "C")
            if dtype.kind == "U":
                array.astype(dtype.newbyteorder("<")).tobytes().decode("utf-32-le")  # which refuses what is not text
    except (ValueError, TypeError, OverflowError, SyntaxError, tokenize.TokenError):
        raise InputError(_DAMAGED) from None
    if dtype.hasobject:
        raise InputError(
            f"Its array {name[:40]!r} holds Python objects in a pickle, which nnviz never opens. "
            "Convert it with astype(float) or astype(str), and save it again."
        )
    if not is_plain:
        raise InputError(f"Its array {name[:40]!r} holds neither real numbers nor text. Save the table as CSV.")
    if not array.size:
        raise InputError(f"Its array {name[:40]!r} is empty. {_SAVE}")
    return np.atleast_1d(array)


def _texts(block: Array) -> list[list[str]]:
    if block.dtype.kind in "SU":
        words = np.strings.decode(block, "utf-8", "backslashreplace") if block.dtype.kind == "S" else block
        return [[word.replace(BETWEEN, " ").replace(AFTER, " ") for word in row] for row in words.tolist()]
    # NumPy writes a short float with the digits that it has, where Python would make 0.1 into 0.10000000149.
    if block.dtype.kind == "f" and block.dtype.itemsize != 8:
        return list(block.astype(str).tolist())
    return [list(map(str, row)) for row in (block.astype(int) if block.dtype.kind == "b" else block).tolist()]


def _rows(*matrices: Array) -> Iterator[list[str]]:
    """Of matrices side by side."""
    step = max(1, 20 * CHUNK // matrices[0].shape[1])
    for start in range(0, len(matrices[0]), step):
        for parts in zip(*(_texts(matrix[start : start + step]) for matrix in matrices), strict=True):
            yield list(chain(*parts))


def _pairs(names: list[str]) -> list[tuple[str, str]]:
    """The names of the features and of the labels, for the whole or for each part that has both."""
    features, labels = dict[str, str](), dict[str, str]()
    for name in names:
        found = _PART.search(name.lower())
        part = found[found.lastindex or 0] if found else ""
        rest = re.sub(r"[\W_]|set", "", _PART.sub("", name.lower()))
        if rest in _FEATURES:
            features.setdefault(part, name)
        elif rest in _LABELS:
            labels.setdefault(part, name)
    parts = [part for part in _PARTS if part in features and part in labels]
    return [(features[part], labels[part]) for part in ([""] if "" in parts else parts)]


def _aligned(x: Array, y: Array, names: tuple[str, str]) -> tuple[Array, Array]:
    """With the samples along the first axis of both, and the labels as a matrix."""
    shapes = f"{names[0][:40]!r} has the shape {x.shape} and {names[1][:40]!r} has {y.shape}"
    if y.ndim == 2 and len(y) == 1 < y.size:
        y = y.T
    if len(x) != len(y) and x.ndim == 2 and x.shape[1] == len(y):  # some courses give each sample a column
        x = x.T
    if len(x) != len(y) or y.ndim > 2:
        raise InputError(f"Its array {shapes}, which do not match. {_SAVE}")
    return x, y.reshape(len(y), -1)


def _is_one_hot(y: Array) -> bool:
    return y.shape[1] > 1 and y.dtype.kind in "biuf" and bool(np.isin(y, (0, 1)).all() and (y.sum(axis=1) == 1).all())


def _words(members: dict[str, bytes], name: str) -> list[str]:
    """The names that scikit-learn keeps beside its data, or none if they cannot be read."""
    try:
        array = _array(name, members.get(name, b""))
    except InputError:
        return []
    return _texts(array.reshape(1, -1))[0] if array.dtype.kind in "SU" and array.size < 5000 else []


def _feature_names(shape: tuple[int, ...], given: list[str]) -> list[str]:
    count, sides = math.prod(shape), [side for side in shape if side > 1]
    if len(given) == count:
        return given
    if len(sides) > 1:
        return ["pixel " + ",".join(str(at + 1) for at in place) for place in np.ndindex(*sides)]
    return [f"x{number}" for number in range(1, count + 1)]


def _labelled_sheet(members: dict[str, bytes], pairs: list[tuple[str, str]], report: Report) -> Sheet:
    parts = [_aligned(_array(x, members[x]), _array(y, members[y]), (x, y)) for x, y in pairs]
    if len({(x.shape[1:], y.shape[1]) for x, y in parts}) > 1:
        raise InputError(f"The samples in {listed([x for x, _ in pairs])} differ in shape. {_SAVE}")
    (x, y), count, notes = parts[0], sum(len(x) for x, _ in parts), []
    check_size(count, x[0].size + 1)
    used = list(chain(*pairs))
    if len(pairs) > 1:
        notes.append(f"Its arrays {listed(used)} are joined, and the test rows are drawn afresh from them all.")
    if one_hot := all(_is_one_hot(y) for _, y in parts):
        parts = [(x, y.argmax(axis=1)[:, None]) for x, y in parts]
        notes.append("Its labels are one-hot, and are read as classes numbered from 0.")
    outputs = parts[0][1].shape[1]
    check_size(count, x[0].size + outputs)
    if outputs > 1:
        notes.append(f"Its labels have {outputs:,} columns. The first is predicted. Set data.label for another.")
    if unused := [name for name in members if name not in (*used, "feature_names", "target_names")]:
        notes.append(f"These arrays are not used: {listed(unused)}.")

    levels = _words(members, "target_names")
    if not all(y.dtype.kind in "iu" and 0 <= y.min() <= y.max() < len(levels) for _, y in parts):
        levels = []
    has_classes = one_hot or levels or y.dtype.kind in "bSU"
    label = Declared("category" if has_classes else "", "label", tuple(levels))
    names = _feature_names(x.shape[1:], _words(members, "feature_names"))
    declared = [Declared("" if x.dtype.kind in "SU" else "number")] * len(names)
    declared += [label, *[Declared(role="ignored")] * (outputs - 1)]
    names += ["y"] if outputs == 1 else [f"y{number}" for number in range(1, outputs + 1)]
    rows = chain([names], *(_rows(x.reshape(len(x), -1), y) for x, y in parts))
    # The names are row 0, so that the first sample is row 1.
    sheet = sheet_of(enumerate(rows), ",", count, report)
    return replace(sheet, declared=tuple(declared), missing=frozenset(["", "nan"]), notes=tuple(notes))


def arrays_sheet(members: dict[str, bytes], report: Report) -> Sheet:
    """From the bytes of each .npy, by the array's name."""
    if {"format", "shape", "data"} <= members.keys():
        raise InputError(f"It is a sparse matrix of SciPy's, without labels. Make it dense with toarray(). {_SAVE}")
    pairs = _pairs(list(members))
    if not pairs and len(members) == 2:  # the larger holds the features, or else the first, as in savez(file, X, y)
        x, y = sorted(members, key=lambda name: -_array(name, members[name]).size)
        if not any(_PART.search(name.lower()) for name in members):
            pairs = [(x, y)]
    if pairs:
        return _labelled_sheet(members, pairs, report)
    if len(members) > 1:
        raise InputError(f"Its arrays are {listed(list(members))}, and none is known to be the labels. {_SAVE}")
    ((name, data),) = members.items()
    table = _array(name, data)
    if table.ndim != 2:
        raise InputError(f"It is one array of the shape {table.shape}, which has no column of labels. {_SAVE}")
    check_size(*table.shape)
    return sheet_of(enumerate(_rows(table), 1), ",", len(table), report)
