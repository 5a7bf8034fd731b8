"""The test case: its types, its file and its schema."""

from maeit.case.model import FORMAT_VERSION, Case, Device, Doubt, Partial, Source, case_schema
from maeit.case.pictures import Pictures, encode_picture
from maeit.case.screens import CONTAINERS, Element, Expectation, Kind, Role, Screen, Target, TextCheck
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
    LaunchStep,
    SecretStep,
    Step,
    TypeStep,
    WaitStep,
)
from maeit.case.store import check_replaceable, load_case, save_case

__all__ = [
    "CONTAINERS",
    "DIRECTIONS",
    "FORMAT_VERSION",
    "GESTURES",
    "ButtonStep",
    "Case",
    "CheckStep",
    "Device",
    "Direction",
    "Doubt",
    "Element",
    "Evidence",
    "Expectation",
    "Gesture",
    "GestureStep",
    "KeyStep",
    "Kind",
    "LaunchStep",
    "Partial",
    "Pictures",
    "Role",
    "Screen",
    "SecretStep",
    "Source",
    "Step",
    "Target",
    "TextCheck",
    "TypeStep",
    "WaitStep",
    "case_schema",
    "check_replaceable",
    "encode_picture",
    "load_case",
    "save_case",
]
