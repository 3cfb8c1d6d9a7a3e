"""What the action loop needs of a browser. Points are in CSS pixels of the window."""

from collections.abc import Iterator
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any, Literal, Protocol

from sic.grounding.boxes import Point

Button = Literal["left", "right"]


class Frame(Protocol):
    def probe(self, expression: str, *args: Any) -> Any:
        """Evaluates an expression beside the page probe. Raises NotYet if the page went away."""

    def child(self, expression: str, *args: Any) -> "Frame | None":
        """The frame of the iframe element that the expression gives."""

    def open_closed_roots(self) -> bool | None:
        """Whether there were any. None if this browser cannot tell."""

    def set_files(self, expression: str, paths: list[Path]) -> None: ...


class Browser(Protocol):
    """Any call raises DialogOpen while an alert, confirm or prompt freezes the page."""

    origin: str
    """Of the records made through it."""

    def working(self) -> AbstractContextManager[None]:
        """Entered for the length of a sentence."""

    def main_frame(self) -> Frame: ...

    def screenshot(self) -> bytes: ...

    def move(self, point: Point, steps: int = 1) -> None: ...

    def click(self, point: Point, button: Button = "left", count: int = 1) -> None: ...

    def drag(self, start: Point, end: Point) -> None: ...

    def type(self, text: str) -> None: ...

    def press(self, chord: str) -> None:
        """Takes Playwright's names, such as Control+Shift+ArrowLeft."""

    def open(self, url: str, seconds: float) -> None: ...

    def travel(self, way: Literal["back", "forward", "reload"], seconds: float) -> None: ...

    def answer_dialog(self, accept: bool, text: str | None) -> bool:
        """False if no dialog is open."""

    def switch_tab(self, which: Literal["new", "previous", "close"]) -> bool:
        """False if there is no such tab."""

    def is_loading(self) -> bool: ...

    def pause(self, seconds: float) -> None: ...


def frames_from(frame: Frame, origin: Point = (0, 0), everywhere: bool = False) -> Iterator[tuple[Frame, Point]]:
    """The frame and the visible ones inside it, each with the place of its corner in the window.

    Those outside the step's scope are left out, unless `everywhere`.
    """
    yield frame, origin
    for index, (x, y) in enumerate(frame.probe("shownFrames(args[0]).map(frameOrigin)", everywhere)):
        if child := frame.child("shownFrames(args[0])[args[1]]", everywhere, index):
            yield from frames_from(child, (origin[0] + x, origin[1] + y), everywhere)
