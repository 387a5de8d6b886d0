"""The system libraries that Qt needs on Linux. Only the standard library: the launcher uses this too.

Qt aborts the process when one is missing, so they are looked for first.
"""

import ctypes
import shutil
import sys

# Each library, with its package on Debian and on Arch. Fedora and SUSE install by the library's name.
ALWAYS = {
    "libEGL.so.1": ("libegl1", "libglvnd"),
    "libGL.so.1": ("libgl1", "libglvnd"),
    "libfontconfig.so.1": ("libfontconfig1", "fontconfig"),
    "libglib-2.0.so.0": ("libglib2.0-0", "glib2"),
    "libdbus-1.so.3": ("libdbus-1-3", "dbus"),
    "libxkbcommon.so.0": ("libxkbcommon0", "libxkbcommon"),
}
FOR_A_SCREEN = {
    "libxkbcommon-x11.so.0": ("libxkbcommon-x11-0", "libxkbcommon-x11"),
    "libxcb-cursor.so.0": ("libxcb-cursor0", "xcb-util-cursor"),
    "libxcb-icccm.so.4": ("libxcb-icccm4", "xcb-util-wm"),
    "libxcb-image.so.0": ("libxcb-image0", "xcb-util-image"),
    "libxcb-keysyms.so.1": ("libxcb-keysyms1", "xcb-util-keysyms"),
    "libxcb-randr.so.0": ("libxcb-randr0", "libxcb"),
    "libxcb-render-util.so.0": ("libxcb-render-util0", "xcb-util-renderutil"),
    "libxcb-shape.so.0": ("libxcb-shape0", "libxcb"),
    "libxcb-xkb.so.1": ("libxcb-xkb1", "libxcb"),
}
LIBRARIES = ALWAYS | FOR_A_SCREEN


def missing_libraries(screen: bool) -> list[str]:
    if sys.platform != "linux":
        return []
    return [name for name in (LIBRARIES if screen else ALWAYS) if not _loads(name)]


def _loads(name: str) -> bool:
    try:
        ctypes.CDLL(name)
    except OSError:
        return False
    return True


def install_command(libraries: list[str]) -> list[str] | None:
    """What root would run to get these libraries, if this system's package manager is a known one."""
    if shutil.which("apt-get"):
        return ["apt-get", "install", "-y", *(LIBRARIES[name][0] for name in libraries)]
    if shutil.which("pacman"):
        return ["pacman", "-S", "--needed", "--noconfirm", *sorted({LIBRARIES[name][1] for name in libraries})]
    manager = next(filter(shutil.which, ("dnf", "zypper")), None)
    return [manager, "install", "-y", *(f"{name}()(64bit)" for name in libraries)] if manager else None
