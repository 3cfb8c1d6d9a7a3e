"""Does one step to the page."""

import re
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Literal
from urllib.parse import urljoin

from sic.agent.browser import Button
from sic.agent.errors import DialogOpen, NotYet, StepError
from sic.agent.sight import Spot
from sic.agent.steps import Step, items_of
from sic.grounding.language.instruction import PLACEHOLDER, unquote

if TYPE_CHECKING:
    from sic.agent.loop import Loop

NAVIGATION_SECONDS = 30
SET_DIRECTLY = {
    "date": "2031-12-25",
    "time": "13:45",
    "datetime-local": "2031-12-25T13:45",
    "month": "2031-12",
    "week": "2031-W05",
}
# In views. "Top" and "bottom" go as far as there is.
SCROLLS = {
    "down": (0, 0.8),
    "up": (0, -0.8),
    "right": (0.8, 0),
    "left": (-0.8, 0),
    "bottom": (0, 1e4),
    "top": (0, -1e4),
}


def is_field(spot: Spot) -> bool:
    return bool(spot["is_editable"] or spot["tag"] == "canvas")


def is_toggle(spot: Spot) -> bool:
    return spot["checked"] is not None


class Actions:
    def __init__(self, loop: "Loop") -> None:
        self._loop, self._browser, self._values = loop, loop.browser, loop.values

    def perform(self, step: Step) -> None:
        browser, loop = self._browser, self._loop
        seconds = max(loop.seconds, NAVIGATION_SECONDS)
        match step.verb:
            case "open":
                browser.open(self._address(self._values.fill(step.value or "")), seconds)
            case "back" | "forward" | "reload":
                browser.travel(step.verb, seconds)
            case "new tab" | "previous tab" | "close tab":
                self._switch_tab(step.verb.split()[0])  # type: ignore[arg-type]
            case "accept" | "dismiss":
                self._answer_dialog(step)
            case "click" | "double-click" | "right-click":
                button: Button = "right" if step.verb == "right-click" else "left"
                loop.act(
                    step.target, "click {}", lambda spot: self._click(spot, button, 1 + (step.verb == "double-click"))
                )
            case "hover":
                loop.act(step.target, "hover over {}", lambda spot: browser.move(spot.point), may_be_disabled=True)
            case "focus":
                loop.act(step.target, "focus {}", self._focus)
            case "type" | "clear":
                self._type(step.target, step.value or "")
            case "set":
                self._set(step)
            case "press":
                if step.target:
                    loop.act(step.target, "focus {}", self._focus)
                loop.watch_text()
                with suppress(DialogOpen):
                    browser.press(step.value or "")
            case "check" | "uncheck":
                loop.act(
                    step.target, f"{step.verb} {{}}", lambda spot: self._check(spot, step.verb == "check"), is_toggle
                )
            case "select":
                loop.act(step.target, "select {}", self._select)
            case "choose":
                self._choose(step)
            case "scroll":
                self._scroll(step)
            case "reveal":
                loop.find(step.target, "find {}").frame.probe("centreInView(state.target)")
            case "drag":
                self._drag(step)
            case "upload":
                self._upload(step)
            case "read":
                self._values.remember(step.other, loop.read(step.target))
            case "pause":
                browser.pause(float(step.value or 0))

    def _address(self, url: str) -> str:
        if re.match(r"localhost\b|www\.|[\w-]+(\.[\w-]+)+(:\d+)?/", url):
            return f"{'http' if re.match(r'localhost|127[.]', url) else 'https'}://{url}"
        base = self._loop.base_url or self._browser.main_frame().probe("location.href")
        return urljoin(base, url) if re.match("https?:|file:", base) else url

    def _switch_tab(self, which: Literal["new", "previous", "close"]) -> None:
        def attempt() -> None:
            if not self._browser.switch_tab(which):
                raise NotYet("No new tab has opened." if which == "new" else "There is no earlier tab to return to.")

        self._loop.retry(attempt)

    def _answer_dialog(self, step: Step) -> None:
        text = self._values.fill(step.value) if step.value else None

        def attempt() -> bool:
            with suppress(DialogOpen):
                if self._browser.main_frame().probe("hasDialog()"):
                    return False
            if not self._browser.answer_dialog(step.verb == "accept", text):
                raise NotYet("No dialog is open.")
            return True

        if not self._loop.retry(attempt):
            # The page drew this one itself, and only its own buttons say what they do.
            if step.verb == "accept":
                raise StepError('This dialog is part of the page. Click its button by name, as in "click OK".')
            self._loop.act("the close icon in the dialog", "click {}", self._click)

    def _click(self, spot: Spot, button: Button = "left", count: int = 1) -> None:
        spot.frame.probe("guardClick()")
        missed = False
        try:
            self._browser.click(spot.point, button, count)
        except DialogOpen:
            return
        finally:
            # A click that led to another page has taken the guard with it.
            with suppress(StepError):
                missed = spot.frame.probe("dropGuard()")
        if missed:
            raise NotYet("The page moved just before the click, so the click was held back.")

    def _focus(self, spot: Spot) -> None:
        if spot["tag"] == "canvas":
            self._click(spot)
        elif not spot.frame.probe("focusTarget()"):
            raise NotYet("The element does not take the focus.")

    def _type(self, target: str, value: str) -> None:
        def into_focused_field() -> None:
            for frame in self._loop.finder.frames():
                if field := frame.probe("selectFocusedField()"):
                    return self._enter(value, field["is_secret"])
            raise NotYet('No field has the focus. Name one, as in "type Ada into Name".')

        if target:
            self._loop.act(target, f"type {PLACEHOLDER} into {{}}", lambda spot: self._fill(spot, value), is_field)
        else:
            self._loop.retry(into_focused_field)

    def _fill(self, spot: Spot, value: str) -> None:
        if spot["is_read_only"]:
            raise NotYet("The field is read-only.")
        if example := SET_DIRECTLY.get(spot["input_type"]):
            if not spot.frame.probe("setValue(args[0])", self._values.fill(value)):
                raise StepError(f"This field takes a value in the form {example}.")
            return
        self._click(spot)
        if spot["tag"] != "canvas":
            self._focus(spot)
            spot.frame.probe("selectFocusedField()")
        self._enter(value, spot["is_secret"])

    def _enter(self, value: str, is_secret: bool) -> None:
        text = self._values.fill(value)
        if is_secret:
            self._values.hide(text)
        self._browser.type(text) if text else self._browser.press("Delete")

    def _set(self, step: Step) -> None:
        """What "set" does depends on the kind of control."""
        value = step.value or ""
        spot = self._loop.find(
            step.target, "change {}", lambda s: is_field(s) or is_toggle(s) or s["category"] == "list"
        )
        if is_field(spot):
            self._type(step.target, value)
        elif spot["category"] == "checkbox" and value.lower() in ("on", "off", "true", "false", "yes", "no"):
            self.perform(Step("check" if value.lower() in ("on", "true", "yes") else "uncheck", step.target))
        else:
            self._choose(Step("choose", step.target, f'"{value}"'))

    def _check(self, spot: Spot, wanted: bool) -> None:
        if spot["checked"] == wanted:
            return
        if spot["category"] == "radio" and not wanted:
            raise StepError("A radio button cannot be unchecked. Choose another of its group.")
        self._click(spot)

        def changed() -> None:
            if spot.frame.probe("targetChecked()") == (not wanted):
                raise NotYet("It was clicked, but its state did not change.")

        with suppress(DialogOpen):
            self._loop.retry(changed)

    def _select(self, spot: Spot) -> None:
        if spot["category"] in ("checkbox", "radio"):
            self._check(spot, True)
        elif spot["tag"] == "select":
            raise StepError('That is a list. Name the option too, as in "choose Peru from Country".')
        else:
            self._click(spot)

    def _choose(self, step: Step) -> None:
        loop, options = self._loop, step.value or ""
        if loop.shows(unquote(options)) and loop.is_there(f"{options} for {step.target}", "select {}", is_toggle):
            loop.act(f"{options} for {step.target}", "select {}", self._select, is_toggle)
            return
        natives: list[bool] = []

        def open_list(spot: Spot) -> None:
            natives.append(spot["tag"] == "select")
            if natives[-1]:
                self._choose_native(spot, options)
            elif spot["is_editable"] and not spot["is_read_only"]:
                self._fill(spot, unquote(options))  # such a list shows only what matches
            else:
                self._click(spot)

        loop.act(
            step.target,
            "open {}",
            open_list,
            lambda spot: (spot["is_control"] and not is_toggle(spot)) or spot["category"] == "button",
        )
        for option in [] if natives[-1] else items_of(options, loop.shows):
            loop.act(
                f'"{unquote(option)}"',
                "click the {} option",
                self._select,
                lambda spot: not spot["is_editable"] and spot["category"] != "list",
                unscoped=True,
            )

    def _choose_native(self, spot: Spot, wording: str) -> None:
        listed = spot.frame.probe("listOptions()")
        labels = [label for _, label, _ in listed["options"]]
        has: Callable[[str], bool] = lambda text: any(text.lower() in label.lower() for label in labels)  # noqa: E731
        chosen = []
        for item in items_of(wording, has) if listed["multiple"] else [wording]:
            name = self._values.fill(unquote(item))
            alike = [option for option in listed["options"] if option[1].lower() == name.lower()]
            matches = [option for option in alike if option[1] == name] or alike
            if len(matches) != 1 or matches[0][2]:
                problem = (
                    "is disabled"
                    if len(matches) == 1
                    else "is there more than once"
                    if matches
                    else "is not in the list"
                )
                raise NotYet(f'"{name}" {problem}. The options are: {", ".join(labels[:40])}.')
            chosen.append(matches[0][0])
        with suppress(DialogOpen):
            spot.frame.probe("chooseOptions(args[0])", chosen)

    def _scroll(self, step: Step) -> None:
        named = step.target.lower() not in ("", "the page")
        frame = self._loop.find(step.target, "find {}").frame if named else self._loop.finder.frames()[0]
        if not frame.probe("scrollArea(...args)", *SCROLLS[(step.value or "").lower()], named) and named:
            raise StepError(f'Nothing scrolls at "{step.target}".')

    def _drag(self, step: Step) -> None:
        def drop(start: Spot) -> None:
            end = self._loop.finder.find(self._loop.wanted(step.other, "find {}"), scroll=False)
            self._browser.drag(start.point, end.point)

        self._loop.act(step.target, "find {}", drop)

    def _upload(self, step: Step) -> None:
        paths = [
            Path(self._values.fill(unquote(item))).expanduser() for item in items_of(step.value or "", lambda _: False)
        ]
        for path in paths:
            if not path.is_file():
                raise StepError(f"There is no file {path}.")
        self._loop.act(
            step.target,
            "click {}",
            lambda spot: spot.frame.set_files("fileInput()", [path.resolve() for path in paths]),
            lambda spot: bool(spot["takes_files"]),
        )
