"""Turns what the user does on a page into steps and confirmed records."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

from sic.agent.browser import Frame, frames_from
from sic.agent.devtools_browser import WORLD, DevtoolsBrowser, DevtoolsFrame
from sic.agent.errors import DialogOpen, NotYet, StepError
from sic.agent.finding.service import Service
from sic.agent.loop import Loop
from sic.agent.sight import View, look, shifted
from sic.grounding.boxes import Box, Point, centre, holds
from sic.grounding.errors import SicError
from sic.grounding.language.instruction import Instruction
from sic.recorder.harvest.expressions.sentences import ORDINALS
from sic.recorder.probe import probe
from sic.recorder.store.records import known
from sic.recorder.store.tables import Status

BINDING = "sicWake"
# The page wakes the teacher. This look without it finds new frames, and tells the page that it is still heard.
HEARTBEAT_SECONDS = 1.0
NOUNS = {"text_field": "field", "text_area": "field", "list": "dropdown", "radio": "radio button"}
Event = dict[str, Any]


class Teacher:
    def __init__(self, loop: Loop, browser: DevtoolsBrowser, service: Service) -> None:
        self._loop, self._browser, self._service = loop, browser, service
        self._scripts: dict[str | None, str] = {}
        self._before_entry: dict[int, View] = {}

    def watch(self, tell: Callable[[str, int | None], None]) -> None:
        """Runs until the user stops it."""
        relay = self._browser.relay
        relay.answered = None
        try:
            self._take_events()
            address = self._browser.main_frame().probe(
                "location.origin + location.pathname + location.search + location.hash"
            )
            tell(f"open {self._loop.values.scrub(address)}", None)
            while True:
                self._browser.pause(HEARTBEAT_SECONDS)
                if relay.dialog:
                    continue
                if relay.answered is not None:
                    tell(f"{'accept' if relay.answered else 'dismiss'} the dialog", None)
                    relay.answered = None
                with suppress(NotYet, DialogOpen):
                    for frame, origin, event in self._take_events():
                        self._learn(frame, origin, event, tell)
        finally:
            relay.stopped = False
            with suppress(StepError):
                for session, script in self._scripts.items():
                    self._browser.send("Page.removeScriptToEvaluateOnNewDocument", {"identifier": script}, session)
                for frame, origin, event in self._take_events("stopTeaching()"):
                    self._learn(frame, origin, event, tell)

    def _take_events(self, expression: str = "takeLessons()") -> list[tuple[Frame, Point, Event]]:
        events = []
        for frame, origin in frames_from(self._browser.main_frame(), everywhere=True):
            assert isinstance(frame, DevtoolsFrame)
            if frame.session not in self._scripts:
                script = {"source": f"({probe('startTeaching()')})()", "worldName": WORLD}
                self._scripts[frame.session] = self._browser.relay.send([
                    ("Runtime.enable", {}),
                    ("Runtime.addBinding", {"name": BINDING, "executionContextName": WORLD}),
                    ("Page.addScriptToEvaluateOnNewDocument", script),
                ], frame.session)["identifier"]  # fmt: skip
            events += [(frame, origin, event) for event in frame.probe(expression)]
        return sorted(events, key=lambda entry: entry[2]["at"])

    def _learn(self, frame: Frame, origin: Point, event: Event, tell: Callable[[str, int | None], None]) -> None:
        browser, values = self._browser, self._loop.values
        if event.get("is_secret"):
            values.hide(event.get("text", ""))
        if event["kind"] == "focus":
            self._before_entry[event["field"]] = look(browser, values)
            return
        if event["kind"] == "enter":
            tell("press Enter", None)
            frame.probe("letThrough()")
            browser.press("Enter")
            return
        view = self._before_entry.pop(event.get("field", 0), None) or look(browser, values)
        if event["kind"] == "click":
            # The page held the click back, so that the screenshot is from before it.
            frame.probe("letThrough(args[0])", event["point"])
            with suppress(DialogOpen):
                browser.click((event["point"][0] + origin[0], event["point"][1] + origin[1]))
        box = view.to_image(shifted(event["box"], origin))
        sentences = [_sentence(event, values.scrub(phrase)) for phrase in _phrases(event, self._icon_name(view, box))]
        answers = ((s, self._service.ground(view.raw, Instruction.parse(s), acting=True).target) for s in sentences)
        sentence = next((s for s, target in answers if target and holds(box, target.point)), sentences[0])
        record = known(sentence, box, event["category"], Status.CONFIRMED)
        if self._service.settings.record:
            with suppress(SicError):  # such as a field that was scrolled out of view
                self._service.store.add(view.safe, [record])
        tell(sentence, record.id)

    def _icon_name(self, view: View, box: Box) -> str:
        icons = [e.icon for e in self._service.read(view.raw) if e.icon and holds(box, centre(e.box))]
        return self._service.grounder.icon_phrases.name(next(iter(icons[0]))) if icons else ""


def _quoted(text: str) -> str:
    text = re.sub(r"\{\w+\}", r"{\g<0>}", " ".join(text.splitlines()))
    marks = next((pair for pair in ('""', "“”", "``") if pair[1] not in text), "«»")
    return f"{marks[0]}{text}{marks[1]}"


def _phrases(event: Event, icon: str) -> Iterator[str]:
    """Ways to name the element, the plainest first."""
    noun = NOUNS.get(event["category"], event["category"])
    if event["category"] == "icon":
        name = event["name"].lower()[:40] or icon
    else:
        name = _quoted(" ".join(event["name"].strip(" :*").split()[:8])) if event["name"] else ""
    plain = " ".join(filter(None, ["the", name, noun]))
    if event["twins"] == 1:
        yield plain
    for cell in [cell for cell in event["row"] if cell != event["name"] and len(cell) < 60][:2]:
        yield f"{plain} in the {_quoted(cell)} row"
    if event["section"]:
        yield f"{plain} under {_quoted(event['section'][:80])}"
    yield plain.replace("the", f"the {ORDINALS[event['rank']][0]}", 1) if event["rank"] < len(ORDINALS) else plain


def _sentence(event: Event, phrase: str) -> str:
    if event["kind"] == "choose":
        return f"choose {' and '.join(map(_quoted, event['options']))} from {phrase}"
    if event["kind"] == "entry":
        name = "_".join(re.findall(r"[a-z]+", event["name"].lower())[:3]) or "password"
        value = f"{{{name}}}" if event["is_secret"] else _quoted(event["text"][:600])
        return f"type {value} into {phrase}" if event["text"] else f"clear {phrase}"
    verb = {"radio": "select", "checkbox": "uncheck" if event["checked"] else "check"}.get(event["category"], "click")
    return f"{verb} {phrase}"


def script(steps: list[str], format_: str) -> str:
    """The steps as a file for `sic run`, or as a pytest test."""
    steps = [" ".join(step.splitlines()) for step in steps if step.strip()]
    names = dict.fromkeys(re.findall(r"(?<!\{)\{([^\W\d]\w*)\}", " ".join(steps)))
    head = [f"# Set SIC_SECRET_{name.upper()} in the environment." for name in names]
    body = steps if format_ == "steps" else ["def test_taught_flow(sic):", *(f"    sic.do({step!r})" for step in steps)]
    return "\n".join([*head, *body]) + "\n"
