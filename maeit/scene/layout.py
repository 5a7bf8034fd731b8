"""The sizes and channels of the three networks that look at single frames. Training and inference share them."""

STRIDE = 4
"""Input pixels per cell of the display and hand networks' maps."""
SIZE_STEP = 32
"""Every input's sides are multiples of this."""

DETECTOR_PX = 320
HAND, DEVICE = 0, 1

DISPLAY_PX = 288
DISPLAY_MARGIN = 0.2
"""The share of each side that is shown round a display whose corners are sought."""
DISPLAY_MASK, DISPLAY_PRESENT = 0, 1
DISPLAY_CORNERS = slice(2, 6)
DISPLAY_TURNS = slice(6, 10)
DISPLAY_CHANNELS = 10

VIEW_DISPLAY_PX = 165
"""The hand network sees a display with the area of a square of this side."""
HAND_MASK = 0
TIP, THUMB = slice(1, 8), slice(8, 15)
HEAT, OFFSET, NEARNESS, BACKWARD, LOG_RULER = 0, slice(1, 3), 3, slice(4, 6), 6
"""Within `TIP` and `THUMB`: is a pad here, where exactly, how near the glass, where is its finger, how large."""
HAND_CHANNELS = 15
FINGER_RULER_MM = 10.0
"""The network gives this length at a fingertip in cells, which makes motion comparable across devices."""
