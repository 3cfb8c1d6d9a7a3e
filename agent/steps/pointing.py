"""Steps that point at one thing: click, hover, tick, expand, close, scroll and upload."""

from contextlib import suppress

from sic.agent.errors import DialogOpen, NotYet, StepError
from sic.agent.finding.looks import Look
from sic.agent.steps.stage import Stage
from sic.grounding.language import steps
from sic.grounding.language.kinds import LISTS, PRESSED, TOGGLES
from sic.grounding.language.phrases import phrase_of
from sic.grounding.matching import needs
from sic.grounding.policy import Area, Candidate, Found, decide
from sic.grounding.scene import Node

# In views. The ends are as far as there is.
SCROLLS = {"down": (0, 0.8), "up": (0, -0.8), "right": (0.8, 0), "left": (-0.8, 0), "top": (0, -1e4)}
SCROLLS |= dict.fromkeys(("bottom", "end"), (0, 1e4))
DIALOG_BUTTONS = {"ok": True, "yes": True, "cancel": False, "no": False}
_CLOSERS = tuple(map(phrase_of, ("close", "the close icon", "dismiss", "Cancel", "clear message", "hide")))


def inside(candidate: Candidate, look: Look) -> list[Node]:
    """The nodes of a row or region, in all its parts, or else those of the one element."""
    areas = candidate.areas or (Area(candidate.node.index, candidate.node.end),)
    return list(dict.fromkeys(node for area in areas for node in look.scene.nodes[area.start : area.end]))


def handle_of(candidate: Candidate, look: Look, opens: bool = False) -> Node:
    """The part of a row, card or heading that a person would click for it."""
    node = candidate.node
    if node.control is node or not (candidate.areas or node.role in ("columnheader", "cell", "heading")):
        return node
    own = inside(candidate, look)
    texts = [n for n in own if n.piece]
    if node.role == "cell" and len(controls := [n for n in own if n.control is n]) == 1:
        return controls[0]
    if candidate.title and candidate.title in own and not (opens and not candidate.title.control):
        return candidate.title
    links = [n for n in own if n.role == "link" and look.scene.words(n)]
    if opens and links and not node.control:
        return max(links, key=lambda link: (candidate.title is not None and link.holds(candidate.title), link.width))
    plain = [n for n in texts if n.control in (None, node.control)]
    return candidate.title if candidate.title in own and candidate.title else (plain or texts or [node])[0]


def click(stage: Stage, step: steps.Click) -> None:
    wanted = stage.wanted(step.target, needs.CLICK, "click {}")
    try:
        stage.act(wanted, lambda found, look: stage.click(handle_of(found, look, step.opens), step.button, step.count))
    except DialogOpen:
        answers = {DIALOG_BUTTONS.get(phrase.name.text.lower()) for phrase in step.target.readings} - {None}
        if stage.trace or not answers or not stage.page.backend.answer_dialog(bool(answers.pop()), None):
            raise


def hover(stage: Stage, step: steps.Hover) -> None:
    def move(found: Candidate, look: Look) -> None:
        stage.page.backend.move(stage.reach(handle_of(found, look), may_be_disabled=True).point)
        stage.page.release(found.node)

    stage.act(stage.wanted(step.target, needs.CLICK, "hover over {}"), move)


def tick(stage: Stage, step: steps.Tick) -> None:
    wanted = stage.wanted(step.target, needs.TICK, "uncheck {}" if step.on is False else "check {}")
    stage.act(wanted, lambda found, look: set_state(stage, toggle_of(found, look), step.on))


def toggle_of(found: Candidate, look: Look) -> Node:
    toggles = [node for node in inside(found, look) if node.role in TOGGLES]
    if found.node.role in TOGGLES or not (found.areas or toggles):
        return found.node
    if len(toggles) != 1:
        raise NotYet(f"It has {len(toggles) or 'no'} checkboxes. Name the one that is meant.")
    return toggles[0]


def is_on(states: list[str] | tuple[str, ...]) -> bool | None:
    known = (on for state, on in _ON.items() if state in states)
    return next(known, None)


_ON = {"checked": True, "unchecked": False, "selected": True, "unselected": False}


def set_state(stage: Stage, node: Node, on: bool | None) -> None:
    was = is_on(tuple(node.states))
    if on is not None and was == on:
        return stage.note()
    if node.role == "radio" and on is False:
        raise StepError("A radio button cannot be unchecked. Choose another of its group.")
    stage.click(node)

    def changed() -> None:
        if was is not None and is_on(stage.states_of(node) or []) == was:
            raise NotYet("It was clicked, but its state did not change.")

    stage.confirm(changed)


def select(stage: Stage, found: Candidate, look: Look) -> None:
    """An option, a radio button or a row."""
    node, toggles = found.node, [n for n in inside(found, look) if n.role in TOGGLES]
    if node.role in LISTS:
        raise StepError('That is a list. Name the option too, as in "choose Peru from Country".')
    if node.role in TOGGLES or (found.areas and len(toggles) == 1):
        set_state(stage, toggle_of(found, look), True)
    else:
        stage.click(handle_of(found, look))


def folder_of(node: Node, look: Look) -> Node | None:
    """Whatever says whether this is open: itself, what it holds, or the entry that it is the title of."""
    title = look.scene.words(node)
    outer = [n for n in list(node.lineage())[1:4] if look.scene.words(n).startswith(title)]
    near = [node, *filter(None, [node.control]), *look.scene.within(node)[:12], *outer]
    return next((n for n in near if {"expanded", "collapsed"} & set(n.states)), None)


def expand(stage: Stage, step: steps.Expand) -> None:
    def turn(found: Candidate, look: Look) -> None:
        node, unwanted = handle_of(found, look), "collapsed" if step.on else "expanded"
        folder = folder_of(found.node, look)
        if folder and unwanted not in folder.states:
            return stage.note()
        entry = folder or look.matcher.structure.item_of(node) or node
        names, line = look.matcher.names, [n for n in look.scene.within(entry) if n.box[1] < entry.box[1] + 40]
        arrows = [n for n in line if n.role in PRESSED | {"icon"} and names.is_wordless(n) and n is not entry]
        arrows = [n for n in arrows if any("chevron" in c.name or "arrow" in c.name for c in names.concepts(n))] or (
            arrows[:1] if entry.role == "treeitem" else []
        )
        stage.click(arrows[0] if arrows else folder if folder and folder.control is folder else node)

        def turned() -> None:
            if folder and unwanted in (stage.states_of(folder) or []):
                raise NotYet(f"It was clicked, but it is still {unwanted}.")

        stage.confirm(turned)

    stage.act(stage.wanted(step.target, needs.CLICK, "click {}"), turn)


def close(stage: Stage, step: steps.Close) -> None:
    def shut(found: Candidate, look: Look) -> None:
        node, structure = found.node, look.matcher.structure
        for area in found.areas or structure.areas_of(node.enclosing("tab") or node)[:3]:
            matcher = look.matcher.limited_to((area,))
            for lookup in (decide(matcher.rank(closer, needs.GOAL)) for closer in _CLOSERS):
                closers = [lookup.chosen] if isinstance(lookup, Found) else getattr(lookup, "equals", [])
                if closers and (found.areas or len(closers) == 1):
                    return stage.click(closers[0].node)
        if (folder := folder_of(node, look)) and "expanded" in folder.states:
            return stage.click(folder)
        if not any(popup.holds(node) or node.holds(popup) for popup in structure.popups):
            raise NotYet(f'Nothing closes "{step.target.text}".')
        stage.note()
        stage.press("Escape")

        def gone() -> None:
            if stage.looks.now().scene.by_identity(node.identity):
                raise NotYet("It has no close button, and Escape did not close it.")

        stage.confirm(gone)

    stage.act(stage.wanted(step.target, needs.THING), shut)


def scroll(stage: Stage, step: steps.Scroll) -> None:
    def move(found: Candidate, _: Look) -> None:
        stage.note()
        if not stage.page.scroll(found.node, SCROLLS[step.way]):
            raise StepError(f'Nothing scrolls at "{step.target and step.target.text}".')

    def move_scope() -> None:
        look = stage.looks.now()
        areas = look.matcher.areas
        stage.page.scroll(look.scene.nodes[areas[-1].start] if areas else None, SCROLLS[step.way])

    stage.act(stage.wanted(step.target, needs.THING), move) if step.target else stage.timer.retry(move_scope)


def reveal(stage: Stage, step: steps.Reveal) -> None:
    def centre(found: Candidate, _: Look) -> None:
        stage.note(stage.page.aim(found.node, is_centred=True) if found.node.handle else None)
        stage.page.release(found.node)

    stage.act(stage.wanted(step.target, needs.THING), centre)


def upload(stage: Stage, step: steps.Upload) -> None:
    paths = [stage.files(stage.values.fill(name)) for name in step.files]

    def give(found: Candidate | None = None, _: Look | None = None) -> None:
        stage.note() if found else stage.looks.now()
        fields = stage.page.file_inputs(found.node if found else None)
        if len(fields) != 1:
            where = f'"{step.target.text}"' if step.target else "The page"
            raise NotYet(f"{where} has {len(fields) or 'no'} fields that take a file, and must have one.")
        with suppress(DialogOpen):
            stage.page.set_files(fields[0], paths)

    stage.act(stage.wanted(step.target, needs.UPLOAD, "click {}"), give) if step.target else stage.timer.retry(give)
