"""A thing found on a panel."""

from dataclasses import dataclass, field

from maeit.arrays import Array

SURE = 0.8
"""The least confidence at which a robot acts on a label. Chosen on held-out panels."""


@dataclass(frozen=True, eq=False)
class Button:
    box: Array
    text: str | None = None
    """Its characters or its symbol's name; None if it is blank or cannot be read."""
    confidence: float = 0.0
    role: str = "button"
    """`button`, `blank`, `plate` (it names the blank button beside it), or one of the `FIXTURES`."""
    press_xy: Array | None = None
    """Where to press for this label; None where that is not clear."""
    odds: dict[str, float] = field(default_factory=dict, repr=False)
    """The probability of each label that it might have."""
