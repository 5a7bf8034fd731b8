"""What became of each step and each case."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from maeit.arrays import Array

Status: TypeAlias = Literal["passed", "failed", "error", "skipped"]
"""`failed` is the app's fault. `error` is the case's or the rig's, and says nothing about the app."""


class Mismatch(Exception):
    """The device does not show what the case says. `box` is the nearest miss, in pixels of the last look."""

    def __init__(self, reason: str, box: Array | None = None) -> None:
        super().__init__(reason)
        self.box = box
        self.picture: Array | None = None  # what to show in place of the display


@dataclass(frozen=True)
class StepResult:
    number: int
    words: str
    status: Status
    reason: str = ""
    seconds: float = 0.0
    pictures: dict[str, bytes] = field(default_factory=dict, repr=False)
    """WebP files, by their captions."""


@dataclass(frozen=True)
class CaseResult:
    name: str
    steps: Sequence[StepResult] = ()
    trouble: str = ""
    """Why it could not run, or could not end."""
    stopped: bool = False
    """The rig broke or the user interrupted, so nothing more can run."""

    @property
    def status(self) -> Status:
        states = {step.status for step in self.steps}
        if self.trouble or "error" in states:
            return "error"
        return "failed" if "failed" in states else "passed" if "passed" in states else "skipped"

    @property
    def reason(self) -> str:
        faults = [f"step {s.number}, {s.words}: {s.reason}" for s in self.steps if s.status in ("failed", "error")]
        return "\n".join(filter(None, [*faults, self.trouble]))

    @property
    def seconds(self) -> float:
        return sum(step.seconds for step in self.steps)
