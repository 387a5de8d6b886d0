"""A lesson's Markdown, as text and nothing more: no HTML, pictures or links."""

from PyQt6.QtCore import QRectF, QSize
from PyQt6.QtGui import (
    QAbstractTextDocumentLayout,
    QColor,
    QFont,
    QPainter,
    QPaintEvent,
    QPalette,
    QTextCursor,
    QTextDocument,
)
from PyQt6.QtWidgets import QSizePolicy, QWidget

Feature = QTextDocument.MarkdownFeature


def typeset(markdown: str, font: QFont, width: float) -> QTextDocument:
    document = QTextDocument()
    document.setDefaultFont(font)
    document.setDocumentMargin(0)
    # Qt would read a picture from any path. The reader refuses them; this covers text that has not been through it.
    document.setMarkdown(markdown.replace("![", "!\u200b["), Feature.MarkdownNoHTML)
    block = document.begin()
    while block.isValid():
        form = block.blockFormat()
        form.setTopMargin(0.6 * font.pixelSize() * (block.position() > 0 and not block.textList()))
        form.setBottomMargin(0)
        form.setLineHeight(108, form.LineHeightTypes.ProportionalHeight.value)
        form.setNonBreakableLines(False)
        QTextCursor(block).setBlockFormat(form)
        block = block.next()
    document.setTextWidth(width)
    return document


def draw_document(painter: QPainter, document: QTextDocument, colour: str) -> None:
    context, layout = QAbstractTextDocumentLayout.PaintContext(), document.documentLayout()
    palette = QPalette()
    palette.setColor(QPalette.ColorRole.Text, QColor(colour))
    context.palette, context.clip = palette, QRectF()
    assert layout
    layout.draw(painter, context)


class Prose(QWidget):
    """A widget that shows Markdown. Its width is fixed, so that it knows its height at once."""

    def __init__(self, font: QFont, colour: str, width: int) -> None:
        super().__init__()
        self._font, self._colour, self._width, self.markdown = font, colour, width, ""
        self.document = typeset("", font, width)
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self.hide()

    def show_text(self, markdown: str) -> None:
        if markdown != self.markdown:
            self.markdown, self.document = markdown, typeset(markdown, self._font, self._width)
            self.setAccessibleName(self.document.toPlainText())
            self.setFixedSize(self.sizeHint())
            self.update()
        self.setVisible(bool(markdown))

    def sizeHint(self) -> QSize:
        return QSize(self._width, int(self.document.size().height()) + 1)

    def paintEvent(self, event: QPaintEvent | None) -> None:
        with QPainter(self) as painter:
            draw_document(painter, self.document, self._colour)
