"""Colours and sizes. Each colour has one meaning."""

import colorsys
import math
import re
from dataclasses import asdict, dataclass, replace
from functools import cache
from string import Template

from PyQt6.QtCore import QByteArray, Qt
from PyQt6.QtGui import QColor, QFont, QFontDatabase, QIcon, QPainter, QPixmap
from PyQt6.QtSvg import QSvgRenderer

from nnviz.assets import resources
from nnviz.data.source import FEW_CLASSES

# The Okabe-Ito colours, which colour-blind people can tell apart, and three more for ten classes.
CLASSES = ("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#B8A900", "#767676", "#8C564B", "#6B9A1E")
LINES = ("#5146B8", "#BE3B8B", "#1D2330", "#0E7C86", "#A15C00", "#7A8496", "#C2362B", "#4C7A12", "#9C8400", "#1763C6")
TEXT, SMALL, TITLE, LARGE = 16, 15, 18, 31  # font sizes at scale 1
DIMMED = 0.2  # what is left of the other classes while one is pointed at


@dataclass(frozen=True)
class Theme:
    """The colours of the window, and the scale of all its sizes."""

    name: str = "light"
    page: str = "#F1F3F7"
    card: str = "#FFFFFF"
    well: str = "#ECEFF4"  # behind chips, and the track of a slider
    line: str = "#DDE1E9"
    ink: str = "#1D2330"
    muted: str = "#5B6474"
    accent: str = "#5146B8"
    on_accent: str = "#FFFFFF"
    tick: str = "white"  # the check box's icon
    negative: str = "#E0566B"
    positive: str = "#5146B8"
    test: str = "#BE3B8B"
    notice: str = "#FFF4DC"
    valley: str = "#FFF8DF"  # the lowest and the highest loss of a landscape
    peak: str = "#8FB2D4"
    classes: tuple[str, ...] = CLASSES
    class_lightness: float = 0.43  # of the classes after those
    functions: tuple[str, ...] = LINES
    region: float = 0.37  # how much of its class's colour a region takes
    hatched: bool = False  # regions are told apart by more than colour
    scale: float = 1.0

    figure: bool = False  # for a picture that is handed out, in which there is nothing to click

    def px(self, length: float) -> int:
        return round(length * self.scale)

    def class_colour(self, number: int) -> str:
        """Past ten, hues step round the colour wheel so that close numbers differ. No eye tells them all apart."""
        if number < FEW_CLASSES:
            return self.classes[number]
        lightness = self.class_lightness + 0.09 * (number % 3 - 1)
        red, green, blue = colorsys.hls_to_rgb((0.76 - 0.437 * (number - FEW_CLASSES)) % 1, lightness, 0.62)
        return QColor.fromRgbF(red, green, blue).name()

    def run_colour(self, number: int, shade: float = 0.0) -> str:
        """For one of several runs or optimizers."""
        return mix(self.functions[number % len(self.functions)], self.card, 0.75 * shade).name()

    def font(self, size: int = TEXT, weight: QFont.Weight = QFont.Weight.Normal) -> QFont:
        return _font(self.px(size), weight)

    def worded(self, *texts: str) -> tuple[str, ...]:
        """A figure has no hints about the mouse."""
        return tuple(re.sub(r"(?:Click|Drag|Point at) [^.]*\.", "", text) for text in texts) if self.figure else texts

    def stylesheet(self) -> str:
        """The style, whose lengths are written for scale 1. Those written with a point do not scale."""
        sheet = (resources() / "style.qss").read_text(encoding="utf-8")
        scaled = re.sub(r"(?<![.\d])(\d+)px", lambda match: f"{max(1, self.px(int(match[1])))}px", sheet)
        sizes = {"handle": 2 * self.px(7), "radius": self.px(7) + 2, "overhang": self.px(7), "round": self.px(28)}
        return Template(scaled).substitute(
            asdict(self) | sizes,
            disabled=mix(self.card, self.muted, 0.5).name(),
            icons=(resources() / "icons").as_posix(),
        )


LIGHT = Theme()
DARK = Theme(
    name="dark",
    page="#12151C",
    card="#1C212B",
    well="#2A313F",
    line="#343C4C",
    ink="#E9ECF2",
    muted="#A3ACBC",
    accent="#A29BF5",
    on_accent="#14171F",
    tick="black",
    negative="#F2788A",
    positive="#948BF2",
    test="#F07CC0",
    notice="#3A321E",
    valley="#55503A",
    peak="#141C2E",
    classes=(
        "#3D9FDB",
        "#F0AE1F",
        "#22BD90",
        "#DB8DB9",
        "#9AD6F7",
        "#F07A2B",
        "#E3D73C",
        "#A0A0A0",
        "#B98072",
        "#8DC234",
    ),
    functions=(
        "#A29BF5",
        "#F07CC0",
        "#E9ECF2",
        "#3CC4CF",
        "#D9994A",
        "#8A94A6",
        "#F2786D",
        "#9CCB5C",
        "#E3D73C",
        "#5EA2FA",
    ),
    class_lightness=0.62,
    region=0.42,
)
CONTRAST = replace(
    LIGHT,
    name="contrast",
    page="#DADEE6",
    well="#DDE1E9",
    line="#6A7282",
    ink="#000000",
    muted="#252B36",
    accent="#2E2299",
    negative="#C4122F",
    positive="#2E2299",
    test="#A8106C",
    region=0.52,
    hatched=True,
)
THEMES = {theme.name: theme for theme in (LIGHT, DARK, CONTRAST)}


THEME_TITLES = {"system": "Follow the system", "light": "Light", "dark": "Dark", "contrast": "High contrast"}


def scale_for(width: int, height: int, presenting: bool = False, zoom: int = 0) -> float:
    """Sizes are designed for 1920×1080, and follow the window in a few steps. Presenting takes all that fits."""
    fit, largest = min(width / 1920, height / 1080), min(width / 1200, height / 720)
    usual = next((scale for scale in (4.0, 3.0, 2.0, 1.5, 1.25, 1.0) if fit >= 0.82 * scale), 0.85)
    base = max(math.floor(20 * largest + 1e-6) / 20, 0.85) if presenting else usual
    return round(min(max(base * 1.1**zoom, 0.7), max(1.21 * largest, base)), 2)


def mix(first: str, second: str, share: float) -> QColor:
    """`share` of the way from one colour to the other."""
    ends = zip(QColor(first).getRgb()[:3], QColor(second).getRgb()[:3], strict=True)
    return QColor(*(round((a or 0) + ((b or 0) - (a or 0)) * share) for a, b in ends))


def load_fonts() -> None:
    for path in (resources() / "fonts").glob("*.ttf"):
        QFontDatabase.addApplicationFont(str(path))


@cache
def _font(pixels: int, weight: QFont.Weight) -> QFont:
    font = QFont("Inter")
    font.setPixelSize(pixels)
    font.setWeight(weight)
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    font.setStyleStrategy(QFont.StyleStrategy.NoSubpixelAntialias)
    return font


def tabular(font: QFont) -> QFont:
    """With digits of one width, so that a changing number does not jitter."""
    steady = QFont(font)
    steady.setFeature(QFont.Tag("tnum"), 1)
    return steady


@cache
def icon(name: str, colour: str = "") -> QIcon:
    source = (resources() / "icons" / f"{name}.svg").read_bytes().replace(b"currentColor", colour.encode())
    result = QIcon()
    for mode, opacity in ((QIcon.Mode.Normal, 1.0), (QIcon.Mode.Disabled, 0.25)):
        pixmap = QPixmap(128, 128)
        pixmap.fill(Qt.GlobalColor.transparent)
        with QPainter(pixmap) as painter:
            painter.setOpacity(opacity)
            QSvgRenderer(QByteArray(source)).render(painter)
        result.addPixmap(pixmap, mode)
    return result
