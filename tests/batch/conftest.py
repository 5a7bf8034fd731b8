"""A real Ray cluster that can reach nothing: every process of it, and the caller, is in a loopback-only network."""

import json
import os
import secrets
import shutil
import subprocess
import sys
import time
from importlib.util import find_spec
from pathlib import Path

import pytest

import maeit
from maeit.engine import weights_folder

# Added to a copy of the package: a picture in each case, and faults that a video's name brings on.
EXTRAS = """

def analyse(path, progress=None, *rest, real=analyse, **options):
    import os, signal, socket, time, numpy
    from maeit.case import Pictures, Screen, encode_picture
    from maeit.files import digest

    name = Path(path).stem
    if name == "crash":
        os.kill(os.getpid(), signal.SIGKILL)
    if name == "fatal":
        os.kill(os.getppid(), signal.SIGKILL)
    if name == "large":
        raise InputError(digest([Path(path)]))
    if name == "hang" or socket.gethostname() == "doomed":
        Path(os.environ["BUSY"], socket.gethostname()).touch()
        time.sleep(3600)
    while Path(os.environ["BUSY"], "hold").exists():
        progress(0, None)
        time.sleep(0.2)
    case, *more = real(path, progress, *rest, **options)
    picture, data = encode_picture(numpy.zeros((8, 8, 3), numpy.uint8))
    screens = [*(case.screens or ()), Screen(id="extra", node="extra", picture=picture)]
    return case.model_copy(update={"screens": screens}).with_pictures(case.pictures.including({picture: data})), *more
"""
# A node has its own name, processes and temporary files, and an empty folder where the caller keeps its files.
NODE = """set -e; hostname "$1"; mount -t tmpfs none "$2"; mount -t tmpfs none /dev/shm
shift 2; "$@" >&2; echo; read _"""


class Lab:
    def __init__(self, root):
        self.files, self.busy, self.code, self._root = root / "files", root / "busy", root / "code", root
        for folder in (self.files, self.busy, root / "home"):
            folder.mkdir()
        shutil.copytree(Path(maeit.__file__).parent, self.code / "maeit")
        with (self.code / "maeit" / "pipeline.py").open("a") as file:
            file.write(EXTRAS)
        (root / "home" / "ray_bootstrap_config.yaml").write_text("{}")  # or the head asks for cloud metadata
        self._env = {key: value for key, value in os.environ.items() if not key.startswith("RAY_")} | {
            "RAY_AUTH_MODE": "token",
            "RAY_AUTH_TOKEN": secrets.token_hex(32),
            "PYTHONPATH": str(self.code),
            "MAEIT_WEIGHTS": str(shutil.copytree(weights_folder(), root / "weights")),
            "HOME": str(root / "home"),
            "BUSY": str(self.busy),
        }
        self._nodes = {}
        self._network = self._hold("unshare", "--net", "sh", "-c", "ip link set lo up && echo && read _")
        self._inside = ["nsenter", f"--net=/proc/{self._network.pid}/ns/net"]

    def _hold(self, *command, env=None):
        """A process that lives until its input closes, and so never outlives the tests."""
        process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, cwd=self._root, env=env)
        assert process.stdout.readline() == b"\n"
        return process

    def start(self, name, *options, **env):
        health = {"health_check_initial_delay_ms": 0, "health_check_period_ms": 500}
        head = [
            "--head",
            "--include-dashboard=false",
            "--temp-dir=/dev/shm/ray",
            f"--system-config={json.dumps(health)}",
        ]
        ray = [sys.executable, "-m", "ray.scripts.scripts", "start", "--disable-usage-stats", *options]
        ray += ["--object-store-memory=80000000", *(["--address=127.0.0.2:6379"] if self._nodes else head)]
        ray.append(f"--node-ip-address=127.0.0.{len(self._nodes) + 2}")
        apart = ["unshare", "--pid", "--fork", "--kill-child", "--mount-proc", "--uts"]
        env |= {"TMPDIR": "/dev/shm", "RAY_USAGE_STATS_REPORT_URL": "none"}
        command = [*self._inside, *apart, "sh", "-c", NODE, "sh", name, self.files, *ray]
        self._nodes[name] = self._hold(*command, env=self._env | env)

    def kill(self, name):
        """Every process of the node at once, as in a power cut."""
        with self._nodes.pop(name) as node:
            node.kill()

    def videos_on(self, name):
        return list(Path(f"/proc/{self._nodes[name].pid}/root/dev/shm").glob("maeit-ray-*/video/*"))

    def python(self, *arguments, under=(), **env):
        command = [*self._inside, *under, sys.executable, *arguments]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        return subprocess.Popen(command, cwd=self.files, env=self._env | env, **pipes)

    def wait_until_busy(self, name, caller):
        while not (self.busy / name).exists():
            assert caller.poll() is None, caller.communicate()
            time.sleep(0.2)
        (self.busy / name).unlink()

    def close(self):
        for name in list(self._nodes):
            self.kill(name)
        self._network.communicate()


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    if not (find_spec("ray") and find_spec("grpc")):
        pytest.skip("needs the ray extra")
    probe = ["unshare", "--net", "--pid", "--fork", "--mount-proc", "--uts", "true"]
    if not all(map(shutil.which, ["unshare", "nsenter", "ip", "hostname"])) or subprocess.call(probe):
        pytest.skip("needs Linux namespaces, to keep Ray off the network")
    lab = Lab(tmp_path_factory.mktemp("lab"))
    yield lab
    lab.close()
