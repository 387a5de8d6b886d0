"""The exceptions that nnviz raises on purpose."""


class InputError(ValueError):
    """An error in what the user gave. Its message names the cause and the fix, and is shown as it is."""


class Abandoned(Exception):
    """The exception that stops work which is no longer wanted. Runs are values, so nothing is left half changed."""
