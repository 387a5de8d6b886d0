"""The zip of a workspace file, read with nothing taken on trust."""

import io
import math
import zipfile

import msgspec
import numpy as np

from nnviz.arrays import Array
from nnviz.data.tables.sheet import Report
from nnviz.errors import InputError
from nnviz.storage.archive import schema


class Damaged(ValueError):
    """The error for a workspace file that contradicts itself."""


def require(holds: object, what: str) -> None:
    if not holds:
        raise Damaged(what)


class Container:
    """An open workspace zip, which checks its manifest and each array as they are read."""

    def __init__(self, archive: zipfile.ZipFile, report: Report) -> None:
        self._archive, self._report = archive, report
        self._size, self._done = sum(member.file_size for member in archive.infolist()), 0
        if self._size > schema.MAX_BYTES:
            raise InputError(
                f"It unpacks to over {schema.MAX_BYTES // 10**9} GB, which is more than a workspace can hold."
            )

    def manifest(self) -> schema.Manifest:
        if schema.DOCUMENT not in self._archive.namelist():
            raise InputError("It is a zip file, but not an nnviz workspace.")
        require(self._archive.getinfo(schema.DOCUMENT).file_size <= schema.MAX_DOCUMENT_BYTES, "its index is too large")
        text = self._archive.read(schema.DOCUMENT)
        stamp = msgspec.json.decode(text, type=schema.Stamp)
        if stamp.format != schema.FORMAT:
            raise InputError("It is another program's file, and not an nnviz workspace.")
        if stamp.version > schema.VERSION:
            raise InputError(
                f"It was saved by a newer nnviz, in format {stamp.version}, and this one reads up to format "
                f"{schema.VERSION}. Update nnviz to open it."
            )
        require(stamp.version >= 1, "its version is unknown")
        return msgspec.json.decode(text, type=schema.Manifest)

    def array(self, number: int, kinds: str, *shape: int | None) -> Array:
        """`kinds` are NumPy's letters for the types that it may have. A length of None may be any."""
        data = self._archive.read(f"arrays/{number}.npy")
        self._done += len(data)
        self._report(min(self._done / self._size, 1.0))
        require(self._done <= 2 * schema.MAX_BYTES, "it uses its arrays over and over")
        file = io.BytesIO(data)
        require(np.lib.format.read_magic(file) == (1, 0), f"array {number} is of an unknown form")
        found, by_columns, dtype = np.lib.format.read_array_header_1_0(file)
        fits = len(found) == len(shape) and all(wanted in (None, own) for wanted, own in zip(shape, found, strict=True))
        require(fits and not by_columns and dtype.kind in kinds, f"array {number} has the wrong shape or type")
        require(math.prod(found) * dtype.itemsize == len(data) - file.tell(), f"array {number} is cut short")
        return np.frombuffer(data, dtype, offset=file.tell()).reshape(found).astype(dtype.newbyteorder("="), copy=False)
