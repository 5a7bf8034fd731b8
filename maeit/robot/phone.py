"""How a phone reads a finger. The figures are Android's defaults, which are tighter than those of iOS."""

SLOP_MM = 1.3
"""A finger that moves less than this has not moved."""
LONG_PRESS_S = 0.4
DOUBLE_TAP_GAP_S = (0.04, 0.3)
"""From the first lift to the second touch-down."""
DOUBLE_TAP_APART_MM = 16.0
ONE_FINGER_MM, TWO_FINGERS_MM = 7.0, 12.0
"""A touch sensor merges tips whose centres are nearer than the first, and surely parts those beyond the second."""
