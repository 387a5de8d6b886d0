"""Who made what nnviz is built from, and under which licences."""

from importlib.metadata import version

from PyQt6.QtCore import Qt
from PyQt6.QtWidgets import QDialog, QLabel, QTextBrowser, QWidget

from nnviz.assets import resources
from nnviz.shell.outside import show_outside
from nnviz.widgets.controls.basics import STRETCH, button, column, explained, label, row
from nnviz.widgets.theme import Theme, icon


def show_about(parent: QWidget, theme: Theme) -> None:
    px, sheet, logo = theme.px, QDialog(parent), QLabel()
    sheet.setWindowTitle("About nnviz")
    sheet.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    logo.setPixmap(icon("nnviz").pixmap(px(56)))
    names = column(label(f"nnviz {version('nnviz')}", "logo"), label("Watch a neural network learn", "label"))
    credits = explained(QTextBrowser(), "Credits", "What nnviz is built from.")
    credits.setMarkdown((resources() / "CREDITS.md").read_text("utf-8"))
    buttons = row(STRETCH, button("Close", "Closes this.", sheet.accept))
    if (texts := resources() / "licences").is_dir():  # a bundle's. With pip, each library brings its own.
        buttons.insertWidget(0, button("Licence texts", "Opens their folder.", lambda: show_outside(texts)))
    sheet.setLayout(column(row(logo, names, STRETCH, gap=px(14)), credits, buttons, gap=px(14), margins=(px(20),)))
    sheet.resize(px(680), px(700))
    sheet.open()
