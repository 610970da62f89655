"""Serves the screen as a web page, for phones and for OBS.

The page's script gets the captions as server-sent events. All that it says in return is which language it
wants, and how much of that it has.
"""

import hmac
import secrets
import sys
import threading
from contextlib import suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from socketserver import ThreadingTCPServer
from typing import Any
from urllib.parse import parse_qsl

from talkcue.errors import TalkcueError
from talkcue.files.io import cause
from talkcue.i18n import _
from talkcue.live.audience.broadcast import MOST_READERS, Broadcaster
from talkcue.live.audience.feeds import Query, ScreenFeed, TranscriptFeed
from talkcue.live.audience.journal import Journal
from talkcue.live.audience.screen import Screen
from talkcue.system.paths import data_dir
from talkcue_resources import resource_path

PORT = 8642
LOOPBACK = "127.0.0.1"
_HEARTBEAT_S = 3.0
_MOST_REQUESTS = 500  # that are being answered at once; a reader's stream of events is not one
_OPEN_FILES = MOST_READERS + _MOST_REQUESTS + 500  # with Talkcue's own
_POLL_S = 0.1
_REQUEST_TIMEOUT_S = 10
_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript"}
_PARTS = {path.name for path in resource_path("page").iterdir() if path.suffix in (".css", ".js")}
_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}


def new_key() -> str:
    """Return the secret part of a new address for the page."""
    return secrets.token_urlsafe(16)


def _allow_open_files(count: int) -> None:
    """Raise the process's limit, or readers could leave none for the talk's files. On macOS it is 256."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        if 0 <= soft < count:  # no limit may be written as -1
            resource.setrlimit(resource.RLIMIT_NOFILE, (count if hard < 0 else min(count, hard), hard))


class PageServer(ThreadingTCPServer):
    """Starts at once. It gives captions only under `key`, and only to this computer unless `open_to_room`.

    A page gets an event at least every `heartbeat_s`, and takes its own timeouts from that.
    """

    daemon_threads = True
    allow_reuse_address = sys.platform != "win32"  # there it would share the port with another program
    request_queue_size = _MOST_REQUESTS

    def __init__(
        self,
        screen: Screen,
        key: str,
        port: int = PORT,
        *,
        open_to_room: bool = False,
        heartbeat_s: float = _HEARTBEAT_S,
    ) -> None:
        try:
            super().__init__(("" if open_to_room else LOOPBACK, port), _RequestHandler)
        except (OSError, OverflowError) as error:
            message = _("Cannot serve the caption page on port {port}: {cause}.")
            raise TalkcueError(message.format(port=port, cause=cause(error))) from error
        _allow_open_files(_OPEN_FILES)
        self.key = key
        self.journal = Journal(data_dir() / "page", f"{port}/{key}")
        self.broadcaster = Broadcaster(screen, self.journal, heartbeat_s)
        self._free_places = threading.Semaphore(_MOST_REQUESTS)
        self._thread = threading.Thread(target=self.serve_forever, args=(_POLL_S,), name="page", daemon=True)
        self._thread.start()

    def address(self, host: str = LOOPBACK) -> str:
        """Return the page's address for a reader who reaches this computer as `host`."""
        return f"http://{host}:{self.server_address[1]}/{self.key}/"

    def close(self) -> None:
        self.shutdown()
        self._thread.join()
        self.server_close()
        self.broadcaster.close()

    def verify_request(self, request: Any, client_address: Any) -> bool:
        return self._free_places.acquire(blocking=False)

    def finish_request(self, request: Any, client_address: Any) -> None:
        try:
            with suppress(OSError):  # phones come and go
                super().finish_request(request, client_address)
        finally:
            self._free_places.release()


class _RequestHandler(BaseHTTPRequestHandler):
    server: PageServer
    timeout = _REQUEST_TIMEOUT_S

    def do_GET(self) -> None:
        path, _mark, query_text = self.path.partition("?")
        query = dict(parse_qsl(query_text, keep_blank_values=True))
        key, slash, name = path.removeprefix("/").partition("/")
        has_key = hmac.compare_digest(key.encode(), self.server.key.encode())
        file_name = path.rpartition("/")[2]
        page = "obs.html" if "obs" in query else "index.html"
        if file_name in _PARTS:  # under any key, since they tell the reader of a wrong one
            self._send_file(HTTPStatus.OK, file_name)
        elif not has_key or name not in ("", "events"):
            self._send_file(HTTPStatus.NOT_FOUND, page)
        elif not slash:  # the page's own links are relative, so its address must end in one
            self._send_headers(HTTPStatus.FOUND, "text/plain", Location=f"/{key}/{self.path[len(path) :]}")
        elif name == "events":
            self._start_events(query)
        else:
            self._send_file(HTTPStatus.OK, page)

    def log_message(self, format: str, *args: Any) -> None:
        """Log nothing, since who reads is nobody's business."""

    def _start_events(self, query: Query) -> None:
        broadcaster = self.server.broadcaster
        if broadcaster.reader_count >= MOST_READERS:
            self._send_headers(HTTPStatus.SERVICE_UNAVAILABLE, "text/plain")
            return
        self._send_headers(HTTPStatus.OK, "text/event-stream")
        if "obs" in query:
            broadcaster.add(self.connection, ScreenFeed(query))
        else:
            feed = TranscriptFeed(query)
            earlier = feed.earlier_events(broadcaster.snapshot(), self.server.journal)
            broadcaster.add(self.connection, feed, earlier)

    def _send_file(self, status: HTTPStatus, name: str) -> None:
        path = resource_path("page", name)
        self._send_headers(status, _TYPES[path.suffix])
        self.wfile.write(path.read_bytes())

    def _send_headers(self, status: HTTPStatus, content_type: str, **headers: str) -> None:
        self.send_response(status)
        for name, value in {"Content-Type": f"{content_type}; charset=utf-8", **_HEADERS, **headers}.items():
            self.send_header(name, value)
        self.end_headers()
