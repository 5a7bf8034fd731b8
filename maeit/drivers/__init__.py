"""Drivers that work a device through its software: Android over adb, and W3C WebDriver."""

from maeit.drivers.adb import Adb
from maeit.drivers.webdriver import WebDriver

__all__ = ["Adb", "WebDriver"]
