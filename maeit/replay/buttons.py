"""Presses a hardware button that a step names."""

from maeit.case import ButtonStep
from maeit.errors import RigError
from maeit.replay.driver import Driver


def press_button(step: ButtonStep, driver: Driver) -> None:
    raise RigError("No panel reader is installed.")
