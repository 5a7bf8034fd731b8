"""A screen that the case lacks, read from the video as extraction would have read it."""

from contextlib import closing

import numpy as np

from maeit.geometry import UNIT_SQUARE, overlap, project, turns_between
from maeit.gui.clean import Cleaner
from maeit.gui.page import Page
from maeit.gui.reading import read_page
from maeit.review.draft import Draft
from maeit.scene.observe import observe

_WATCHED_S = 2.0  # a hand moves enough in this time to uncover most of the display
_BEYOND_S = 0.15  # a state counts only once it has lasted a few frames
_SAME_DISPLAY = 0.5  # overlap


def filmed_page(draft: Draft, device: str | None, after_s: float, until_s: float) -> Page | None:
    """The display as it was at `until_s`, with the hand removed. The last touch ended at `after_s`."""
    if draft.desk.footage is None:
        return None
    with closing(draft.desk.footage.between(max(until_s - _WATCHED_S, 0), until_s + _BEYOND_S)) as frames:
        sightings = observe(frames).sightings
    corners = project(draft.desk.placing.to_frame(draft.base, device, until_s), UNIT_SQUARE)
    for sighting in reversed(sightings):
        moment = sighting.moments[sighting.index_at(until_s)]
        in_time = abs(moment["time_s"] - until_s) < 2 * _BEYOND_S
        if sighting.snapshots and in_time and overlap(moment["corners"], corners) > _SAME_DISPLAY:
            turns = turns_between(moment["corners"], corners)  # so short a look may be wrong about which way is up
            pictures = Cleaner(sighting).screen(after_s, until_s)
            return read_page(*(np.ascontiguousarray(np.rot90(picture, turns)) for picture in pictures))
    return None
