"""Which of a page's requests are still under way."""

import threading
import time
from collections.abc import Hashable

# A request that stays open longer than this is taken to be a stream, not part of loading.
STREAM_SECONDS = 3
# One that starts this soon after an action is that action's, and is waited for however long it takes.
CAUSED_SECONDS = 0.3
LOADING = ("document", "xhr", "fetch", "script")


class Traffic:
    def __init__(self) -> None:
        self._open: dict[Hashable, tuple[float, str, bool]] = {}
        self._streams: set[str] = set()
        self._asked: dict[str, int] = {}
        self._acted_at = self._ended_at = self._left_at = 0.0
        self._lock = threading.Lock()

    def started(self, request: Hashable, kind: str, url: str, is_navigation: bool = False) -> None:
        if kind.lower() in LOADING:
            path = url.partition("?")[0]
            with self._lock:
                self._open[request] = time.monotonic(), path, is_navigation
                self._left_at = time.monotonic() if is_navigation else self._left_at
                self._asked[path] = self._asked.get(path, 0) + 1

    def ended(self, request: Hashable) -> None:
        with self._lock:
            if (known := self._open.pop(request, None)) and not self._is_routine(known[1]):
                self._ended_at = time.monotonic()

    def acted(self) -> None:
        with self._lock:
            self._acted_at, self._asked = time.monotonic(), {}

    def arrived(self) -> None:
        """A new document is parsed. The requests of the one before may never be reported as ended."""
        with self._lock:
            self._open = {request: known for request, known in self._open.items() if known[0] > self._left_at}

    def forget(self) -> None:
        with self._lock:
            self._open = {}

    def _is_routine(self, path: str) -> bool:
        """A stream, or a poll."""
        return path in self._streams or self._asked.get(path, 0) > 2

    @property
    def is_navigating(self) -> bool:
        with self._lock:
            return any(is_navigation for _, _, is_navigation in self._open.values())

    @property
    def quiet_seconds(self) -> float:
        """How long it is since the page was loading anything. 0 while it is."""
        now = time.monotonic()
        with self._lock:
            for since, path, _ in self._open.values():
                is_caused = 0 <= since - self._acted_at < CAUSED_SECONDS and self._asked.get(path) == 1
                if now - since > STREAM_SECONDS * (3 if is_caused else 1):
                    self._streams.add(path)
                elif not self._is_routine(path):
                    return 0
            return now - self._ended_at
