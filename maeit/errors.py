"""The errors that a user can put right."""


class InputError(Exception):
    """Bad input or set-up. The message names the cause; the command prints it and exits 2."""
