"""Puts statements and questions about records to the live page."""

from dataclasses import replace

from sic.agent.errors import NotYet
from sic.agent.finding.finder import Wanted
from sic.agent.finding.timer import Rest
from sic.agent.steps.findings import Finding
from sic.agent.steps.stage import Stage
from sic.grounding.language.claims import Statement
from sic.grounding.language.statements import statement_of
from sic.grounding.language.tokens import Span
from sic.grounding.matching.facts import Facts
from sic.grounding.matching.records import Record

LONGEST_QUOTE = 300


def _facts(stage: Stage, statement: Statement) -> Facts | None:
    terms = tuple(replace(term, text=stage.values.fill(term.text)) for term in statement.terms)
    stage.looks.mind(texts=[term.text for term in terms])
    if statement.quantifier or (statement.rank or 0) > 2 or (statement.rank or 0) < -3:
        stage.looks.ask(words=None)
    matcher = stage.looks.now().matcher
    is_about_order = statement.quantifier or statement.rank is not None
    virtual = [scroller for scroller in stage.page.scrollers() if scroller.is_virtual] if is_about_order else []
    if any(statement.quantifier or (statement.rank or 0) < 0 or scroller.position[1] for scroller in virtual):
        return None
    return Facts(matcher, replace(statement, terms=terms))


def judge(stage: Stage, statement: Statement, has_other_reading: bool) -> Finding:
    facts = _facts(stage, statement)
    holds, record = facts.verdict() if facts else (None, None)
    # Outside a table it is less sure which value a label has.
    if holds is None or (not holds and has_other_reading and record and record.holder.role in ("page", "heading")):
        return Finding(None, "No row or list of details on the page bears all of its words out.")
    actual = stage.values.scrub(_listed(record))[:LONGEST_QUOTE] if record else "Each row is so."
    is_positive = holds and not statement.quantifier and statement.rank is None
    return Finding(holds != statement.is_denied, actual, Rest.NONE if is_positive else Rest.QUIET)


def _listed(record: Record) -> str:
    fields = (f'{one.label.rstrip(":")} "{one.text}"'.strip() for one in record.fields if one.text)
    return f"The page has {', '.join(dict.fromkeys(fields))}."


def field_for(stage: Stage, wanted: Wanted) -> str | None:
    """The value that a loosely worded question asks for, unless its words plainly name an element."""
    sighting = stage.finder.glance(wanted)
    chosen = sighting.chosen
    is_labelled = bool(chosen and chosen.title and sighting.is_exact and chosen.cost < 0.9)
    if (chosen and (sighting.is_plain or is_labelled) and not chosen.areas) or wanted.reference.scopes:
        return None
    statement = statement_of(Span.of(wanted.reference.text), is_question=True)
    facts = statement and not statement.quantifier and not statement.is_denied and _facts(stage, statement)
    if not (facts and (answer := facts.answer()) and answer.text):
        return None
    if not stage.finder.is_ready(replace(sighting, look=stage.looks.now())):
        raise NotYet("The page is still loading or changing.")
    stage.adopt(answer.node, wanted.reference.text)
    stage.note(with_picture=False)
    return answer.text
