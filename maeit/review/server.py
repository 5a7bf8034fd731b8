"""Serves the page on loopback, and answers nobody but that page."""

import hmac
import json
import logging
import os
import secrets
from collections.abc import Callable
from contextlib import suppress
from http.server import BaseHTTPRequestHandler
from socketserver import ThreadingTCPServer
from typing import Any
from urllib.parse import unquote

from maeit.errors import InputError
from maeit.files import os_errors
from maeit.review.api import Api, Reply
from maeit.review.library import Library

MAX_REQUEST_BYTES = 64_000  # an edit is a few numbers and texts
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cross-Origin-Opener-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",  # with none at all, a browser may send its own page's Origin as null
    "Cache-Control": "no-store",  # the browser's disk must not keep pictures that a secret has since blanked
}
_REFUSED = Reply(b"Open the address that maeit review printed.\n", "text/plain", 403)

log = logging.getLogger(__name__)


class ReviewServer(ThreadingTCPServer):  # not HTTPServer, which looks its own name up in the DNS
    """A context manager. Call `serve_forever`, and open `url`."""

    daemon_threads = True
    allow_reuse_address = os.name != "nt"  # there it would let another program share the port
    request_queue_size = 64

    def __init__(self, library: Library, port: int = 0) -> None:
        self.api, self.token = Api(library), secrets.token_urlsafe(24)
        self.tickets: set[str] = set()
        with os_errors("listen on port", str(port)):
            super().__init__(("127.0.0.1", port), _Handler)
        self.hosts = [f"{name}:{self.server_address[1]}" for name in ("127.0.0.1", "localhost")]
        self.url = f"http://{self.hosts[0]}/{self.token}/"

    def one_time_url(self) -> str:
        """To start a browser with: other users of the machine can read its command line."""
        self.tickets.add(ticket := secrets.token_urlsafe(24))
        return f"http://{self.hosts[0]}/{ticket}"


class _Handler(BaseHTTPRequestHandler):
    server: ReviewServer
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    timeout = 120  # seconds that an idle connection keeps its thread

    def handle(self) -> None:
        with suppress(ConnectionError):
            super().handle()

    def do_GET(self) -> None:
        if self._from_here() and self.path[1:] in self.server.tickets:
            self.server.tickets.discard(self.path[1:])
            return self._send(Reply(b"", "text/plain", 303), Location=f"/{self.server.token}/")
        self._answer(self.server.api.get)

    def do_POST(self) -> None:
        length = self.headers.get("Content-Length", "")
        if "Origin" not in self.headers or self.headers.get_content_type() != "application/json":
            self._send(_REFUSED)
        elif not (length.isascii() and length.isdigit()) or len(length) > 9 or int(length) > MAX_REQUEST_BYTES:
            self._send(Reply.of({"error": f"A request can hold {MAX_REQUEST_BYTES // 1000} kB at most."}, 413))
        else:
            self._answer(lambda path: self.server.api.post(path, _parsed(self.rfile.read(int(length)))))

    def log_message(self, format: str, *args: Any) -> None:
        """A request's line holds the token."""

    def _from_here(self) -> bool:
        """Another site can give its own name this address, but cannot choose the Host or the Origin."""
        host = self.headers.get("Host")
        return host in self.server.hosts and self.headers.get("Origin") in (None, f"http://{host}")

    def _answer(self, ask: Callable[[list[str]], Reply]) -> None:
        token, *path = (unquote(part) for part in self.path.partition("?")[0][1:].split("/"))
        if not (self._from_here() and hmac.compare_digest(token.encode(), self.server.token.encode())):
            return self._send(_REFUSED)
        if not path:
            return self._send(Reply(b"", "text/plain", 303), Location=f"/{self.server.token}/")
        try:
            reply = ask(path)
        except InputError as error:
            reply = Reply.of({"error": str(error)}, 400)
        except (ConnectionError, TimeoutError):
            raise
        except Exception:  # the edits in memory must outlive a fault
            log.exception("A request failed")
            reply = Reply.of({"error": "That failed, and nothing was changed. The terminal has the details."}, 500)
        self._send(reply)

    def _send(self, reply: Reply, **more: str) -> None:
        self.send_response_only(reply.status)
        headers = _HEADERS | {"Content-Type": reply.content_type, "Content-Length": str(len(reply.body))} | more
        if reply.status >= 400:
            headers["Connection"] = "close"  # its body may be unread
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(reply.body)


def _parsed(body: bytes) -> dict[str, Any]:
    with suppress(ValueError, RecursionError):
        if isinstance(request := json.loads(body), dict):
            json.dumps(request, ensure_ascii=False, allow_nan=False).encode()  # half an emoji could never be saved
            return request
    raise InputError("The request is not a valid JSON object.")
