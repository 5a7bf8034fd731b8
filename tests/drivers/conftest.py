import shutil
import time
from pathlib import Path
from types import SimpleNamespace

import pytest

from maeit.drivers import Adb
from tests.browser import Browser, chromedriver, serve
from tests.drivers.fakes import Android, adb_server


@pytest.fixture(scope="package")
def server():
    with chromedriver() as url:
        yield url


@pytest.fixture(scope="package")
def browser(server):
    with Browser(server, (400, 800), pixel_ratio=1.5) as browser:
        yield browser


@pytest.fixture(scope="package")
def site():
    with serve(Path(__file__).with_name("pages")) as url:
        yield url


@pytest.fixture
def android(tmp_path, monkeypatch):
    pytest.importorskip("uiautomator2")
    if not shutil.which("sh"):
        pytest.skip("the fake device needs a POSIX shell")
    device = Android(tmp_path)
    with adb_server(device, monkeypatch):
        monkeypatch.setattr(Adb, "now_s", lambda _: device.now_s)
        monkeypatch.setattr(Adb, "wait", lambda _, seconds: device.wait(seconds))
        # uiautomator2 sleeps half a second between looks at its agent
        monkeypatch.setattr("uiautomator2.core.time", SimpleNamespace(time=time.time, sleep=lambda _: time.sleep(0.01)))
        yield device
