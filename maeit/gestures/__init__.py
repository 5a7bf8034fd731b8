"""From fingertip tracks to gestures."""
