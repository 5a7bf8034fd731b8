"""Robots that work a device with a stylus, under a camera."""

from maeit.camera import Camera
from maeit.files import AnyPath
from maeit.robot.driver import CameraDriver, RobotDriver
from maeit.robot.link import serial_link
from maeit.robot.machines import MACHINES
from maeit.robot.rig import Rig, default_rig_path, load_rig, save_rig

__all__ = ["CameraDriver", "Rig", "RobotDriver", "default_rig_path", "load_rig", "open_camera", "open_rig", "save_rig"]


def open_rig(path: AnyPath) -> RobotDriver:
    """The driver for a rig file. Nothing is connected until it is entered."""
    rig = load_rig(path)
    link = serial_link(rig.machine.port, rig.machine.baud, rig.machine.usb_id)
    return RobotDriver(rig, MACHINES[rig.machine.kind](link, rig.axes), Camera(rig.camera.source, rig.camera.size))


def open_camera(source: int | str) -> CameraDriver:
    return CameraDriver(Camera(source), f"camera {source}")
