"""What `Page` needs of a browser. Points are in CSS pixels of the window."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any, Literal, Protocol

from sic.agent.browsers.traffic import Traffic
from sic.grounding.boxes import Point

Button = Literal["left", "right"]


class Frame(Protocol):
    def call(self, name: str, *args: Any) -> Any:
        """Calls the probe in this frame. Raises NotYet if the page went away."""

    def child(self, handle: int) -> Frame | None:
        """The frame of an iframe element."""

    def open_closed_roots(self) -> bool | None:
        """Whether there were any. None if this browser cannot tell."""

    def set_files(self, handle: int, paths: list[Path]) -> None: ...


class Backend(Protocol):
    """Any call raises DialogOpen while an alert, confirm or prompt freezes the page."""

    origin: str
    """Of the records made through it."""
    traffic: Traffic
    downloads: list[str]
    """The names of files that were downloaded, and that no step has waited for."""
    deadline: float
    """A call that the page has not answered by this time of `time.monotonic` is given up."""

    def working(self) -> AbstractContextManager[None]:
        """Entered for the length of a sentence."""

    def main_frame(self) -> Frame: ...

    def together[Result](self, works: Sequence[Callable[[], Result]]) -> list[Result]:
        """Does these at once, where it can."""

    def screenshot(self) -> bytes: ...

    def move(self, point: Point) -> None: ...

    def click(self, point: Point, button: Button = "left", count: int = 1) -> None: ...

    def drag(self, path: Iterable[Point]) -> None:
        """Each point is asked for when the one before it has been reached."""

    def type(self, text: str) -> None:
        """Key by key."""

    def insert(self, text: str) -> None: ...

    def press(self, chord: str) -> None:
        """Takes Playwright's names, such as Control+Shift+ArrowLeft."""

    def open(self, url: str, seconds: float) -> None: ...

    def travel(self, way: Literal["back", "forward", "reload"], seconds: float) -> None: ...

    def answer_dialog(self, accept: bool, text: str | None) -> bool:
        """False if no dialog is open."""

    def require_no_dialog(self) -> None: ...

    def dismiss_foreign_dialog(self) -> bool:
        """One that another tab opened may freeze this tab too. False if there is none."""

    def switch_tab(self, which: Literal["new", "previous", "close"]) -> bool:
        """False if there is no such tab."""

    def pause(self, seconds: float) -> None: ...
