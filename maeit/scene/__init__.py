"""From frames to displays, hands and fingertips."""
