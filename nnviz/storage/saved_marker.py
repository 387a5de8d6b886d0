"""Telling whether there is new work in a document."""

from weakref import ref

from nnviz.analysis.document import Document


def _parts(document: Document) -> list[object]:
    compared = document.comparison.runs if document.comparison else ()
    return [*(cursor.whole for cursor in document.cursors), *compared, *document.race.trails.values()]


class SavedMarker:
    """A record of which runs a document had when it was saved. It does not keep them in memory."""

    def __init__(self, document: Document) -> None:
        self._parts = list(map(ref, _parts(document)))

    def matches(self, document: Document) -> bool:
        parts = _parts(document)
        return len(parts) == len(self._parts) and all(old() is new for old, new in zip(self._parts, parts, strict=True))
