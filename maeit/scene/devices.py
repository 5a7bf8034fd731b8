"""Tells which sightings are of the same device."""

import numpy as np

from maeit.scene.sighting import Sighting

_SAME_ASPECT = 0.3  # on a log scale; a tilt changes the apparent aspect this much


def group_by_device(sightings: list[Sighting]) -> list[list[Sighting]]:
    """A sighting continues the nearest device of its shape that is out of sight, or else starts a new one."""
    devices: list[list[Sighting]] = []
    for sighting in sightings:
        first = sighting.moments[0]
        gone = [
            (float(np.linalg.norm(device[-1].moments["corners"][-1].mean(0) - first["corners"].mean(0))), i)
            for i, device in enumerate(devices)
            if device[-1].moments["time_s"][-1] <= first["time_s"]
            and abs(abs(np.log(device[-1].aspect)) - abs(np.log(sighting.aspect))) < _SAME_ASPECT
        ]
        if gone:
            devices[min(gone)[1]].append(sighting)
        else:
            devices.append([sighting])
    return devices
