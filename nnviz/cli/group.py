"""All the commands, under one name."""

import click

from nnviz.cli import desktop, lessons, output, training
from nnviz.errors import InputError


class _Commands(click.Group):
    """Without a command's name, the arguments are the window's."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        named = bool(args) and args[0] in (*self.commands, "--help", "-h", "--version")
        return super().parse_args(ctx, args if named else ["open", *args])


@click.group(
    cls=_Commands,
    commands=[*desktop.COMMANDS, *training.COMMANDS, *output.COMMANDS, *lessons.COMMANDS],
    context_settings={"help_option_names": ["-h", "--help"], "show_default": True},
)
@click.version_option(package_name="nnviz")
def commands() -> None:
    """Watch a neural network learn.

    Without a command, nnviz opens its window: see "nnviz open --help". SOURCE is a workspace (.nnviz), an
    experiment (.toml), a table, a lesson's name or file, or a TensorFlow Playground link in quotes.
    """


def run_command() -> None:
    """The one that the program's arguments name."""
    try:
        commands.main(prog_name="nnviz", standalone_mode=False, windows_expand_args=False)
    except click.ClickException as error:
        raise InputError(error.format_message()) from None
    except click.Abort:
        raise KeyboardInterrupt from None
