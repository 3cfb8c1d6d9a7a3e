"""One typed view of a browser's tab. Nothing above it knows the probe or the back end."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from sic.agent.browsers.backend import Backend, Button, Frame
from sic.agent.errors import NotYet, StepError
from sic.grounding.boxes import Box, Point, shifted
from sic.grounding.scene import Identity, Node, Scene

# A navigation that has sent no request after this long was cancelled.
LEAVING_SECONDS = 0.25


@dataclass(frozen=True)
class Request:
    """What an outline is for. Of a long list, only the entries that may matter to it are drawn up."""

    words: tuple[str, ...] | None = ()
    """None for every entry."""
    is_thorough: bool = False
    """With colours, text that style sheets add, and closed shadow roots."""
    first: int = 0
    wants_every: bool = False
    may_skim: bool = True
    """Frames that have none of the words may be left out."""


@dataclass(frozen=True)
class Pulse:
    moment: str
    """Equal while the document has neither changed nor scrolled."""
    quiet: float
    """Seconds since it changed or had input."""
    is_parsed: bool
    is_loaded: bool
    is_moving: bool
    is_untouched: bool
    """It has had no input, and has not changed since it loaded."""
    left: float
    """Seconds since it set out for another address."""


@dataclass(frozen=True)
class Outline:
    scene: Scene
    pulses: list[Pulse]
    """One for each frame, the top one first."""
    is_whole: bool
    """False if a frame or a closed shadow root could not be looked into."""
    is_thorough: bool


@dataclass(frozen=True)
class Aim:
    point: Point
    box: Box
    obstacle: str
    has_scrolled: bool
    is_moving: bool


@dataclass(frozen=True)
class Facts:
    states: list[str]
    value: str | None = field(repr=False)
    entered: str | None = field(repr=False)
    """What its own text input holds, which in a list is only a filter."""
    text: str = field(repr=False)


@dataclass(frozen=True)
class Entry:
    """A field that is ready for typing."""

    input_type: str
    is_editor: bool
    is_rich: bool
    is_secret: bool
    boxes: list[int]


@dataclass(frozen=True)
class Option:
    index: int
    label: str
    is_disabled: bool
    is_blank: bool


@dataclass(frozen=True)
class Scroller:
    document: str
    handle: int
    box: Box
    position: Point
    view: Point
    size: Point
    is_virtual: bool
    is_wide: bool
    is_lazy: bool


@dataclass(frozen=True)
class Grid:
    columns: list[tuple[int, str]]
    rows: list[tuple[int, list[tuple[int, str]]]]
    """Each under its key, with its cells under their columns' places. Pinned parts of a row share a key."""
    declared: int | None


@dataclass(frozen=True)
class _Document:
    frame: Frame
    holder: Identity | None
    origin: Point


class Page:
    def __init__(self, backend: Backend) -> None:
        self.backend = backend
        self._documents: dict[str, _Document] = {}
        self._frames: dict[Identity, Frame] = {}
        self.url = ""

    # Looking

    def outline(self, request: Request) -> Outline:
        """Raises NotYet while the tab is on its way to another page."""
        if self.backend.traffic.is_navigating:
            self.backend.require_no_dialog()
            raise NotYet("The page is still loading.")
        documents: dict[str, _Document] = {}
        nodes, replies = self._outline(self.backend.main_frame(), request, None, (0, 0), documents)
        top, pulses = replies[0], [Pulse(**reply["pulse"]) for reply in replies if reply]
        if pulses[0].left < LEAVING_SECONDS or self.backend.traffic.is_navigating or not pulses[0].is_parsed:
            raise NotYet("The page is still loading.")
        self._documents, self.url = documents, top["url"]
        self._frames = {holder: frame for holder, frame in self._frames.items() if holder[0] in documents}
        left, upper, right, lower = top["view"]
        if left or upper:
            for node in nodes:
                node.box = shifted(node.box, (-left, -upper))
        scene = Scene(nodes, (0, 0, right - left, lower - upper), top["title"], top["url"])
        is_whole = all(reply and not reply["is_sealed"] for reply in replies) and not is_skimmed(scene)
        return Outline(scene, pulses, is_whole, request.is_thorough)

    def _outline(
        self, frame: Frame, request: Request, holder: Identity | None, origin: Point, documents: dict[str, _Document]
    ) -> tuple[list[Node], list[Any]]:
        reply = frame.call("outline", vars(request))
        if reply["is_sealed"] and request.is_thorough:
            if (opened := frame.open_closed_roots()) is None:
                reply["is_sealed"] = frame.call("hasClosedRoots")
            else:
                frame.call("markUnsealed")
                reply = (frame.call("outline", vars(request)) if opened else reply) | {"is_sealed": False}
        document = reply["document"]
        documents[document] = _Document(frame, holder, origin)
        starts = {at: raw.pop("origin") for at, raw in enumerate(reply["nodes"]) if "origin" in raw}
        nodes = [Node(**raw, document=document) for raw in reply["nodes"]]
        for node in nodes if origin != (0, 0) else []:
            node.box = shifted(node.box, origin)

        def inner(at: int) -> tuple[list[Node], list[Any]]:
            with suppress(NotYet):
                identity, corner = nodes[at].identity, (origin[0] + starts[at][0], origin[1] + starts[at][1])
                if child := self._frames.get(identity) or frame.child(identity[1]):
                    self._frames.pop(identity, None)
                    found = self._outline(child, request, identity, corner, documents)
                    self._frames[identity] = child
                    return found
            return [], [None]

        framed = [at for at in starts if nodes[at].width > 4 and nodes[at].height > 4]
        replies = [reply]
        outlines = self.backend.together([partial(inner, at) for at in framed])
        for at, (own, own_replies) in reversed(list(zip(framed, outlines, strict=True))):
            for node in own:
                node.depth += nodes[at].depth
                if not _overlaps(node.box, nodes[at].box) or "scrolled" in nodes[at].states:
                    node.states = [*node.states, "scrolled"]
            nodes[at + 1 : at + 1] = own[1:]
            replies += own_replies
        return nodes, replies

    def call(self, node: Node | Scroller, name: str, *args: Any) -> Any:
        """Only for the typed views of this package."""
        return self._frame(node.document).call(name, node.handle, *args)

    def frames(self) -> dict[str, tuple[Frame, Point]]:
        """For each document of the last outline, its frame and where that starts."""
        return {key: (document.frame, document.origin) for key, document in self._documents.items()}

    def _frame(self, document: str) -> Frame:
        if document not in self._documents:
            raise NotYet("The page changed.")
        return self._documents[document].frame

    def _everywhere(self, name: str, *args: Any) -> Iterator[tuple[str, Any]]:
        known = list(self._documents.items())
        replies = self.backend.together([partial(document.frame.call, name, *args) for _, document in known])
        return zip((key for key, _ in known), replies, strict=True)

    def pulse(self) -> Pulse:
        return Pulse(**self.backend.main_frame().call("pulse"))

    def require_arrived(self) -> None:
        """Raises NotYet while a click is still taking the tab to another page."""
        if self.backend.traffic.is_navigating or self.pulse().left < LEAVING_SECONDS:
            raise NotYet("The page is still loading.")

    def address(self) -> str:
        self.url = str(self.backend.main_frame().call("address"))
        return self.url

    def glimpsed(self) -> list[str]:
        """Texts that have appeared since the last action."""
        return [text for _, texts in self._everywhere("glimpsed") for text in texts]

    def facts(self, node: Node) -> Facts:
        return Facts(**self.call(node, "factsOf"))

    def covered(self, nodes: Iterable[Node]) -> list[Node]:
        return [node for node in nodes if node.handle and self._frame(node.document).call("covered", [node.handle])]

    def options(self, node: Node) -> list[Option]:
        return [Option(**option) for option in self.call(node, "listOptions")]

    def grid(self, table: Node, with_text: bool) -> Grid:
        return Grid(**self.call(table, "readGrid", with_text))

    def scrollers(self) -> list[Scroller]:
        return [
            Scroller(**found | {"box": shifted(found["box"], self._documents[document].origin)}, document=document)
            for document, listed in self._everywhere("listScrollers")
            for found in listed
        ]

    # Acting

    def aim(self, node: Node, is_guarded: bool = False, is_centred: bool = False) -> Aim:
        """Brings the node into view. With a guard, a click that lands on anything else is held back."""
        found = self.call(node, "aim", is_guarded, is_centred)
        (x, y), box, view, obstacle = found["point"], found["box"], found["view"], found["obstacle"]
        holder = self._documents[node.document].holder
        while holder:
            outer = self._frame(holder[0]).call("passInto", holder[1], (x, y))
            if outer["obstacle"] and not is_centred:
                return self.aim(node, is_guarded, is_centred=True)
            x, y, box = x + outer["origin"][0], y + outer["origin"][1], shifted(box, outer["origin"])
            view, obstacle, holder = outer["view"], obstacle or outer["obstacle"], self._documents[holder[0]].holder
        box = shifted(box, (-view[0], -view[1]))
        return Aim((x - view[0], y - view[1]), box, obstacle, found["has_scrolled"] or is_centred, found["is_moving"])

    def click(self, node: Node, point: Point, button: Button = "left", count: int = 1) -> None:
        frame = self._frame(node.document)
        self.backend.traffic.acted()
        try:
            self.backend.click(point, button, count)
        finally:
            missed = self._release(frame)
        if missed:
            raise NotYet("The page moved just before the click, so the click was held back.")

    def release(self, node: Node) -> None:
        """Ends an action that `aim` began."""
        self._release(self._frame(node.document))

    def _release(self, frame: Frame) -> bool:
        # A click that leads to another page takes the guard with it.
        with suppress(StepError):
            return not self.backend.traffic.is_navigating and bool(frame.call("release"))
        return False

    def press(self, chord: str) -> None:
        frame = self.backend.main_frame()
        frame.call("startWatching")
        self.backend.traffic.acted()
        try:
            self.backend.press(chord)
        finally:
            self._release(frame)

    @cached_property
    def command_key(self) -> str:
        """The one that is held for shortcuts such as selecting all."""
        return "Meta" if self.backend.main_frame().call("isApple") else "Control"

    def focus(self, node: Node) -> bool:
        return bool(self.call(node, "focusOn"))

    def begin_entry(self, node: Node, appends: bool = False, is_filter: bool = False) -> Entry | None:
        self.backend.traffic.acted()
        found = self.call(node, "beginEntry", appends, is_filter)
        return Entry(**found) if found else None

    def paste(self, node: Node, text: str) -> bool:
        """Whether the field took it."""
        return bool(self._frame(node.document).call("paste", text))

    def set_value(self, node: Node, value: str) -> bool:
        return bool(self.call(node, "setValue", value))

    def choose(self, node: Node, options: Sequence[Option]) -> None:
        self.backend.traffic.acted()
        self.call(node, "chooseOptions", [option.index for option in options])

    def file_inputs(self, node: Node | None) -> list[Identity]:
        """Those that the node stands for, or all of the page's."""
        found = [(node.document, self.call(node, "fileInputs"))] if node else self._everywhere("fileInputs", None)
        return [(document, handle) for document, handles in found for handle in handles]

    def set_files(self, field: Identity, paths: list[Path]) -> None:
        self.backend.traffic.acted()
        self._frame(field[0]).set_files(field[1], paths)

    def scroll_to(self, scroller: Scroller, position: Point) -> None:
        self.call(scroller, "scrollToPosition", position)

    def scroll(self, node: Node | None, views: Point) -> bool:
        """False if nothing there scrolls."""
        frame = self._frame(node.document) if node else self.backend.main_frame()
        return bool(frame.call("scrollArea", node and node.handle, *views))


def is_skimmed(scene: Scene) -> bool:
    return any("skimmed" in node.states for node in scene.with_role("frame"))


def _overlaps(a: Box, b: Box) -> bool:
    return a[0] < b[2] and b[0] < a[2] and a[1] < b[3] and b[1] < a[3]
