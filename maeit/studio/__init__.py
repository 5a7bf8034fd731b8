"""Renders labelled recordings of a 3D hand working a device."""
