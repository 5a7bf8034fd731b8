"""The test case: its types, its file and its schema."""

from maeit.case.model import FORMAT_VERSION, Case, Device, Doubt, Partial, Source, case_schema
from maeit.case.steps import (
    DIRECTIONS,
    GESTURES,
    ButtonStep,
    CheckStep,
    Direction,
    Evidence,
    Gesture,
    GestureStep,
    KeyStep,
    SecretStep,
    Step,
    Target,
    WaitStep,
)
from maeit.case.store import check_replaceable, load_case, save_case

__all__ = [
    "DIRECTIONS",
    "FORMAT_VERSION",
    "GESTURES",
    "ButtonStep",
    "Case",
    "CheckStep",
    "Device",
    "Direction",
    "Doubt",
    "Evidence",
    "Gesture",
    "GestureStep",
    "KeyStep",
    "Partial",
    "SecretStep",
    "Source",
    "Step",
    "Target",
    "WaitStep",
    "case_schema",
    "check_replaceable",
    "load_case",
    "save_case",
]
