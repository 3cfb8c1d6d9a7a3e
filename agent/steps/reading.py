"""Reads values from the page."""

from sic.agent.errors import NotYet
from sic.agent.finding.finder import PLAIN_COST, Unfound, Wanted
from sic.agent.finding.looks import Look
from sic.agent.finding.timer import Rest
from sic.agent.steps import statements
from sic.agent.steps.pointing import inside, is_on
from sic.agent.steps.stage import Stage
from sic.grounding.language import lexicon, steps
from sic.grounding.language.kinds import TOGGLES, VALUED
from sic.grounding.language.patterns import after
from sic.grounding.language.phrases import Reference, reference
from sic.grounding.language.sentences import span_of
from sic.grounding.matching import needs
from sic.grounding.matching.records import chosen_in
from sic.grounding.policy import Candidate, Fit
from sic.grounding.screen import Target

_ASKING = "(read|get|what is|what's|note|copy|remember) [off]"


def subject_of(phrase: str) -> Reference:
    span = span_of(phrase)
    rest = after(_ASKING, span)
    return reference(rest if rest.words[0] in lexicon.ARTICLES else span)


def texts_of(stage: Stage, found: Candidate, look: Look) -> list[str]:
    """What it holds: as written, and as drawn if that differs."""
    node, scene = found.node, look.scene
    if found.text is not None and found.text != scene.words(node):
        return [found.text]
    if node.role in VALUED and node.value is not None and (node.value or node.role != "listbox"):
        if {"secret", "private"} & set(node.states):
            stage.values.hide(node.value)
        return [node.value]
    if node.role in TOGGLES:
        return [str(bool(is_on(tuple(node.states)))).lower()]
    own = inside(found, look)
    is_group = not found.areas or node.role in ("group", "listbox")
    if is_group and (chosen := chosen_in(own, look.matcher.names)) is not None:
        return [chosen]
    fields = [n for n in own if n.role in VALUED - {"select"} and n.value and not {"secret", "private"} & set(n.states)]
    if len(fields) == 1 and not any(n.piece for n in own):
        return [fields[0].value or ""]
    if found.title and found.areas and node is found.title:
        own = own[:0] + [n for n in own if not node.holds(n)]  # a section's text is what stands under its title
    pieces = [(n.gap, n.piece, n.drawn or n.piece) for n in sorted(own, key=lambda n: n.index) if n.piece]
    forms = (" ".join("".join(piece[0] + piece[form] for piece in pieces).split()) for form in (1, 2))
    return list(dict.fromkeys(forms)) if pieces else [scene.words(node) or next(iter(node.names), "")]


def is_partial(found: Candidate, look: Look) -> bool:
    return found.text is None and any("pruned" in node.states for node in inside(found, look))


def read(stage: Stage, subject: Reference) -> str:
    wanted = stage.wanted(subject, needs.VALUE, acts=False)

    def attempt() -> str:
        if (field := statements.field_for(stage, wanted)) is not None:
            return field
        found, look = _one_value(stage, wanted)
        if is_partial(found, look):
            stage.looks.ask(words=None)
            found, look = stage.find(wanted, Rest.SETTLED)
        text = texts_of(stage, found, look)[-1]
        if not text and not stage.timer.is_at_rest(look.outline.pulses) and stage.timer.left > 0.2:
            raise NotYet("It is still empty.")
        is_guess = found.fit < Fit.EXACT and (not text or found.node.role == "heading")
        # Words that only half name an element would read back its own name.
        is_guess |= found.is_short_of_words and not found.title and found.node.role not in VALUED | TOGGLES
        if is_guess or (not text and found.node.role not in VALUED | {"cell"} and found.cost > PLAIN_COST):
            raise NotYet(f'Nothing on the page surely fits "{subject.text}".')
        stage.note(with_picture=False)
        return text

    return stage.timer.retry(attempt)


def _one_value(stage: Stage, wanted: Wanted) -> tuple[Candidate, Look]:
    """Several elements are as good as one, if they hold the same."""
    try:
        return stage.find(wanted, Rest.SETTLED)
    except Unfound as problem:
        look, equals = problem.sighting.look, getattr(problem.sighting.lookup, "equals", [])
        texts = {texts_of(stage, one, look)[0] for one in equals}
        if len(texts) != 1 or not all(texts) or not stage.finder.is_ready(problem.sighting):
            raise
        stage.adopt(equals[0].node, wanted.reference.text)
        return equals[0], look


def remember(stage: Stage, step: steps.Remember) -> None:
    stage.values.remember(step.name, read(stage, step.target))


def locate(stage: Stage, subject: Reference) -> Target:
    def bring(found: Candidate, _: Look) -> Target:
        stage.note(stage.page.aim(found.node) if found.node.handle else None)
        stage.page.release(found.node)
        assert stage.trace
        return stage.trace.target

    return stage.act(stage.wanted(subject, needs.THING), bring)
