#!/usr/bin/env python3
"""Starts nnviz from a checkout, setting up what it needs on first use.

python3 main.py [ARGUMENTS]         the nnviz command
python3 main.py --test [ARGUMENTS]  the tests, headless
python3 main.py --bundle            builds a program that needs no Python, in dist
"""

import sys

if sys.version_info < (3, 11):  # noqa: UP036
    sys.exit("nnviz needs Python 3.11 or newer, and this is Python " + sys.version.split()[0] + ".")

import hashlib
import importlib.util
import os
import shlex
import shutil
import subprocess
from pathlib import Path

from nnviz.system import install_command, missing_libraries

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
LOCK = ROOT / "requirements.lock"
TASKS = {"--test": ("-m", "pytest"), "--bundle": ("resources/desktop/build.py",)}
WITHOUT_QT = ("train", "sweep", "table", "lessons", "unregister", "forget", "--help", "-h", "--version")


def say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def succeeds(*command: object) -> bool:
    """Output goes to standard error, since standard output is for nnviz's results."""
    return subprocess.run([str(part) for part in command], stdout=sys.stderr, cwd=ROOT).returncode == 0


def install_on_system(command: list[str] | None) -> None:
    """Directly as root; otherwise through sudo, and only after asking."""
    if not command:
        sys.exit("Install that with your package manager, then start nnviz again.")
    by_hand = f"Run this as root, then start nnviz again:\n  {shlex.join(command)}"
    sudo = [] if os.geteuid() == 0 else ["sudo"]
    if sudo:
        if not shutil.which("sudo") or not sys.stdin.isatty():
            sys.exit(by_hand)
        say(f"Run `sudo {shlex.join(command)}` now? [y/N]")
        if sys.stdin.readline().strip().lower() not in ("y", "yes"):
            sys.exit(by_hand)
    say(f"Running {shlex.join(sudo + command)}")
    if command[0] == "apt-get":
        succeeds(*sudo, "apt-get", "update", "-qq")  # a new system has no package lists
    if not succeeds(*sudo, *command):
        sys.exit(f"That failed. {by_hand}")


def ensure_libraries(screen: bool) -> None:
    if missing := missing_libraries(screen):
        say(f"Qt needs system libraries that are missing: {', '.join(missing)}")
        install_on_system(install_command(missing))


def ensure_environment(extra: str) -> None:
    """A stamp records what was installed, so later starts need no network and no time."""
    wanted = (ROOT / "pyproject.toml").read_bytes() + LOCK.read_bytes() + bytes(ROOT)
    stamp = f"installed-{hashlib.sha256(wanted).hexdigest()[:16]}-{extra}"
    if PYTHON.exists() and any(VENV.glob(f"{stamp}*")):
        return
    if not PYTHON.exists() or not any(VENV.glob("installed-*")):
        if not importlib.util.find_spec("ensurepip"):  # Debian and Ubuntu package it separately
            package = f"python3.{sys.version_info.minor}-venv"
            say(f"This Python cannot make a virtual environment without the package {package}.")
            install_on_system(["apt-get", "install", "-y", package] if shutil.which("apt-get") else None)
        say(f"Making a virtual environment in {VENV}")
        if not succeeds(sys.executable, "-m", "venv", "--clear", VENV):
            sys.exit(f"Could not make {VENV}. Move the checkout to a folder that you can write to.")
    say(f"Installing nnviz's {f'{extra} ' * bool(extra)}libraries into it. This needs the network, and about a minute.")
    pip = ("-m", "pip", "install", "--quiet", "--disable-pip-version-check")
    if not succeeds(PYTHON, *pip, "--constraint", LOCK, "--editable", f".[{extra}]" if extra else "."):
        sys.exit("The installation failed, as pip says above. Check the network, then start nnviz again.")
    (VENV / stamp).touch()


def main(arguments: list[str]) -> None:
    first = "".join(arguments[:1])
    if first not in WITHOUT_QT:
        ensure_libraries(screen=bool(shutil.which("Xvfb")) if first == "--test" else first not in ("render", "export"))
    ensure_environment(first[2:] if first in TASKS else "")
    if first in TASKS:
        os.chdir(ROOT)
    # -P: files in the current folder must not stand in for modules.
    command = [str(PYTHON), "-P", *([*TASKS[first], *arguments[1:]] if first in TASKS else ["-m", "nnviz", *arguments])]
    if os.name == "nt":
        sys.exit(subprocess.call(command))  # there, exec would return to the prompt at once
    os.execv(PYTHON, command)


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit(130)
