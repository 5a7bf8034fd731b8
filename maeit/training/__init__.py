"""Trains the networks. The only subpackage that imports torch."""

import os

import PIL.Image

PILLOW_OPEN = PIL.Image.open  # as it is before ultralytics replaces it

# Without these, importing ultralytics looks up outside hosts, reports usage and installs packages.
os.environ |= {"YOLO_OFFLINE": "true", "YOLO_AUTOINSTALL": "false", "YOLO_VERBOSE": "false"}
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
