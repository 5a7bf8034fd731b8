"""A real chromedriver, and pages served on loopback, for any test or script that needs them."""

import re
import shutil
import subprocess
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from maeit.drivers.link import Link
from maeit.drivers.w3c import phone_browser

needs_browser = pytest.mark.skipif(not shutil.which("chromedriver"), reason="needs Chromium and chromedriver")


@contextmanager
def chromedriver():
    """Yields its address. Skips the test where it is not installed."""
    if not shutil.which("chromedriver"):
        pytest.skip("needs Chromium and chromedriver")
    command = ["chromedriver", "--port=0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as process:
        try:
            port = next(
                found[1] for line in process.stdout if (found := re.search(r"successfully on port (\d+)", line))
            )
            url = f"http://127.0.0.1:{port}"
            try:
                yield url
            finally:
                Link(url).send("GET", "/shutdown", None, "close its browsers", 60)
        finally:
            process.terminate()


class Browser:
    """An open session on a phone-sized Chromium. `WebDriver(browser.url)` attaches to it."""

    def __init__(self, server, size=(390, 844), pixel_ratio=1):
        self._link = Link(server)
        wanted = {"capabilities": {"alwaysMatch": phone_browser(server, size, pixel_ratio)}}
        self._path = "/session/" + self._link.send("POST", "/session", wanted, "start", 120)["sessionId"]
        self.url = server + self._path

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.send("DELETE", "")

    def send(self, method, path, body=None):
        return self._link.send(method, self._path + path, body, f"{method} {path}", 120)

    def open(self, url):
        self.send("POST", "/url", {"url": url})

    def run(self, script, *arguments):
        """The result of a function body, run in the page."""
        return self.send("POST", "/execute/sync", {"script": script, "args": arguments})


@contextmanager
def running(server):
    """Runs a socketserver that is bound to loopback, and yields its port."""
    with server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server.server_address[1]
        finally:
            server.shutdown()


class _Files(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@contextmanager
def serve(folder):
    """Yields the address of the folder's files."""
    with running(ThreadingHTTPServer(("127.0.0.1", 0), partial(_Files, directory=folder))) as port:
        yield f"http://127.0.0.1:{port}"
