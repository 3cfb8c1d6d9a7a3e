"""Whether something is on the page. Only a search of the whole page, with nothing near, says that it is not."""

from collections.abc import Iterator

from rapidfuzz import fuzz

from sic.agent.finding import pixels
from sic.agent.finding.finder import Sighting, Wanted
from sic.agent.finding.looks import Look
from sic.agent.finding.sweeping import Sweep
from sic.agent.finding.timer import Rest
from sic.agent.steps.findings import Finding
from sic.agent.steps.stage import Stage
from sic.grounding.language.kinds import PRESSED, VALUED, WRITTEN
from sic.grounding.language.lexicon import Relation
from sic.grounding.language.phrases import Phrase, Reference
from sic.grounding.language.words import occurrences
from sic.grounding.matching import needs
from sic.grounding.policy import Absent, Area, Candidate, Fit, decide

# Nouns that say no more than that some words are shown.
OF_WORDS = ("text", "message")
LONGEST_QUOTE, MISREAD = 200, 88


def visible(stage: Stage, subject: Reference, is_deep: bool, may_recall: bool) -> Finding:
    wanted = stage.wanted(subject, needs.THING, acts=False)
    stage.looks.mind([wanted.reference])
    first = _in_look(stage, wanted, stage.looks.now())
    if first.holds or (may_recall and _was_glimpsed(stage, wanted.reference)):
        return Finding(True, first.actual, first.rest if first.holds else Rest.NONE)
    if not is_deep:
        return first
    sweep = Sweep(stage.page, stage.timer, stage.page.scrollers())
    is_doubtful = False
    for look in _further_looks(stage, sweep, wanted.reference):
        if (finding := _in_look(stage, wanted, look)).holds:
            return finding
        is_doubtful |= finding.holds is None and first.holds is False
    if first.holds is False and not sweep.is_whole:
        return Finding(None, "The page is too long to search in the time that the step has.")
    return Finding(None, "Something like it is drawn on the page.") if is_doubtful else first


def _further_looks(stage: Stage, sweep: Sweep, subject: Reference) -> Iterator[Look]:
    yield from (stage.looks.now() for _ in sweep)
    is_icon = any(phrase.kind and phrase.kind.name in ("icon", "button") for phrase in subject.readings)
    yield from stage.finder.painted_looks(is_icon and not subject.is_worded)


def _wordings(subject: Reference) -> list[Phrase]:
    """The readings that only claim that some words are shown."""
    return [
        phrase
        for phrase in subject.readings
        if phrase.name and phrase.ordinal is None and (not phrase.kind or phrase.kind.name in OF_WORDS)
    ]


def _words_of(phrase: Phrase) -> list[str]:
    """In `the error message "Declined"`, the quotation is what is shown."""
    return [phrase.name.text, *[phrase.name.quotation] * bool(phrase.name.quotation and phrase.kind)]


def _was_glimpsed(stage: Stage, subject: Reference) -> bool:
    texts = [(text, not p.name.quotation) for p in _wordings(subject) if not p.qualifiers for text in _words_of(p)]
    texts = [(text, loosely) for text, loosely in texts if not occurrences(text, stage.text_before, loosely)]
    glimpsed = "\n".join(stage.page.glimpsed()) if texts and not stage.looks.within else ""
    return any(occurrences(text, glimpsed, loosely) for text, loosely in texts)


def areas_for(phrase: Phrase, look: Look) -> list[Area] | None:
    """Where the phrase says that its words are. None if a place that it names is not there."""
    matcher = look.matcher
    areas = list(matcher.areas[-1:] if _are_nested(matcher.areas) else matcher.areas) or [
        Area(0, len(look.scene.nodes))
    ]
    for qualifier in (q for q in phrase.qualifiers if not q.is_optional):
        anchors = matcher.anchors(qualifier.anchor, is_strict=True)
        if qualifier.relation not in (Relation.IN, Relation.BELOW, Relation.OF) or not anchors:
            return None
        own: list[Area] = []
        for anchor in (a for a in anchors if a.cost < anchors[0].cost + 0.35):
            widening = anchor.areas or matcher.structure.areas_of(anchor.node)
            own += widening[-1:] if _are_nested(widening) else widening
        areas = [Area(max(a.start, b.start), min(a.end, b.end)) for a in areas for b in dict.fromkeys(own)]
        areas = [area for area in areas if area.start < area.end]
    return areas


def _are_nested(areas: tuple[Area, ...]) -> bool:
    return bool(areas) and all(areas[-1].start <= area.start and area.end <= areas[-1].end for area in areas)


def count_in(text: str, areas: list[Area], look: Look, ignore_case: bool) -> int:
    return sum(
        max((occurrences(text, t, ignore_case) for t in look.scene.texts(a.start, a.end)), default=0) for a in areas
    )


def _in_look(stage: Stage, wanted: Wanted, look: Look) -> Finding:
    subject, doubt = wanted.reference, ""
    for phrase in _wordings(subject):
        areas = areas_for(phrase, look)
        for text in _words_of(phrase) if areas and not (phrase.places or phrase.colour) else []:
            # The words of a label may stand anywhere, so a description is borne out only by its own element.
            is_copied = bool(phrase.name.marked) or not phrase.is_definite or bool(phrase.kind)
            if count_in(text, areas or [], look, not phrase.name.quotation) and is_copied:
                return Finding(True, f'"{text}" is visible.')
            if count_in(text, areas or [], look, ignore_case=True):
                doubt = f'"{text}" is there only in another case.' if phrase.name.quotation else "Its words are there."
    is_quotation = all(p.name.quotation == p.name.text and not p.kind for p in subject.readings)
    if is_quotation and all(areas_for(phrase, look) is not None for phrase in subject.readings):
        return _of_quotation(
            stage, subject.readings[0].name.text, look, doubt, areas_for(subject.readings[0], look) or []
        )
    return _of_element(stage.finder.glance(wanted, look), doubt)


def _of_quotation(stage: Stage, text: str, look: Look, doubt: str, areas: list[Area]) -> Finding:
    scene = look.scene
    nodes = [node for area in areas for node in scene.nodes[area.start : area.end]]
    if any(node.role in VALUED and not node.value and text in node.names for node in nodes):
        return Finding(True, f'"{text}" is a field\'s placeholder.')
    if not text.strip() or not look.outline.is_whole:
        doubt = "Part of the page could not be searched." if text.strip() else "There is no text to look for."
    # Reading pixels can slip a letter.
    if any("painted" in node.states and _likeness(text, node.piece) > MISREAD for node in nodes):
        doubt = "Something like it is drawn on the page."
    lines = stage.values.scrub("\n".join(scene.text(a.start, a.end) for a in areas)).splitlines()
    nearest = max(lines[:2000], key=lambda line: _likeness(text, line), default="")
    actual = f'"{text}" is not visible.' + f' The nearest text is "{nearest[:LONGEST_QUOTE]}".' * bool(nearest)
    return Finding(None if doubt else False, f"{actual} {doubt}".strip(), Rest.QUIET)


def _likeness(wanted: str, line: str) -> float:
    return (fuzz.partial_ratio if len(line) > len(wanted) else fuzz.ratio)(wanted.lower(), line.lower())


def _of_element(sighting: Sighting, doubt: str) -> Finding:
    subject, look, lookup = sighting.wanted.reference, sighting.look, sighting.lookup
    candidates = [sighting.chosen, *lookup.others] if sighting.chosen else list(lookup.others)
    if any(p.kind and p.kind.name == "dialog" and p.name for p in subject.readings):
        # The button that opens a dialog has its name too.
        candidates = [c for c in candidates if c.areas or not (c.node.control and c.fit < Fit.EXACT)]
        lookup = decide(candidates, look.outline.is_whole)
    if any(not c.objection and _is_it(c, subject, look) for c in candidates):
        return Finding(True, "It is visible.", Rest.SETTLED if subject.is_ranked else Rest.NONE)
    if not isinstance(lookup, Absent):
        return Finding(None, "Something like it is there, but nothing that surely is it.", sighting=sighting)
    # Words with no role may be a control all the same, and a place that is not there holds nothing to judge by.
    if any(c.fit == Fit.EXACT and c.node.role == "text" and c.objection.startswith("is not a ") for c in candidates):
        doubt = "Its words are there, though."
    if not any(_is_searchable(phrase, look) for phrase in subject.readings):
        doubt = "It cannot be told from these words whether it is there. Quote the words that it shows."
    named = [q for p in subject.readings if p.kind for q in p.qualifiers if q.anchor.is_marked and _is_place(q.anchor)]
    places = [q.anchor for q in subject.scopes if not q.is_optional and not look.matcher.anchors(q.anchor, True)]
    places += [q.anchor for q in named[:1] if not any(c.areas for c in look.matcher.anchors(q.anchor, True))]
    doubt = f'Nothing on the page fits "{places[0].text}".' if places else doubt
    return Finding(None if doubt else False, f"It is not visible. {doubt}".strip(), Rest.QUIET, sighting)


def _is_place(anchor: Reference) -> bool:
    return any(phrase.kind and phrase.kind.extent != "point" for phrase in anchor.readings)


def _is_it(candidate: Candidate, subject: Reference, look: Look) -> bool:
    node = candidate.node
    if candidate.fit == Fit.EXACT:
        return True
    if candidate.fit == Fit.PARTIAL:
        return bool(candidate.areas) or node.role in WRITTEN | {"box"} or node.role not in PRESSED or node.height > 60
    if candidate.fit < Fit.LOOSE or candidate.cost > 1.65:
        return False
    is_pictured = pixels.category_of(node, look.matcher) == "icon" or look.matcher.names.has_picture(node)
    is_message = any(phrase.kind and phrase.kind.name == "message" for phrase in subject.readings)
    return is_pictured or (bool(candidate.areas) and not is_message) or (not subject.has_marks and node.role in VALUED)


def _is_searchable(phrase: Phrase, look: Look) -> bool:
    """Whether a thing that is so described would have been recognised."""
    is_known = bool(phrase.name.marked or phrase.kind or phrase.is_pronoun) or not phrase.is_definite
    return is_known and (not phrase.qualifiers or bool(phrase.name.marked or phrase.kind))
