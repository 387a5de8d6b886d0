"""A virtual X screen, for what must see real pixels."""

import subprocess
from contextlib import contextmanager


@contextmanager
def virtual_screen(size="1920x1080"):
    """Yields the value for DISPLAY."""
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", f"{size}x24", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            yield ":" + server.stdout.readline().strip()
        finally:
            server.terminate()
