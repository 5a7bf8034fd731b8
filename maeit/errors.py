"""The errors that a user can put right."""


class InputError(Exception):
    """Bad input or set-up. The message names the cause; the command prints it and exits 2."""


class RigError(InputError):
    """The robot, the camera or the link to the device failed, so nothing is known about the app under test."""
