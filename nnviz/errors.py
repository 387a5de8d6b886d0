"""The error that is the user's to mend, and the one that stops work which nobody waits for."""


class InputError(ValueError):
    """Bad input. The message names the cause and the mend, and is shown as it is."""


class Abandoned(Exception):
    """Unwinds work that is no longer wanted. Runs are values, so nothing is left half changed."""
