"""Sends the screen's changes to every open page, from one thread that waits for none of them."""

import socket
import threading
import time

from talkcue.live.audience.feeds import Feed, Snapshot, TranscriptFeed
from talkcue.live.audience.journal import Journal
from talkcue.live.audience.screen import Screen

MOST_READERS = 800  # a room of 500, and the connections that they have left behind
_POLL_S = 0.05
_SEND_BUFFER_BYTES = 64 * 1024  # or the system would hold megabytes for each reader who has stalled
_PATIENCE_HEARTBEATS = 10  # after which a reader who takes nothing is dropped; the page then connects again


class _Reader:
    """A connection that never blocks. It is given no new event until it has taken the last, so none queue."""

    def __init__(self, connection: socket.socket, feed: Feed, first_bytes: bytes, heartbeat_s: float) -> None:
        self.connection = connection
        self.feed = feed
        self._unsent = memoryview(first_bytes)
        self._heartbeat_s = heartbeat_s
        self._sent_at = time.monotonic()

    def serve(self, snapshot: Snapshot) -> bool:
        """Send as much as the connection takes at once, and return whether the reader is still there."""
        silent_s = time.monotonic() - self._sent_at
        if not self._unsent:
            self._unsent = memoryview(self.feed.next_event(snapshot, is_due=silent_s >= self._heartbeat_s))
        if self._unsent:
            try:
                self._unsent = self._unsent[self.connection.send(self._unsent) :] or memoryview(b"")
            except BlockingIOError:
                return silent_s < _PATIENCE_HEARTBEATS * self._heartbeat_s
            except OSError:
                return False
            self._sent_at = time.monotonic()
        return True


class Broadcaster:
    """Starts at once. It also keeps the journal, and tells the screen which languages are being read."""

    def __init__(self, screen: Screen, journal: Journal, heartbeat_s: float) -> None:
        self._screen = screen
        self._journal = journal
        self._heartbeat_s = heartbeat_s
        self._readers: list[_Reader] = []
        self._newcomers: list[_Reader] = []
        self._lock = threading.Lock()  # guards the newcomers
        self._is_closing = threading.Event()
        self._thread = threading.Thread(target=self._run, name="broadcast", daemon=True)
        self._thread.start()

    @property
    def reader_count(self) -> int:
        return len(self._readers) + len(self._newcomers)

    def snapshot(self) -> Snapshot:
        return Snapshot(self._screen, self._heartbeat_s)

    def add(self, connection: socket.socket, feed: Feed, first_bytes: bytes = b"") -> None:
        """Take the connection over, and send it `first_bytes` and then the feed's events."""
        with self._lock:
            if self._is_closing.is_set():
                return
            connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
            connection.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, _SEND_BUFFER_BYTES)
            if option := getattr(socket, "TCP_USER_TIMEOUT", None):  # or a phone that has left stays 15 min
                patience_ms = round(1000 * _PATIENCE_HEARTBEATS * self._heartbeat_s)
                connection.setsockopt(socket.IPPROTO_TCP, option, patience_ms)
            own = socket.socket(fileno=connection.detach())
            own.setblocking(False)
            self._newcomers.append(_Reader(own, feed, first_bytes, self._heartbeat_s))

    def close(self) -> None:
        """Send the last words and the talk's state, and hang up."""
        with self._lock:
            self._is_closing.set()
        self._thread.join()

    def _run(self) -> None:
        while not self._is_closing.wait(_POLL_S):
            self._serve_readers()
        self._serve_readers()
        for reader in self._readers:
            reader.connection.close()
        self._screen.languages_read = frozenset()

    def _serve_readers(self) -> None:
        with self._lock:
            self._readers += self._newcomers
            self._newcomers = []
        snapshot = self.snapshot()
        staying = []
        for reader in self._readers:
            if reader.serve(snapshot):
                staying.append(reader)
            else:
                reader.connection.close()
        self._readers = staying
        self._screen.languages_read = frozenset(reader.feed.language for reader in staying)
        has_reader = any(isinstance(reader.feed, TranscriptFeed) for reader in staying)
        self._journal.write(self._screen, has_reader=has_reader)
