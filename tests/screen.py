"""A virtual X screen, for what must see real pixels."""

import os
import subprocess
from contextlib import ExitStack, contextmanager


@contextmanager
def virtual_screen(size="1920x1080", managed=False):
    """Yields the value for DISPLAY. Dialogs need a window manager to hand the keyboard back."""
    # Without -noreset, it turns clients away for a moment whenever its last one leaves.
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", f"{size}x24", "-nolisten", "tcp", "-noreset"]
    with ExitStack() as cleanup:
        server = cleanup.enter_context(
            subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)
        )
        cleanup.callback(server.terminate)
        display = ":" + server.stdout.readline().strip()
        if managed:
            manager = cleanup.enter_context(
                subprocess.Popen(["openbox"], env=os.environ | {"DISPLAY": display}, stderr=subprocess.DEVNULL)
            )
            cleanup.callback(manager.terminate)
        yield display
