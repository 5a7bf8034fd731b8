"""The errors that a user can put right."""


class InputError(Exception):
    """Bad input or set-up. The message names the cause; the command prints it and exits 2."""


class RigError(InputError):
    """The robot, the camera or the link to the device failed, so nothing is known about the app under test."""


def stopped(interrupt: KeyboardInterrupt) -> str:
    """What to say after Ctrl-C. A robot notes on it whether its stylus was lifted."""
    return " ".join(["Stopped.", *getattr(interrupt, "__notes__", ())])
