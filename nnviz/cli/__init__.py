"""The `nnviz` command."""

import sys

from nnviz.cli.stopping import stopping_at_signals
from nnviz.cli.streams import guard_streams
from nnviz.errors import InputError


def main() -> None:
    with stopping_at_signals():
        guard_streams()
        # Only now: loading NumPy takes long enough for a Ctrl+C to fall into it.
        from nnviz.cli.group import run_command

        try:
            run_command()
        except InputError as error:
            print(f"nnviz: {error}", file=sys.stderr)
            sys.exit(2)
