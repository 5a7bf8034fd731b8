"""Whether an app is in the state that it was in after a step of the recording."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from maeit.geometry import unit

_TRAVELLED_PX = 20
_LEAST_TRAVEL = 1 / 3  # of the recorded: how far a fling coasts differs widely between devices
_SAME_WAY = np.cos(np.radians(30))

Values = Mapping[str, Any]


def differences(step: Values, recorded_before: Values, before: Values, state: Values, tolerances: Values) -> list[str]:
    """`step` is a label, with the recorded state after it. `before` and `state` are the app's now.

    A continuous value is right if it is near the recorded one, or changed by nearly as much: the error of one step
    is not counted again in the next. Content must follow a swipe, unless it is at its end; at other steps its place
    is free, since a smaller device has to scroll.
    """
    found = []
    for name, wanted in step["state"]["values"].items():
        value = state["values"][name]
        if name not in tolerances:
            found += [f"{name} is {value!r}, not {wanted!r}"] * (value != wanted)
            continue
        errors = np.array([value - wanted, (value - before[name]) - (wanted - recorded_before[name])])
        if np.abs((errors + 180) % 360 - 180 if name == "angle" else errors).min() > tolerances[name]:
            recorded = f"{recorded_before[name]:.2f} to {wanted:.2f}"
            found.append(f"{name} went from {before[name]:.2f} to {value:.2f}, not from {recorded}")
    wanted, travel = np.array(step["state"]["travel"], float), np.array(state["travel"], float)
    if step["gesture"].startswith("swipe") and (length := np.linalg.norm(wanted)) > _TRAVELLED_PX:
        followed = travel @ unit(wanted) >= max(_LEAST_TRAVEL * length, _SAME_WAY * np.linalg.norm(travel))
        if not followed and ("up" if wanted[1] > 0 else "down") not in state["stops"]:
            found.append(f"the content moved by {travel.round().tolist()} px, not {wanted.round().tolist()}")
    return found
