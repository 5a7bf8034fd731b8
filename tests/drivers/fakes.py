"""An adb server and an Appium server, each with one device behind it, on loopback ports of their own."""

import base64
import hashlib
import io
import json
import struct
import subprocess
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from socketserver import StreamRequestHandler, ThreadingTCPServer

import numpy as np
import PIL.Image

from maeit.replay.driver import Stroke
from tests.browser import running


class Device:
    """Its top left is red. It keeps its own time, and what it felt."""

    def __init__(self, size=(400, 800), density=160):
        self.size, self.density, self.now_s = size, density, 0.0
        self.strokes, self.down = [], {}

    @property
    def size_mm(self):
        return tuple(side * 25.4 / self.density for side in self.size)

    def picture(self):
        width, height = self.size
        image = np.full((height, width, 3), 255, np.uint8)
        image[: height // 4, : width // 2] = (255, 0, 0)
        return image

    def screenshot(self, kind):
        buffer = io.BytesIO()
        PIL.Image.fromarray(self.picture()).save(buffer, kind)
        return base64.b64encode(buffer.getvalue()).decode()

    def wait(self, seconds):
        self.now_s += seconds

    def receive(self, strokes):
        self.strokes += strokes

    def feel(self, finger, x, y, lift=False):
        assert 0 <= x < self.size[0] and 0 <= y < self.size[1]
        self.down.setdefault(finger, []).append([self.now_s, x / self.size[0], y / self.size[1]])
        if lift:
            self.strokes.append(Stroke(finger, np.array(self.down.pop(finger))))


# The device's shell is a real one, so that quoting is put to a real test. Its commands only write down their arguments.
_COMMANDS = r"""
note() { printf '%s\0' "$@" >> calls; printf '\0' >> calls; printf %s "$SAYS"; }
input() { note input "$@"; }
am() { note am "$@"; }
wm() { echo "Physical density: 560"; echo "Override density: $DENSITY"; }
cmd() { if [ "$6" = org.example.notes ]; then echo "$6/.Main\$Tab"; else echo No activity found; fi; }
"""


class Android(Device):
    def __init__(self, folder, **options):
        super().__init__(**options)
        self.folder, self.states = folder, {"R5CT": "device"}
        self.files, self.agent, self.agent_says = {}, None, None
        self.lag_s, self.says, self.clipboard = 0.005, "", "earlier"
        self.requests, self.services, self.fault = [], [], lambda request: None

    @property
    def calls(self):
        """The arguments of each `input` and `am` command, and of each paste."""
        noted = (self.folder / "calls").read_text() if (self.folder / "calls").exists() else ""
        return [call.split("\0") for call in noted.split("\0\0") if call]

    @property
    def typed(self):
        keys = {"66": "\n", "61": "\t"}
        kinds = {"text": lambda run: run.replace("%s", " "), "keyevent": keys.get, "paste": str}
        return "".join(kinds[kind](run) for _, kind, run in self.calls)

    def shell(self, command, line):
        names = {"DENSITY": str(self.density), "SAYS": self.says, "PATH": "/usr/bin:/bin"}
        script = ["sh", "-c", _COMMANDS + command]
        return subprocess.run(script, input=line, cwd=self.folder, env=names, capture_output=True).stdout

    def call(self, method, params):
        match method, params:
            case "takeScreenshot", [1, _]:
                return self.screenshot("JPEG")
            case "click", [int(x), int(y), int(ms)]:
                self.feel(0, x, y)
                self.wait(ms / 1000)
                self.feel(0, x, y, lift=True)
            case "injectInputEvent", [action, x, y, 0]:
                assert (action == 0) != bool(self.down)
                self.feel(0, x, y, lift=action == 1)
            case "gesture", [{"mask": 0}, *places, int(steps)]:
                for index, place in enumerate(places):
                    self.wait(steps / 60 * (index == 2))
                    self.feel(index % 2, place["x"], place["y"], lift=index >= 2)
            case "getClipboard", []:
                return self.clipboard
            case "setClipboard", [_, str(text)]:
                self.clipboard = text
            case "pasteClipboard", []:
                with (self.folder / "calls").open("a") as calls:
                    calls.write(f"input\0paste\0{self.clipboard}\0\0")
            case _:
                raise AssertionError(f"the agent has no {method}{params}")
        return True


class _Json(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def body(self):
        return json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "null")

    def answer(self, content, status=200, **headers):
        content = content if isinstance(content, bytes) else json.dumps(content).encode()
        self.send_response(status)
        for name, value in {"Content-Length": len(content), "Content-Type": "application/json", **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content)


class _Agent(_Json):
    def do_GET(self):
        self.answer(b"pong")

    def do_POST(self):
        device, body, replies = self.server.device, self.body(), []
        device.wait(device.lag_s)
        for request in body if isinstance(body, list) else [body]:
            device.requests.append(request["method"])
            fault = device.fault(request)
            reply = fault if isinstance(fault, dict) else {"result": device.call(request["method"], request["params"])}
            if fault in ("cut", "silence"):
                return fault == "silence" and self.rfile.read()
            replies.append({"jsonrpc": "2.0", "id": request["id"]} | reply)
        self.answer(replies if isinstance(body, list) else replies[0])


class _Adb(StreamRequestHandler):
    disable_nagle_algorithm = True

    def handle(self):
        device = self.server.device
        while length := self.rfile.read(4):
            service = self.rfile.read(int(length, 16)).decode()
            device.services.append(service)
            kind, _, rest = service.partition(":")
            if service == "host:version":
                return self.block("0029")
            if service == "host:devices":
                return self.block("".join(f"{serial}\t{state}\n" for serial, state in device.states.items()))
            if rest.startswith("tport:serial:"):
                if rest.removeprefix("tport:serial:") not in device.states:
                    return self.block("device not found", b"FAIL")
                self.wfile.write(b"OKAY" + bytes(8))
                continue
            if kind == "tcp" and (not device.agent or device.agent.is_set()):
                return self.block("closed", b"FAIL")
            self.wfile.write(b"OKAY")
            return getattr(self, kind)(device, rest)

    def block(self, text, status=b"OKAY"):
        self.wfile.write(status + f"{len(text):04x}{text}".encode())

    def tcp(self, device, port):
        assert port == "9008"
        _Agent(self.request, self.client_address, self.server)

    def exec(self, device, command):
        self.wfile.write(device.shell(command, self.rfile.readline() if "read -r" in command else b""))

    def shell(self, device, command):
        if "md5sum" in command:
            self.wfile.write(hashlib.md5(device.files.get(command.split()[-1], b"")).hexdigest().encode())
        elif device.agent_says:
            self.wfile.write(device.agent_says.encode())
        else:
            assert command.startswith("CLASSPATH=") and command.split()[0].partition("=")[2] in device.files
            device.agent = stopped = threading.Event()
            self.rfile.read()
            stopped.set()

    def sync(self, device, _):
        def packet():
            name, length = struct.unpack("<4sI", self.rfile.read(8))
            return name, self.rfile.read(length * (name != b"DONE"))

        name, path = packet()
        path = path.decode().partition(",")[0]
        if name == b"STAT":
            return self.wfile.write(struct.pack("<4sIII", name, 0, len(device.files.get(path, b"")), 0))
        device.files[path] = b"".join(data for _, data in iter(packet, (b"DONE", b"")))
        self.wfile.write(b"OKAY" + bytes(4))


@contextmanager
def adb_server(device, monkeypatch):
    """Points adb's client at this server alone: with no adb program to be found, it can start no other."""
    server = ThreadingTCPServer(("127.0.0.1", 0), _Adb)
    server.device, server.daemon_threads = device, True
    with running(server) as port:
        monkeypatch.setenv("ANDROID_ADB_SERVER_HOST", "127.0.0.1")
        monkeypatch.setenv("ANDROID_ADB_SERVER_PORT", str(port))
        monkeypatch.setenv("ADBUTILS_ADB_PATH", str(device.folder / "no-adb"))
        monkeypatch.delenv("ANDROID_SERIAL", raising=False)
        yield server


class Phone(Device):
    """What Appium works. An iPhone's touches are in points, of two pixels each."""

    def __init__(self, platform):
        super().__init__((800, 1600), 320)
        self.platform, self.unit, self.context = platform, 2 if platform == "ios" else 1, "NATIVE_APP"
        self.requests, self.scripts, self.typed, self.fault = [], [], "", lambda path: None
        self.source = lambda: "<hierarchy/>"

    def command(self, method, path, body):
        ios = self.platform == "ios"
        match method, path.removeprefix("/session/s1"):
            case "POST", "/session":
                told = {"platformName": self.platform, "automationName": "XCUITest" if ios else "UiAutomator2"}
                return {"sessionId": "s1", "capabilities": told}
            case "GET", "/context":
                return self.context
            case "POST", "/context":
                self.context = body["name"]
            case "GET", "/screenshot":
                return self.screenshot("PNG")
            case "GET", "/source":
                return self.source()
            case "GET", "/window/rect":  # Android's leaves out the navigation bar
                return {"x": 0, "y": 0, "width": self.size[0] // self.unit, "height": 800 if ios else 1504}
            case "POST", "/execute/sync":
                if body["script"] == "mobile: deviceInfo":
                    return {"model": "iPhone"} if ios else {"displayDensity": self.density}
                self.scripts.append((body["script"], *body["args"]))
                self.typed += body["args"][0]["text"] if body["script"] == "mobile: type" else ""
            case "POST", "/actions":
                self.act(body["actions"])
            case ("POST", "/back") | ("DELETE", "/actions" | ""):
                pass
            case _:
                raise LookupError(path)

    def act(self, sources):
        places = {}
        for tick in zip(*(source["actions"] for source in sources), strict=True):
            assert all(type(action.get(name, 0)) is int for action in tick for name in ("x", "y", "duration"))
            self.wait(max(action.get("duration", 0) for action in tick) / 1000)
            for finger, action in enumerate(tick):
                if action["type"] == "keyDown":
                    assert self.platform == "ios" or action["value"].isascii() or action["value"] in "\ue007\ue004"
                    self.typed += action["value"].replace("\ue007", "\n").replace("\ue004", "\t")
                if action["type"] == "pointerMove":
                    assert sources[finger]["parameters"] == {"pointerType": "touch"}
                    places[finger] = action["x"] * self.unit, action["y"] * self.unit
                if action["type"] == "pointerDown" or finger in self.down:
                    self.feel(finger, *places[finger], lift=action["type"] == "pointerUp")


class _Appium(_Json):
    def do_GET(self):
        phone, body = self.server.device, self.body()
        phone.requests.append((self.command, self.path, body, self.headers))
        if fault := phone.fault(self.path):
            with suppress(OSError):
                return fault(self)
        try:
            self.answer({"value": phone.command(self.command, self.path, body)})
        except LookupError:
            self.answer({"value": {"error": "unknown command", "message": "No such route"}}, 404)

    do_POST = do_DELETE = do_GET


@contextmanager
def appium_server(phone):
    """Yields its address."""
    server = ThreadingHTTPServer(("127.0.0.1", 0), _Appium)
    server.device = phone
    with running(server) as port:
        yield f"http://127.0.0.1:{port}"
