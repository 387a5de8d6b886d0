"""Finds the bundled fonts and icons."""

from pathlib import Path


def resources() -> Path:
    """The folder inside an installed package, or the one beside the package in a checkout."""
    package = Path(__file__).parent
    packaged = package / "resources"
    return packaged if packaged.is_dir() else package.parent / "resources"
