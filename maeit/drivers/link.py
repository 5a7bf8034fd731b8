"""JSON over HTTP to a WebDriver server."""

import base64
import json
import re
import urllib.request
from http.client import HTTPException
from typing import Any
from urllib.error import HTTPError, URLError
from urllib.parse import unquote, urlsplit

from maeit.drivers.common import without_password
from maeit.drivers.w3c import on_this_computer
from maeit.errors import InputError, RigError

_SAID_CHARS = 300  # of a server's own message


class Refusal(RigError):
    """The server understood the command, and did not carry it out."""


class _NoRedirects(urllib.request.HTTPRedirectHandler):
    def redirect_request(self, *_: Any) -> None:
        """A redirect would carry the password and typed text to an address that the user never gave."""


class Link:
    """`url` is the server's address without the password, and `session` the id at its end, if any."""

    def __init__(self, url: str) -> None:
        try:
            parts = urlsplit(url.strip())
            plain = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
            if not plain or "@" in parts.path or parts.query or parts.fragment or re.search(r"[^!-~]", parts.path):
                raise ValueError
        except ValueError:
            raise InputError(  # it is not repeated, as there is no telling which part of it is the password
                "The WebDriver address must look like http://127.0.0.1:4723. In a password, write / ? # as %2F %3F %23."
            ) from None
        path = parts.path.rstrip("/")
        attached = re.search(r"/session/([^/]+)$", path)
        self.session = attached[1] if attached else None
        self.url = f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{path[: attached.start()] if attached else path}"
        self._password = unquote(parts.password or "")
        self._headers = {"Content-Type": "application/json; charset=utf-8", "Accept": "application/json"}
        if parts.username is not None:
            login = base64.b64encode(f"{unquote(parts.username)}:{self._password}".encode()).decode()
            self._headers["Authorization"] = f"Basic {login}"
        proxies = urllib.request.ProxyHandler({} if on_this_computer(self.url) else None)
        self._opener = urllib.request.build_opener(proxies, _NoRedirects)

    def send(self, method: str, path: str, body: object, doing: str, timeout_s: float, private: bool = False) -> Any:
        """The reply's value. With `private`, an error leaves out the server's message, which may quote the request."""
        data = None if body is None else json.dumps(body).encode()
        request = urllib.request.Request(self.url + path, data, self._headers, method=method)
        failed = f"WebDriver at {self.url} could not {doing}"
        try:
            status, content = self._exchange(request, timeout_s)
        except (OSError, HTTPException, ValueError) as error:
            cause = error.reason if isinstance(error, URLError) else error
            if isinstance(cause, TimeoutError):
                raise RigError(f"{failed}: no answer came within {timeout_s:g} s.") from None
            why = (cause.strerror or cause) if isinstance(cause, OSError) else "its answer was cut off or is not HTTP"
            raise RigError(f"{failed}: {why}. Is the server running?") from None
        if 300 <= status < 400:
            raise RigError(f"{failed}: it redirects elsewhere (HTTP {status}). Give the server's own address.")
        if status in (401, 403):
            raise RigError(f"{failed}: it refused the user or the password (HTTP {status}).")
        try:
            value = json.loads(content)["value"]
        except (ValueError, TypeError, KeyError, RecursionError):
            raise Refusal(f"{failed}: its answer (HTTP {status}) is not that of a WebDriver server.") from None
        if status != 200:
            raise Refusal(f"{failed}: {self._said(value, private) or f'HTTP {status}'}.")
        return value

    def _exchange(self, request: urllib.request.Request, timeout_s: float) -> tuple[int, bytes]:
        try:
            reply = self._opener.open(request, timeout=timeout_s)
        except HTTPError as refusal:
            reply = refusal
        with reply:
            return reply.status, reply.read()

    def _said(self, value: object, private: bool) -> str:
        fields = value if isinstance(value, dict) else {}
        said = str(fields.get("error", "") if private else fields.get("message") or fields.get("error", ""))
        said = without_password(said.replace(self._password, "***") if self._password else said)
        return said.strip().partition("\n")[0][:_SAID_CHARS].rstrip(".")
