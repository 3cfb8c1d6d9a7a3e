"""A step's time, and waiting within it."""

import time
from collections.abc import Callable
from contextlib import suppress
from enum import Enum

from sic.agent.browsers.backend import Backend
from sic.agent.browsers.page import Pulse
from sic.agent.errors import DialogOpen, NotYet

DEFAULT_SECONDS = 5
# How long the browser may go on with a call that began as the time ran out.
GRACE_SECONDS = 0.8
QUIET_SECONDS = 0.35
# A page that never stops changing is taken as it is after this long without loading anything.
RESTLESS_SECONDS = 1.5


class Rest(int, Enum):
    NONE = 0
    LOADED = 1
    """No request is under way."""
    SETTLED = 2
    """Quiet, or else unchanged and untouched since it loaded."""
    QUIET = 3


class Timer:
    def __init__(self, backend: Backend, on_wait: Callable[[], None]) -> None:
        self._backend, self._on_wait = backend, on_wait
        self.seconds: float = DEFAULT_SECONDS
        self.begin()

    def begin(self) -> None:
        self._started = self._busy_at = time.monotonic()
        self.renew()

    def renew(self) -> None:
        self._backend.deadline = max(self._started + self.seconds, time.monotonic()) + GRACE_SECONDS

    @property
    def waited(self) -> float:
        return time.monotonic() - self._started

    @property
    def left(self) -> float:
        return self.seconds - self.waited

    def pause(self, seconds: float) -> None:
        self._on_wait()
        with suppress(DialogOpen, NotYet):
            self._backend.pause(seconds)
        self.renew()

    def retry[Result](self, attempt: Callable[[], Result], most_seconds: float | None = None) -> Result:
        """Tries until the step's time is up, and raises the last try's NotYet."""
        end = self.seconds if most_seconds is None else min(self.seconds, self.waited + most_seconds)
        while True:
            began = self.waited
            try:
                return attempt()
            except NotYet:
                if began >= end or self.waited >= end + GRACE_SECONDS / 4:
                    raise
            self.pause(min(0.01 + began / 10, 0.1))

    def is_at_rest(self, pulses: list[Pulse], rest: Rest = Rest.QUIET) -> bool:
        unloading = self._backend.traffic.quiet_seconds
        if rest == Rest.NONE:
            return True
        if not unloading or (rest > Rest.LOADED and not all(pulse.is_loaded for pulse in pulses)):
            self._busy_at = time.monotonic()
            return False
        if rest == Rest.LOADED or (rest == Rest.SETTLED and all(pulse.is_untouched for pulse in pulses)):
            return True
        quiet = min(unloading, *(0 if pulse.is_moving else pulse.quiet for pulse in pulses))
        return quiet >= QUIET_SECONDS or time.monotonic() - self._busy_at > RESTLESS_SECONDS
