"""The connection to a Ray cluster.

It is always Ray Client: one outgoing connection. Joining as a driver would open ports here and need a node here.
"""

import logging
import os
import re
import socket
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from typing import Any
from unittest.mock import patch
from urllib.parse import urlsplit

from maeit.errors import InputError

CLIENT_PORT = 10001  # where `ray start --head` listens for clients
_CONNECT_S = 5
_ENVIRONMENT = {
    "RAY_USAGE_STATS_ENABLED": "0",
    "RAY_CLIENT_INITIAL_CONNECTION_TIMEOUT_S": "3",  # each of three tries
    "RAY_CLIENT_MAX_CONNECTION_TIMEOUT_S": "3",
}
# Set directly, as their environment variables come too late for a program that has imported Ray already.
_CONSTANTS: dict[str, Any] = {
    "ENABLE_RAY_CLUSTER": False,  # or unpickling a remote error looks for a route to 8.8.8.8, to learn our address
    "RAY_ENABLE_UV_RUN_RUNTIME_ENV": False,  # or, under `uv run`, the working folder is uploaded
}


@contextmanager
def connect(address: str) -> Iterator[Any]:
    """Yields Ray's client. The same functions in `ray` itself would start a cluster here once the link is lost."""
    host, port, head_port = parse_address(address)
    if not (find_spec("ray") and find_spec("grpc")):
        raise InputError('A batch on a cluster needs Ray: in a checkout, run pip install ".[ray]".')
    if head_port:
        _knock(host, head_port, "Start it with `ray start --head`; maeit does not start one.")
    _knock(host, port, "That must be the head's Ray Client port; name another as ray://HOST:PORT.")
    with patch.dict(os.environ, _ENVIRONMENT), warnings.catch_warnings():
        import ray
        from ray.util.client import ray as client

        if ray.is_initialized():
            raise InputError("This process already uses Ray. Call ray.shutdown() before the batch.")
        warnings.filterwarnings("ignore", "More than 10MB of messages|Ray Client connection timed out")
        with patch.multiple("ray._private.ray_constants", create=True, **_CONSTANTS):
            try:
                with ray_errors(f"Cannot use the Ray cluster at {address}"):
                    _join(url := f"ray://[{host}]:{port}" if ":" in host else f"ray://{host}:{port}")
                    found = client.get_runtime_context().gcs_address
                if head_port and not found.endswith(f":{head_port}"):
                    raise InputError(f"{url} is the cluster at {found}, not {address}. Name it as ray://HOST:PORT.")
                yield client
            finally:
                ray.shutdown()


def _join(url: str, tries: int = 2) -> None:
    import ray

    try:
        ray.init(url, log_to_driver=False, logging_level=logging.CRITICAL)
    except Exception as error:
        # Now and then a sound head fails to start the process that serves a client.
        if tries == 1 or "Starting Ray client server failed" not in str(error):
            raise
        _join(url, tries - 1)
    logging.getLogger("ray.util.client.logsclient").setLevel(logging.CRITICAL)


def parse_address(address: str) -> tuple[str, int, int | None]:
    """The host, its port for clients, and its main port if the address is the one that `ray start` prints."""
    given = "localhost" if address == "auto" else address
    try:
        url = urlsplit(given if "://" in given else f"//{given}")
        if url.scheme not in ("", "ray") or not url.hostname or url.path.strip("/") or url.port == 0:
            raise ValueError
        url.hostname.encode("idna")
    except ValueError as error:
        raise InputError(f"{address!r} is not a Ray address: write HOST, HOST:PORT or ray://HOST:PORT.") from error
    if url.scheme or url.port == CLIENT_PORT:
        return url.hostname, url.port or CLIENT_PORT, None
    return url.hostname, CLIENT_PORT, url.port


@contextmanager
def ray_errors(what: str) -> Iterator[None]:
    """Ray Client raises gRPC's errors, the server's, and bare Exceptions."""
    try:
        yield
    except InputError:
        raise
    except Exception as error:
        raise InputError(f"{what}: {gist(error)}") from error


def gist(error: BaseException) -> str:
    """Ray's messages can be whole tracebacks, which end with the cause."""
    causes = re.findall(r"^[\w.]*Error: .+", str(error), re.MULTILINE) or [str(error) or type(error).__name__]
    return " ".join(causes[-1].split())[:600]


def _knock(host: str, port: int, advice: str) -> None:
    """Ray would go on trying, and never say why it fails."""
    try:
        socket.create_connection((host, port), _CONNECT_S).close()
    except OSError as error:
        cause = error.strerror or error
        raise InputError(f"Cannot reach a Ray cluster at {host}, port {port}: {cause}. {advice}") from error
