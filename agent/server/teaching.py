"""Turns what the user does on a page into steps and confirmed records."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace

from sic.agent.browsers.devtools import WORLD, DevtoolsBackend, DevtoolsFrame
from sic.agent.browsers.page import Request
from sic.agent.browsers.probe import installer
from sic.agent.errors import DialogOpen, NotYet, StepError
from sic.agent.finding import advice
from sic.agent.finding.camera import Picture
from sic.agent.finding.corrections import Corrections, site_of
from sic.agent.finding.looks import Look
from sic.agent.finding.pixels import category_of
from sic.agent.finding.service import Service
from sic.agent.server import lessons
from sic.agent.server.lessons import Deed
from sic.agent.server.relay import WebsocketRelay
from sic.agent.server.requests import Message
from sic.agent.server.travels import Travels
from sic.agent.steps.stage import Stage
from sic.grounding.boxes import Point, scaled
from sic.grounding.errors import SicError
from sic.grounding.language.tokens import quoted
from sic.grounding.language.words import occurrences
from sic.grounding.matching import needs
from sic.grounding.matching.needs import Need
from sic.grounding.scene import Identity, Node
from sic.recorder.store.records import known
from sic.recorder.store.tables import Status

BINDING = "sicWake"
# The page wakes the teacher. This look without it finds new frames, and tells the page that it is still heard.
HEARTBEAT_SECONDS = 0.4
ENTRY_NEEDS = {"entry": needs.TYPE, "choose": needs.CHOOSE, "slide": needs.SET, "upload": needs.UPLOAD}
UNNAMED = "# Something was done to an element that cannot be told from the others, and was not recorded."


@dataclass(frozen=True)
class Scenery:
    """The page as it was before the user acted."""

    look: Look
    picture: Picture
    corrections: Corrections

    def _is_corrected(self, phrase: str) -> bool:
        return site_of(self.look.scene.url) in self.corrections.of(phrase)

    def named(self, identity: Identity, need: Need) -> tuple[Node | None, str | None]:
        node = self.look.scene.by_identity(identity)
        return node, advice.phrase_for(node, self.look.matcher, need, self._is_corrected) if node else None


class Teacher:
    def __init__(
        self, stage: Stage, backend: DevtoolsBackend, service: Service, post: Callable[[Message], None]
    ) -> None:
        assert isinstance(backend.relay, WebsocketRelay)
        self._stage, self._backend, self._relay = stage, backend, backend.relay
        self._service, self._post = service, post
        self._scripts: dict[tuple[int, str | None], str] = {}
        self._before: dict[Identity, Scenery] = {}
        self._secret_names: dict[Identity, str] = {}
        self._last: Deed | None = None
        self._clicked = ""
        self._secret = ""

    def watch(self) -> None:
        """Runs until the user stops it."""
        relay, timer = self._relay, self._stage.timer
        relay.answers, relay.wants_check = [], False
        try:
            travels = timer.retry(lambda: Travels(self._backend))
            timer.retry(self._deeds)
            self._tell(f"open {self._stage.page.address()}")
            while True:
                timer.begin()
                timer.pause(HEARTBEAT_SECONDS)
                with suppress(NotYet, DialogOpen):
                    self._turn(travels)
        finally:
            relay.stopped = False
            timer.begin()
            with suppress(StepError):
                for deed, frame, origin in self._deeds("stopTeaching"):
                    self._learn(deed, frame, origin)
            self._end_entry()
            for (attachment, session), script in self._scripts.items():
                with suppress(StepError):
                    if attachment == relay.attachments:
                        self._backend.send("Page.removeScriptToEvaluateOnNewDocument", {"identifier": script}, session)

    def _turn(self, travels: Travels) -> None:
        while self._relay.answers:
            accepted, text = self._relay.answers.pop(0)
            answer = "" if text is None else f" with {quoted(text)}"
            self._tell(f"{'accept' if accepted else 'dismiss'} the dialog{answer}")
        for sentence in travels.since_last_asked():
            self._tell(sentence)
        for deed, frame, origin in self._deeds():
            self._stage.timer.begin()
            self._learn(deed, frame, origin)

    def _deeds(self, call: str = "takeLessons") -> list[tuple[Deed, DevtoolsFrame, Point]]:
        deeds = []
        for frame, origin in self._frames(self._backend.main_frame(), (0, 0)):
            if (key := (self._relay.attachments, frame.session)) not in self._scripts:
                script = {"source": f'{installer()}("startTeaching", [])', "worldName": WORLD}
                self._scripts[key] = self._relay.send([
                    ("Runtime.enable", {}),
                    ("Runtime.addBinding", {"name": BINDING, "executionContextName": WORLD}),
                    ("Page.addScriptToEvaluateOnNewDocument", script),
                ], frame.session)["identifier"]  # fmt: skip
            deeds += [(Deed(**deed), frame, origin) for deed in frame.call(call, self._relay.wants_check)]
        return sorted(deeds, key=lambda entry: entry[0].at)

    def _frames(self, frame: DevtoolsFrame, origin: Point) -> list[tuple[DevtoolsFrame, Point]]:
        found = [(frame, origin)]
        for handle, (x, y) in frame.call("frameOrigins"):
            with suppress(NotYet):
                if child := frame.child(handle):
                    found += self._frames(child, (origin[0] + x, origin[1] + y))
        return found

    def _scenery(self) -> Scenery:
        stage = self._stage
        outline = stage.timer.retry(lambda: stage.page.outline(Request(None, is_thorough=True)))
        return Scenery(stage.looks.of(outline), stage.camera.picture(outline), stage.finder.corrections)

    def _learn(self, deed: Deed, frame: DevtoolsFrame, origin: Point) -> None:
        if not (self._last and (self._last.kind, self._last.identity) == (deed.kind, deed.identity)):
            self._end_entry()
        if deed.kind == "focus":
            self._before = dict(list(self._before.items())[-3:]) | {deed.identity: self._scenery()}
        elif deed.kind in ENTRY_NEEDS:
            self._entered(deed)
        elif deed.kind == "no check":
            self._relay.wants_check = False
            self._post({"type": "taught", "sentence": "", "record": None, "replaces": False})
        elif deed.kind == "check":
            self._relay.wants_check = False
            scenery = self._scenery()
            node, phrase = scenery.named(deed.identity, needs.THING)
            if node and node.identity in self._secret_names:
                node.states = [*node.states, "secret"]
            self._tell((node and lessons.checking(node, phrase, scenery.look.scene)) or UNNAMED)
        else:
            try:
                self._held(deed)
            finally:
                self._let_through(deed, frame, origin)

    def _held(self, deed: Deed) -> None:
        """The page has held this back, so that the screenshot is from before it."""
        is_second = deed.count > 1 and bool(self._last and self._last.kind == "click")
        if is_second and self._clicked:
            return self._tell(f"double-click {self._clicked}", deed, replaces=True)
        scenery = self._scenery()
        need = {"key": needs.FOCUS, "drag": needs.THING}.get(deed.kind, needs.CLICK)
        node, phrase = scenery.named(deed.identity, need)
        if deed.kind == "key":
            return self._tell(f"press {deed.key}" + f" in {phrase}" * bool(phrase), deed)
        if deed.kind == "drag":
            _, end = scenery.named((deed.document, deed.end_handle), needs.THING)
            return self._tell(f"drag {phrase} to {end}" if phrase and end else UNNAMED, deed)
        if node and phrase:
            sentence = lessons.clicking(deed, node, phrase)
            self._tell(sentence, deed, self._record(sentence, node, scenery))
            self._clicked = phrase
        elif deed.handle:
            self._tell(UNNAMED)

    def _let_through(self, deed: Deed, frame: DevtoolsFrame, origin: Point) -> None:
        backend, (x, y) = self._backend, (deed.point[0] + origin[0], deed.point[1] + origin[1])
        self._stage.timer.begin()
        frame.call("letThrough", deed.key or deed.count)
        with suppress(DialogOpen):
            if deed.key:
                backend.press(deed.key)
            elif deed.kind == "drag":
                dx, dy = deed.end[0] - deed.point[0], deed.end[1] - deed.point[1]
                backend.drag([(x + dx * share / 10, y + dy * share / 10) for share in (*range(11), 10)])
            else:
                backend.click((x, y), "right" if deed.button else "left", deed.count, first=deed.count)
        with suppress(StepError):
            frame.call("letThrough", None)

    def _entered(self, deed: Deed) -> None:
        """A field's step is written at its first key, and written anew at each of the others."""
        goes_on = bool(self._last and (self._last.kind, self._last.identity) == (deed.kind, deed.identity))
        scenery = self._before.get(deed.identity) or self._scenery()
        node, phrase = scenery.named(deed.identity, ENTRY_NEEDS[deed.kind])
        if deed.kind == "upload" and self._clicked:
            return self._tell(lessons.entering(deed, phrase or self._clicked), deed, replaces=True)
        if not (node and phrase):
            return self._tell(UNNAMED, deed, replaces=goes_on)
        if deed.kind != "entry":
            sentence = lessons.entering(deed, phrase)
        elif deed.is_secret and deed.text:
            sentence = f"type {{{self._secret_name(node, scenery)}}} into {phrase}"
        else:
            sentence = lessons.typing(deed.text, phrase)
        is_new = not goes_on and not sentence.startswith("#") and deed.identity in self._before
        self._tell(sentence, deed, self._record(sentence, node, scenery) if is_new else None, goes_on)
        # Masking a word that the page already showed would spoil its labels, and so give the secret away.
        shown = " ".join(text for n in scenery.look.scene.nodes for text in (n.piece, n.label, *n.names))
        self._secret = deed.text if deed.is_secret and not occurrences(deed.text, shown, True) else ""

    def _secret_name(self, node: Node, scenery: Scenery) -> str:
        if node.identity not in self._secret_names:
            words = re.findall(r"[a-z]+", scenery.look.matcher.names.label(node).lower())
            stem, taken = "_".join(words[:3]) or "password", self._secret_names.values()
            names = (stem, *(f"{stem}_{number}" for number in range(2, len(taken) + 2)))
            self._secret_names[node.identity] = next(name for name in names if name not in taken)
        return self._secret_names[node.identity]

    def _end_entry(self) -> None:
        self._stage.values.hide(self._secret)
        self._secret = ""

    def _record(self, sentence: str, node: Node, scenery: Scenery) -> int | None:
        if not self._service.settings.record or any(self._stage.values.secrets_in(sentence)):
            return None
        box, category = scaled(node.box, scenery.picture.scale), category_of(node, scenery.look.matcher)
        record = known(sentence.partition(", then press Enter")[0], box, category, Status.CONFIRMED)
        with suppress(SicError):  # such as a field that was scrolled out of view
            self._service.store.add(scenery.picture.safe, [record])
        return record.id

    def _tell(self, sentence: str, deed: Deed | None = None, record: int | None = None, replaces: bool = False) -> None:
        if not replaces:
            self._end_entry()
        self._last, self._clicked = deed and replace(deed, text=""), ""
        self._post(
            {"type": "taught", "sentence": self._stage.values.masked(sentence), "record": record, "replaces": replaces}
        )
