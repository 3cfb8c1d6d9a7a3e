"""Whether an element is checked, enabled, selected, expanded and so on."""

from sic.agent.finding.finder import Sighting, Unfound
from sic.agent.finding.looks import Look
from sic.agent.finding.timer import Rest
from sic.agent.steps import pointing, reading
from sic.agent.steps.findings import Finding
from sic.agent.steps.stage import Stage
from sic.grounding.language.kinds import LISTS, TOGGLES, VALUED
from sic.grounding.matching import needs
from sic.grounding.policy import Candidate
from sic.grounding.scene import Node

NEEDS = {
    "checked": needs.TICK, "enabled": needs.FOCUS, "focused": needs.FOCUS, "selected": needs.SELECT,
    "required": needs.SET, "invalid": needs.SET, "editable": needs.SET, "empty": needs.VALUE, "expanded": needs.THING,
}  # fmt: skip
SELECTED_HINTS = frozenset("active selected current checked chosen".split())
INVALID_HINTS = frozenset("invalid error danger".split())


def state_of(stage: Stage, sighting: Sighting, state: str) -> Finding:
    found = [sighting.chosen] if sighting.chosen else list(getattr(sighting.lookup, "equals", []))
    answers = {_has(stage, candidate, sighting.look, state) for candidate in found}
    is_plural = any(phrase.is_plural for phrase in sighting.wanted.reference.readings)
    if found[1:] and (len(answers) > 1 or not is_plural):
        raise Unfound(sighting)
    holds = answers.pop()
    if holds is None:
        return Finding(None, f"The page does not say whether it is {state}.")
    is_absence = holds and state == "empty"
    return Finding(holds, f"It is {'' if holds else 'not '}{state}.", Rest.SETTLED if is_absence else Rest.LOADED)


def _has(stage: Stage, found: Candidate, look: Look, state: str) -> bool | None:
    node = found.node
    states = (node.control or node).states
    match state:
        case "checked":
            toggles = [n for n in pointing.inside(found, look) if n.role in TOGGLES] if found.areas else [node]
            return pointing.is_on(tuple(toggles[0].states)) if len(toggles) == 1 else None
        case "selected":
            return _is_selected(found, look)
        case "expanded":
            if found.areas and node in look.matcher.structure.popups:
                return True
            folder = pointing.folder_of(found.title or node, look)
            return "expanded" in folder.states if folder else None
        case "empty":
            if found.areas and (table := look.matcher.structure.table_of(node)) is node:
                return not stage.page.grid(table, with_text=False).rows
            return not reading.texts_of(stage, found, look)[0].strip()
        case "enabled":
            # A setting's list may say so in as many words.
            return "disabled" not in states and not (node.role in LISTS and (node.value or "").lower() == "disabled")
        case "editable":
            return not {"disabled", "readonly"} & set(states)
        case "required":
            return "required" in states or any(
                called.text.rstrip(" :").endswith("*") for called in look.matcher.names.of(node)
            )
        case "invalid":
            return "invalid" in states or any(INVALID_HINTS & outer.hint_keys for outer in list(node.lineage())[:3])
    return state in states


def _is_selected(found: Candidate, look: Look) -> bool | None:
    node = found.node
    if node.role in LISTS:
        return found.text is None or found.text in (node.value or "").split(", ") or found.text == node.value
    if node.role in VALUED:
        return None
    near = _with_wrappers(node, look)
    toggles = [n for n in pointing.inside(found, look) if n.role in TOGGLES] if found.areas else []
    known = (on for n in (*near, *toggles[:1]) if (on := pointing.is_on(tuple(n.states))) is not None)
    if (on := next(known, None)) is not None:
        return on
    if any(SELECTED_HINTS & n.hint_keys for n in near):
        return True
    # It is not the chosen one only if another of its kind plainly is.
    others = [inner for n in near[-1].parent.children for inner in look.scene.within(n)[:3]] if near[-1].parent else []
    return False if any(SELECTED_HINTS & n.hint_keys or "selected" in n.states for n in others) else None


def _with_wrappers(node: Node, look: Look) -> list[Node]:
    words = look.scene.words(node)
    return [
        outer for outer in list(node.lineage())[:4] if outer in (node, node.control) or look.scene.words(outer) == words
    ]
