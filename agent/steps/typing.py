"""Steps that use the keyboard."""

from contextlib import suppress

from sic.agent.browsers.page import Entry
from sic.agent.errors import DialogOpen, NotYet, StepError
from sic.agent.finding.looks import Look
from sic.agent.steps import calendars
from sic.agent.steps.stage import Stage
from sic.grounding.language import steps
from sic.grounding.language.dates import date_of
from sic.grounding.language.kinds import TYPED
from sic.grounding.language.phrases import Reference
from sic.grounding.language.tokens import PLACEHOLDER
from sic.grounding.matching import needs
from sic.grounding.policy import Candidate
from sic.grounding.scene import Node

TYPING = f"type {PLACEHOLDER} into {{}}"
# Inputs whose keys depend on the locale, so that their value is set instead.
SET_DIRECTLY = {
    "date": "2031-12-25", "time": "13:45", "datetime-local": "2031-12-25T13:45", "month": "2031-12",
    "week": "2031-W05", "color": "#1a2b3c",
}  # fmt: skip


def focused_field(look: Look) -> Node | None:
    """The one with the focus, or else the only one."""
    fields = [n for n in look.scene.controls if n.role in TYPED and look.matcher.in_scope(n)]
    fields = [node for node in fields if not look.matcher.structure.is_behind(node)]
    return next((node for node in fields if "focused" in node.states), fields[0] if len(fields) == 1 else None)


def in_field(stage: Stage, target: Reference | None, text: str, appends: bool = False, old: str = "") -> None:
    def put(node: Node) -> None:
        if old and old not in (node.value or ""):
            raise NotYet("The field does not hold the text to be replaced.")
        fill(stage, node, (node.value or "").replace(old, text) if old else text, appends)

    def into_focused() -> None:
        if not (node := focused_field(stage.looks.now())):
            raise NotYet('No field has the focus. Name one, as in "type Ada into Name".')
        put(stage.adopt(node, "the field"))

    if target:
        stage.act(stage.wanted(target, needs.TYPE, TYPING), lambda found, _: put(found.node))
    else:
        stage.timer.retry(into_focused)


def type_(stage: Stage, step: steps.Type) -> None:
    in_field(stage, step.target, stage.values.fill(step.value.text), step.appends)


def clear(stage: Stage, step: steps.Clear) -> None:
    in_field(stage, step.target, "")


def replace(stage: Stage, step: steps.Replace) -> None:
    in_field(stage, step.target, stage.values.fill(step.value.text), old=stage.values.fill(step.old.text))


def fill(stage: Stage, node: Node, text: str, appends: bool = False) -> None:
    page = stage.page
    if "readonly" in node.states and (day := date_of(text)):
        return calendars.pick(stage, node, day)
    if "readonly" in node.states:
        raise NotYet("The field is read-only.")
    is_clicked = node.role == "combobox" or not node.handle
    stage.click(node) if is_clicked else stage.reach(node)
    stage.values.note_typed(text)
    stage.looks.forget()
    if not node.handle:
        return page.backend.type(text)
    if not (entry := page.begin_entry(node, appends)):
        raise NotYet("The field does not take the focus.")
    if entry.is_secret:
        stage.values.hide(text)
    with suppress(DialogOpen):
        if example := SET_DIRECTLY.get(entry.input_type):
            if not page.set_value(node, str(date_of(text) or text)):
                raise StepError(f"This field takes a value in the form {example}.")
        elif entry.boxes and len(text) > 1:
            _spread(stage, node, entry, text)
        else:
            _enter(stage, node, entry, text, appends)
        page.release(node)


def _spread(stage: Stage, node: Node, entry: Entry, text: str) -> None:
    """A one-time code has a box for each character."""
    characters = "".join(filter(str.isalnum, text))
    if len(characters) > len(entry.boxes):
        raise StepError(f"The code has {len(characters)} characters, and there are {len(entry.boxes)} boxes.")
    stage.values.hide(characters)
    for handle, character in zip(entry.boxes, characters, strict=False):
        stage.page.begin_entry(Node("field", node.box, handle=handle, document=node.document))
        stage.page.backend.type(character)


def _enter(stage: Stage, node: Node, entry: Entry, text: str, appends: bool) -> None:
    page, backend = stage.page, stage.page.backend
    if entry.is_editor or (appends and not entry.is_rich):
        backend.press(f"{page.command_key}+{'End' if appends else 'a'}")
    if not text:
        backend.press("Delete")
    elif entry.is_editor or text[-1] in "\n\t":
        if not (entry.is_editor and page.paste(node, text)):
            backend.insert(text)
    else:
        # Pages that listen for keys need only the last one.
        if text[:-1]:
            backend.insert(text[:-1])
        backend.type(text[-1])
    if entry.is_editor or _holds(stage, node, text):
        return
    # An input mask may take only single keys.
    if not appends and page.begin_entry(node):
        backend.type(text) if text else backend.press("Backspace")

    def took() -> None:
        if not _holds(stage, node, text):
            raise NotYet("The field does not hold what was typed. It may limit the length or the characters.")

    stage.confirm(took, 0.3)


def _holds(stage: Stage, node: Node, text: str) -> bool:
    """A field may format what it is given, or turn it into a tag."""
    try:
        facts = stage.page.facts(node)
    except NotYet:
        return True  # typing made the page replace the field
    held, typed = (_letters(one) for one in (f"{facts.entered or ''}" or facts.value or "", text))
    if not typed:
        return bool(text) or held != _letters(node.value or "") or not held or node.role == "combobox"
    return typed in held or typed.lstrip("0") == held.lstrip("0") or ("," in text and not facts.entered)


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text)).lower()


def focus(stage: Stage, step: steps.Focus | steps.Press) -> None:
    def take(found: Candidate, _: Look) -> None:
        if not found.node.handle:
            return stage.click(found.node)
        stage.reach(found.node)
        if not stage.page.focus(found.node):
            raise NotYet("The element does not take the focus.")

    if step.target:
        stage.act(stage.wanted(step.target, needs.FOCUS, "focus {}"), take)


def press(stage: Stage, step: steps.Press) -> None:
    focus(stage, step)
    stage.timer.retry(lambda: stage.press(step.chord))
