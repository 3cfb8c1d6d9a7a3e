"""Scrolls through what an outline cannot hold: virtual and lazy lists, and pictures that are out of view."""

from collections.abc import Iterator
from contextlib import suppress

from sic.agent.browsers.page import Page, Scroller
from sic.agent.errors import NotYet
from sic.agent.finding.timer import Rest, Timer
from sic.grounding.boxes import Point

OVERLAP = 0.15
DRAWING_SECONDS, LOADING_SECONDS = 0.04, 0.12
FAR = 1e9


class Sweep:
    """Iterating it stops at each further view. Left unfinished, the page stays where it is."""

    def __init__(self, page: Page, timer: Timer, scrollers: list[Scroller], sees_only_view: bool = False) -> None:
        self._page, self._timer, self._sees_only_view = page, timer, sees_only_view
        self._scrollers = [s for s in scrollers if s.is_virtual or s.is_wide or s.is_lazy or sees_only_view]
        self.is_whole = not self._scrollers

    def __iter__(self) -> Iterator[None]:
        try:
            for scroller in self._scrollers:
                yield from self._through(scroller)
                self._page.scroll_to(scroller, scroller.position)
            self.is_whole = True
        except _OutOfTime:
            with suppress(NotYet):
                self._page.scroll_to(scroller, scroller.position)
        if self._scrollers:
            self._timer.pause(DRAWING_SECONDS)

    def _through(self, scroller: Scroller) -> Iterator[None]:
        is_windowed = scroller.is_virtual or self._sees_only_view
        top = 0.0 if is_windowed else scroller.position[1]
        while True:
            across = scroller.is_wide or self._sees_only_view
            for left in _stops(scroller.size[0], scroller.view[0]) if across else [scroller.position[0]]:
                if is_windowed or across:
                    self.move(scroller, (left, top))
                    yield
            if is_windowed and top + scroller.view[1] < scroller.size[1] - 1:
                top += scroller.view[1] * (1 - OVERLAP)
            elif longer := self._grown(scroller):
                scroller = longer
                yield
            else:
                return

    def move(self, scroller: Scroller, position: Point, seconds: float = DRAWING_SECONDS) -> None:
        if self._timer.left < 0:
            raise _OutOfTime("The list is too long to search in the time that the step has.")
        self._page.scroll_to(scroller, position)
        self._timer.pause(seconds)
        while self._timer.left > 0 and not self._is_drawn():
            self._timer.pause(DRAWING_SECONDS / 2)

    def _is_drawn(self) -> bool:
        pulse = self._page.pulse()
        return self._timer.is_at_rest([pulse], Rest.LOADED) and pulse.quiet > DRAWING_SECONDS / 2

    def _grown(self, scroller: Scroller) -> Scroller | None:
        if not (scroller.is_lazy or scroller.is_virtual):
            return None
        self.move(scroller, (scroller.position[0], FAR), LOADING_SECONDS)
        now = next(
            (s for s in self._page.scrollers() if (s.document, s.handle) == (scroller.document, scroller.handle)), None
        )
        return now if now and now.size[1] > scroller.size[1] + 1 else None


class _OutOfTime(NotYet):
    pass


def _stops(size: float, view: float) -> list[float]:
    step = max(int(view * (1 - OVERLAP)), 1)
    return [float(stop) for stop in range(0, max(int(size - view) + step, 1), step)]
