"""Places a sheet's pieces in lines, with their subscripts and powers."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from PyQt6.QtCore import QPointF, QRectF
from PyQt6.QtGui import QColor, QFont, QFontMetricsF, QPainter

from nnviz.pages.backprop.compute.notation import Equation, Piece, Sheet, Value
from nnviz.widgets.theme import Theme, tabular

SCRIPT = 0.66
LEADING = 1.62
EQUALS = Piece(" = ")


@lru_cache(maxsize=64)
def _font(theme: Theme, size: int, bold: bool) -> tuple[QFont, QFontMetricsF]:
    font = tabular(theme.font(size, QFont.Weight.Bold if bold else QFont.Weight.Normal))
    return font, QFontMetricsF(font)


@dataclass(frozen=True)
class Word:
    """A piece in a size and a colour, and once it is placed, where."""

    piece: Piece
    theme: Theme
    size: int
    colour: str
    bold: bool = False
    x: float = 0.0
    y: float = 0.0  # of the baseline

    def _fonts(self) -> tuple[tuple[QFont, QFontMetricsF], tuple[QFont, QFontMetricsF]]:
        small = _font(self.theme, max(round(self.size * SCRIPT), 14 if self.piece.role == "remark" else 0), self.bold)
        return _font(self.theme, self.size, self.bold) if self.piece.role == "plain" else small, small

    @property
    def text(self) -> str:
        return f"  {self.piece.text}" if self.piece.role == "remark" else self.piece.text

    @property
    def width(self) -> float:
        (_, main), (_, script), piece = *self._fonts(), self.piece
        scripts = max(map(script.horizontalAdvance, (piece.sub, piece.sup))) + 2 if piece.sub or piece.sup else 0
        return main.horizontalAdvance(self.text) + scripts

    @property
    def box(self) -> QRectF:
        size = self.theme.px(self.size)
        return QRectF(self.x - 3, self.y - 1.08 * size, self.width + 6, 1.5 * size)

    def draw(self, painter: QPainter) -> None:
        (font, main), (script, _), piece, size = *self._fonts(), self.piece, self.theme.px(self.size)
        painter.setPen(QColor(self.theme.muted if piece.role == "remark" else self.colour))
        painter.setFont(font)
        painter.drawText(QPointF(self.x, self.y - 0.42 * size * (piece.role == "power")), self.text)
        if piece.sub or piece.sup:
            after = self.x + main.horizontalAdvance(self.text) + 1
            painter.setFont(script)
            painter.drawText(QPointF(after, self.y + 0.26 * size), piece.sub)
            painter.drawText(QPointF(after, self.y - 0.46 * size), piece.sup)


def _width(words: Sequence[Word]) -> float:
    return sum(word.width for word in words)


def _groups(words: Sequence[Word], signs: tuple[str, ...]) -> list[list[Word]]:
    groups: list[list[Word]] = [[]]
    for word in words:
        if word.piece.text in signs or word.piece.role == "remark":
            groups.append([])
        groups[-1].append(word)
    return groups


def _unbreakable(words: Sequence[Word], room: float) -> Iterator[list[Word]]:
    """A line breaks between terms, and within a term only if that is too long."""
    for term in _groups(words, (" + ", " = ")):
        yield from [term] if _width(term) <= room else _groups(term, (" × ", " · ", " / ", " − "))


class Page:
    """A sheet's equations and table at one size."""

    def __init__(self, theme: Theme, sheet: Sheet, width: float, size: int) -> None:
        self._theme, self._size, self._width, self._line = theme, size, width, LEADING * theme.px(size)
        self.words: list[Word] = []
        self.lines: list[tuple[list[Word], Word]] = []  # each equation's numbers, and its result
        self._y = -0.38 * self._line
        self._indent = max(self._word(each.result.symbol).width for each in sheet.equations) + 4
        explained: set[str] = set()
        for each in sheet.equations:
            self._equation(each, each.result.symbol.text not in explained)
            explained.add(each.result.symbol.text)
        for values in sheet.table:
            self._table_row(values, sheet.footnote)
        self.height = self._y + 0.4 * self._line

    def _word(self, piece: Piece, colour: str = "", bold: bool = False) -> Word:
        return Word(piece, self._theme, self._size, colour or self._theme.ink, bold)

    def _result(self, value: Value) -> Word:
        return self._word(Piece(value.text, places=value.symbol.places), self._theme.accent, True)

    def _equation(self, each: Equation, first_of_its_kind: bool) -> None:
        muted, left, result = self._theme.muted, self._word(each.result.symbol), self._result(each.result)
        says_more = each.symbols != each.numbers and [piece.text for piece in each.symbols] != [left.piece.text]
        symbols = [self._word(piece, muted) for piece in (EQUALS, *each.symbols)] * says_more
        numbers = [self._word(piece) for piece in (EQUALS, *each.numbers)] * bool(each.numbers)
        if [piece.text for piece in each.numbers] == [result.piece.text]:
            numbers = []  # the result would only repeat it
        end = [self._word(EQUALS), result] + [self._word(Piece(f" {each.remark}", role="remark"))] * bool(each.remark)
        self._y += self._line * (1.1 if self._size > 20 else 0.98)
        self.words.append(replace(left, x=self._indent - left.width, y=self._y))
        if _width(symbols + numbers + end) > self._width - self._indent:
            if first_of_its_kind and symbols:
                self._flow(symbols, self._indent)
                self._y += self._line
            symbols = []
        self._flow(symbols + numbers + end, self._indent)
        self.lines.append((numbers[1:], result))

    def _table_row(self, values: Sequence[Value], footnote: str) -> None:
        self._y += self._line
        x = 4.0
        for value in values:
            pieces = (value.symbol, EQUALS, Piece(value.text, places=value.symbol.places))
            words = [self._word(piece) for piece in pieces]
            pitch = max(_width(words) + self._line / 2, 8.6 * self._line)
            if x + _width(words) > self._width:
                x, self._y = 4.0, self._y + self._line
            end = self._place(words, x)
            x += pitch
        if footnote:
            remark = [self._word(Piece(footnote, role="remark"))]
            if end + _width(remark) > self._width:
                end, self._y = 4.0, self._y + self._line
            self._place(remark, end)

    def _flow(self, words: Sequence[Word], start: float) -> None:
        x, hanging = start, start + self._line / 2
        for group in _unbreakable(words, self._width - hanging):
            if x + _width(group) > self._width and x > hanging:
                x, self._y = hanging, self._y + self._line
            x = self._place(group, x)

    def _place(self, words: Sequence[Word], x: float) -> float:
        for word in words:
            self.words.append(replace(word, x=x, y=self._y))
            x += word.width
        return x
