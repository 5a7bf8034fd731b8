"""Turns a video of a hand using a touch screen into a test case."""
