"""PyInstaller's recipe. build.py runs it."""

import re
import sys
from pathlib import Path

from PyInstaller.building.api import COLLECT, EXE, PYZ
from PyInstaller.building.build_main import Analysis
from PyInstaller.building.osx import BUNDLE
from PyInstaller.utils.hooks import collect_submodules, copy_metadata

from nnviz.assets import resources
from nnviz.registration import MAC_KEYS

sys.path.append(str(HERE := resources() / "desktop"))
from licences import licence_files

ICON = str(resources() / "icons" / "nnviz.png")
UNUSED_MODULES = [
    *(f"PyQt6.Qt{name}" for name in ("Network", "Test", "DBus")),
    *(f"PIL.{name}" for name in ("_avif", "AvifImagePlugin", "ImageQt", "ImageTk", "_imagingcms", "_imagingft")),
    *("pyqtgraph.opengl", "pyqtgraph.examples", "tkinter", "setuptools", "ssl", "readline", "sqlite3"),
    # What a developer's environment may have, and libraries would take along.
    *("scipy", "matplotlib", "torch", "pandas", "numba", "pytest", "mypy", "yaml", "psutil", "IPython", "rich"),
]
UNUSED_FILES = re.compile(
    r"Qt6.(translations|plugins.(egldevice|generic|tls|networkinformation))|opengl32sw|direct_url|RECORD"
    r"|q(pdf|tiff|webp|wbmp|tga|icns|gif|jpeg|gtk3|eglfs|linuxfb|vnc|vkkhr|minimal)\w*\.(so|dll|dylib)"
)


def needed(binaries):
    """On Linux, without the system's libraries that only the plugins left out would have loaded."""
    if sys.platform != "linux":
        return binaries
    from PyInstaller.depend.bindepend import get_imports

    roots = [source for name, source, kind in binaries if kind == "EXTENSION" or "/plugins/" in name]
    wanted = {Path(name).name for root in roots for name, _ in get_imports(root)}
    return [
        (name, source, kind)
        for name, source, kind in binaries
        if source in roots or Path(name).name in wanted or "libpython" in name
    ]


found = Analysis(
    [str(HERE / "entry.py")],
    pathex=[str(resources().parent)],
    hiddenimports=collect_submodules("nnviz"),  # Data sets, optimizers and tasks are found by listing their folders.
    datas=[
        *(
            (str(path), f"nnviz/resources/{path.name * path.is_dir()}")
            for path in resources().iterdir()
            if path != HERE
        ),
        *copy_metadata("nnviz"),
    ],
    excludes=UNUSED_MODULES,
    module_collection_mode={"nnviz.nn": "pyz+py"},  # an exported script is made from this source
)
binaries = needed([entry for entry in found.binaries if not UNUSED_FILES.search(entry[0])])
kept = {Path(name).name for name, _, _ in binaries}
datas = [
    (name, source, kind)
    for name, source, kind in found.datas
    if not UNUSED_FILES.search(name) and (kind != "SYMLINK" or sys.platform != "linux" or name in kept)
]
sources = [source for _, source, kind in [*found.pure, *binaries] if kind != "SYMLINK" and source]
datas += [(f"nnviz/resources/licences/{name}", str(path), "DATA") for name, path in licence_files(sources).items()]
program = EXE(
    PYZ(found.pure),
    found.scripts,
    exclude_binaries=True,
    name="nnviz",
    console=False,
    icon=None if sys.platform == "linux" else ICON,
)
folder = COLLECT(program, binaries, datas, name="nnviz")
if sys.platform == "darwin":
    BUNDLE(folder, name="nnviz.app", icon=ICON, bundle_identifier=MAC_KEYS["CFBundleIdentifier"], info_plist=MAC_KEYS)
