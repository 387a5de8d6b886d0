"""An offscreen view as the bytes of a PNG, an SVG or a PDF."""

from PyQt6.QtCore import QBuffer, QMarginsF, QRectF, QSize, QSizeF
from PyQt6.QtGui import QImage, QPageSize, QPainter, QPdfWriter, QPicture
from PyQt6.QtSvg import QSvgGenerator

from nnviz.errors import InputError
from nnviz.widgets.offscreen import OffscreenView
from nnviz.widgets.plots.plot import Plot

DOTS_PER_INCH = 96


def open_buffer() -> QBuffer:
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    return buffer


def png(image: QImage) -> bytes:
    if not image.save(buffer := open_buffer(), "PNG", 70):
        raise InputError("There is not enough memory for a picture of that size.")
    return buffer.data().data()


def paint(offscreen: OffscreenView, painter: QPainter) -> None:
    widget = offscreen.widget
    for plot in widget.findChildren(Plot):
        plot.draw_as_vectors()
    painter.scale(offscreen.size[0] / widget.width(), offscreen.size[1] / widget.height())
    widget.render(painter)


def svg(offscreen: OffscreenView) -> bytes:
    with QPainter(recording := QPicture()) as painter:  # drawn directly, nested widgets' clips are misplaced
        paint(offscreen, painter)
    generator = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)  # the earlier version cannot clip
    generator.setOutputDevice(buffer := open_buffer())
    generator.setResolution(recording.logicalDpiX())
    generator.setSize(QSize(*offscreen.size))
    generator.setViewBox(QRectF(0, 0, *offscreen.size))
    generator.setTitle("nnviz")
    generator.setDescription("")
    with QPainter(generator) as painter:
        recording.play(painter)
    return buffer.data().data().replace(b'font-family="Inter"', b'font-family="Inter, Helvetica, Arial, sans-serif"')


def pdf(offscreen: OffscreenView) -> bytes:
    writer = QPdfWriter(buffer := open_buffer())
    writer.setCreator("nnviz")
    writer.setResolution(DOTS_PER_INCH)
    inches = QSizeF(*offscreen.size) / DOTS_PER_INCH
    writer.setPageSize(QPageSize(inches, QPageSize.Unit.Inch, "", QPageSize.SizeMatchPolicy.ExactMatch))
    writer.setPageMargins(QMarginsF())
    with QPainter(writer) as painter:
        paint(offscreen, painter)
    return buffer.data().data()
