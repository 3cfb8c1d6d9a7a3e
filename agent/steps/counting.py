"""How many there are of something: of a text, of a table's rows, or of like things."""

from dataclasses import replace

from sic.agent.errors import NotYet
from sic.agent.finding.looks import Look
from sic.agent.steps import presence
from sic.agent.steps.stage import Stage
from sic.agent.steps.tables import read_table
from sic.grounding.language.kinds import KINDS
from sic.grounding.language.lexicon import Relation
from sic.grounding.language.phrases import Name, Phrase, Reference
from sic.grounding.matching import needs
from sic.grounding.matching.structure import CHROME
from sic.grounding.policy import Candidate, Fit, Found, decide
from sic.grounding.scene import Node


def count(stage: Stage, subject: Reference) -> int:
    """Raises NotYet where it cannot be told."""
    stage.looks.mind([subject])
    stage.looks.ask(wants_every=True)
    look = stage.looks.now()
    texts = [
        p for p in subject.readings if p.name and not p.kind and (p.name.quotation == p.name.text or p.name.marked)
    ]
    is_text = len(texts) == len(subject.readings) or not any(p.is_plural for p in subject.readings)
    for phrase in texts if is_text else []:
        if (areas := presence.areas_for(phrase, look)) is not None:
            require_whole(stage, look)
            return presence.count_in(phrase.name.text, areas, look, not phrase.name.quotation)
    for phrase in subject.readings:
        if phrase.kind and phrase.kind.extent == "item" and not phrase.name and (table := _table_for(phrase, look)):
            return len(read_table(stage, table, with_text=False).rows)
    stage.looks.ask(words=None)
    look = stage.looks.now()
    require_whole(stage, look)
    return len(members(subject, look))


def require_whole(stage: Stage, look: Look) -> None:
    if not look.outline.is_whole and look.outline.is_thorough:
        raise NotYet("Part of the page could not be searched, so they cannot be counted.")
    if any(scroller.is_virtual for scroller in stage.page.scrollers()):
        raise NotYet("The page draws only part of a long list, so they cannot be counted.")


def _table_for(phrase: Phrase, look: Look) -> Node | None:
    """The one table whose rows are all that the phrase asks for."""
    matcher, tables = look.matcher, look.matcher.structure.tables
    for qualifier in phrase.qualifiers:
        lookup = decide(matcher.anchors(qualifier.anchor, is_strict=True))
        if qualifier.relation not in (Relation.IN, Relation.OF, Relation.BELOW) or (
            not lookup.others and not isinstance(lookup, Found)
        ):
            return None
        anchors = [lookup.chosen] if isinstance(lookup, Found) else getattr(lookup, "equals", [])
        areas = [area for a in anchors for area in a.areas or matcher.structure.areas_of(a.node)]
        tables = [table for table in tables if any(area.holds(table) for area in areas)]
    tables = [table for table in tables if matcher.in_scope(table)]
    tables = [table for table in tables if matcher.structure.headers_of(table)] or tables
    if len(tables) > 1 and phrase.kind and phrase.kind.name == "row":
        raise NotYet(f'{len(tables)} tables fit. Name one by a word in it: the table with "Price".')
    return tables[0] if len(tables) == 1 and (phrase.qualifiers or phrase.kind is KINDS["row"]) else None


def members(subject: Reference, look: Look) -> list[Candidate]:
    """All that a plural phrase means, in page order. None of them only if their place is there."""
    matcher = look.matcher
    nouns = [replace(p, name=Name(), kind=KINDS["item"]) for p in subject.readings if _is_own_noun(p)]
    for phrase in subject.readings:
        if (
            phrase.kind
            and not phrase.name
            and phrase.kind.name == "column"
            and (table := _table_for(replace(phrase, kind=KINDS["row"]), look))
        ):
            return [Candidate(h, Fit.EXACT) for h in matcher.structure.headers_of(table) if look.scene.words(h)]
    plural = [p for p in subject.readings if p.kind and p.is_plural and p.kind.extent != "region"]
    kinded = Reference(subject.text, tuple(plural or (p for p in subject.readings if p.kind)))
    found = [c for c in matcher.rank(kinded, needs.THING, is_strict=True) if not c.objection and c.fit >= Fit.PARTIAL]
    if not found and nouns:
        own = next(p for p in subject.readings if _is_own_noun(p) and p.qualifiers == nouns[-1].qualifiers)
        called = {c.node: c.cost for c in matcher.regions.called(own, needs.THING)}
        placed = [c for c in matcher.rank(Reference(subject.text, tuple(nouns)), needs.THING, True) if not c.objection]
        found = [
            c.dearer(called.get(c.node, 2))
            for c in placed
            if c.node in called or (nouns[-1].qualifiers and c.fit == Fit.EXACT)
        ]
        found = sorted(
            (c for c in found if not c.node.enclosing(*CHROME) or nouns[-1].qualifiers), key=lambda c: c.cost
        )
    if not found:
        placed_at = [p for p in subject.readings if presence.areas_for(p, look) is not None]
        is_plain = any(p.kind and (p.name or p.qualifiers or p.kind.extent != "item") for p in placed_at)
        if not (is_plain or any(p.qualifiers for p in placed_at)):
            raise NotYet(f'Nothing on the page fits "{subject.text}", so they cannot be counted.')
        return []
    peers = [
        c
        for c in found
        if c.cost < found[0].cost + (0.29 if found[0].fit == Fit.EXACT else 0.6) or (c.fit == Fit.PARTIAL and c.areas)
    ]
    is_listed = (
        peers[0].areas
        and not peers[0].title
        and any(p.kind and p.kind.extent == "item" for p in (*kinded.readings, *nouns))
    )
    groups = matcher.regions.grouped(peers) if is_listed else [peers]
    if len(groups) != 1:
        raise NotYet(f'{len(groups)} lists fit "{subject.text}". Say which one is meant.')
    return sorted(groups[0], key=lambda c: c.node.index)


def _is_own_noun(phrase: Phrase) -> bool:
    """One of the application's, such as "tickets"."""
    return bool(phrase.name) and not phrase.kind and not phrase.name.marked and len(phrase.name.telling) <= 2
