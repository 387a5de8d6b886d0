"""The few dialogs. Training goes on while one asks for a file."""

from collections.abc import Callable
from pathlib import Path

from PyQt6.QtCore import QStandardPaths, Qt
from PyQt6.QtWidgets import QFileDialog, QMessageBox, QWidget

from nnviz.private import make_private, own_folder
from nnviz.widgets import preferences

READABLE = (
    "*.nnviz *.toml *.csv *.tsv *.txt *.data *.dat *.tab *.arff *.xlsx *.xlsm *.xls *.ods "
    "*.npz *.npy *.zip *.gz *.bz2 *.xz"
)


def _dialog(parent: QWidget, title: str, filters: str, chosen: Callable[[Path], object]) -> QFileDialog:
    documents = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation)
    folder = next(each for each in (preferences.text("folder"), documents, ".") if each and Path(each).is_dir())
    dialog = QFileDialog(parent.window(), title, folder, filters)
    dialog.setOption(QFileDialog.Option.HideNameFilterDetails)
    dialog.setViewMode(QFileDialog.ViewMode.List)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    make_private(own_folder() / "QtProject.conf")
    dialog.fileSelected.connect(lambda name: chosen(Path(name)))
    return dialog


def ask_which(parent: QWidget, chosen: Callable[[Path], object]) -> None:
    dialog = _dialog(parent, "Open", f"Workspaces, experiments and tables ({READABLE});;All files (*)", chosen)
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    dialog.open()


def ask_where(
    parent: QWidget, title: str, name: str, chosen: Callable[[Path], object], others: tuple[str, ...] = ()
) -> None:
    """The answer ends as `name` does, or in one of the `others`."""
    suffix = Path(name).suffix

    def complete(path: Path) -> None:
        preferences.remember("folder", str(path.parent))
        if path.suffix.lower() in (suffix, *others):
            chosen(path)
        elif (whole := path.with_name(path.name + suffix)).exists():  # the dialog has not asked about replacing that
            ask_where(parent, title, str(whole), chosen, others)
        else:
            chosen(whole)

    dialog = _dialog(parent, title, f"{suffix} files (*{suffix})", complete)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(suffix[1:])
    dialog.selectFile(name)
    dialog.open()


def may_discard(parent: QWidget, question: str, save: Callable[[], object]) -> bool:
    """Asks about work that closing would lose. If it is to be saved, the window stays open."""
    buttons = QMessageBox.StandardButton
    box = QMessageBox(QMessageBox.Icon.NoIcon, "nnviz", "", buttons.Save | buttons.Discard | buttons.Cancel, parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(question)
    box.setDefaultButton(buttons.Save)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    if (answer := box.exec()) == buttons.Save:
        save()
    return answer == buttons.Discard
