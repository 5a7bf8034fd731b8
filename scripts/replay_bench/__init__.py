"""Measures replay on third-party web apps, from a filmed hand to the app's own state. See `__main__`."""
