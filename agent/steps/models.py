"""Fills a pydantic model, or a list of them, from the page."""

import re
from datetime import date
from decimal import Decimal
from types import NoneType
from typing import Any, get_args, get_origin

from pydantic import BaseModel, ValidationError
from pydantic.fields import FieldInfo

from sic.agent.errors import NotYet, StepError
from sic.agent.finding.timer import Rest
from sic.agent.steps import reading
from sic.agent.steps.stage import Stage
from sic.agent.steps.tables import read_table
from sic.grounding.language import lexicon
from sic.grounding.language.dates import date_of
from sic.grounding.language.phrases import phrase_of
from sic.grounding.language.words import NUMBER, SCALED, keys_of
from sic.grounding.matching import needs
from sic.grounding.policy import Area, Found, decide
from sic.grounding.scene import Node


def extract(stage: Stage, shape: Any) -> Any:
    model = get_args(shape)[0] if get_origin(shape) is list and get_args(shape) else shape
    if not (isinstance(model, type) and issubclass(model, BaseModel)):
        raise StepError("`extract` takes a pydantic model, or list[Model].")
    phrases = {name: field.description or name.replace("_", " ") for name, field in model.model_fields.items()}
    if model is shape:
        return _validated(stage, model, {name: _value(stage, model, name, phrase) for name, phrase in phrases.items()})
    rows = stage.timer.retry(lambda: _rows(stage, phrases))
    return [_validated(stage, model, row) for row in rows]


def _value(stage: Stage, model: type[BaseModel], name: str, phrase: str) -> str:
    try:
        return reading.read(stage, reading.subject_of(phrase))
    except NotYet as problem:
        sighting = getattr(problem, "sighting", None)
        if model.model_fields[name].is_required() or not sighting or sighting.best:
            raise
        return ""


def _rows(stage: Stage, phrases: dict[str, str]) -> list[dict[str, str]]:
    """From the one table that has every field as a column, or else from the one list whose entries have them all."""
    stage.looks.mind(texts=phrases.values())
    look = stage.settled(Rest.SETTLED)
    structure, found = look.matcher.structure, []
    for table in filter(look.matcher.in_scope, structure.tables):
        headings = [look.scene.words(header) for header in structure.headers_of(table)]
        if all(_place(phrase, headings) is not None for phrase in phrases.values()):
            found.append(table)
    if len(found) > 1:
        raise NotYet(f"{len(found)} tables have these columns. Say which with `within`.")
    if not found:
        return _entries(stage, phrases)
    read = read_table(stage, found[0])
    places = {name: _place(phrase, read.headings) for name, phrase in phrases.items()}
    return [{name: row[at] for name, at in places.items() if at is not None} for row in read.rows]


def _place(phrase: str, headings: list[str]) -> int | None:
    def telling(text: str) -> set[str]:
        return set(keys_of(text)) - lexicon.ARTICLES

    same = [at for at, heading in enumerate(headings) if telling(heading) == telling(phrase)]
    longer = [at for at, heading in enumerate(headings) if telling(heading) > telling(phrase)]
    return (same or longer)[0] if len(same or longer) == 1 else None


def _entries(stage: Stage, phrases: dict[str, str]) -> list[dict[str, str]]:
    if any(scroller.is_virtual for scroller in stage.page.scrollers()):
        raise NotYet("The page draws only part of a long list, which is no table, so it cannot be read whole.")
    stage.looks.ask(words=None)
    look = stage.looks.now()

    def entry(item: Node) -> dict[str, str] | None:
        inside = look.matcher.limited_to((Area(item.index, item.end),))
        lookups = {name: decide(inside.rank(phrase_of(phrase), needs.VALUE, True)) for name, phrase in phrases.items()}
        chosen = {name: lookup.chosen for name, lookup in lookups.items() if isinstance(lookup, Found)}
        texts = {name: reading.texts_of(stage, one, look)[-1] for name, one in chosen.items()}
        return texts if len(texts) == len(phrases) else None

    lists = [items for items in look.matcher.regions.collections if look.matcher.in_scope(items[0]) and entry(items[0])]
    entries = [entry(item) for item in lists[0]] if len(lists) == 1 else [None]
    if None in entries:
        raise NotYet(f"No one table or list has all of these for each entry: {', '.join(phrases.values())}.")
    return list(filter(None, entries))


def _validated(stage: Stage, model: type[BaseModel], texts: dict[str, str]) -> BaseModel:
    fields = model.model_fields
    given = {name: _plain(text, fields[name]) for name, text in texts.items() if text or fields[name].is_required()}
    try:
        return model.model_validate(given, by_name=True)
    except ValidationError as error:
        problem = error.errors()[0]
        name = str(problem["loc"][0]) if problem["loc"] else model.__name__
        shown = stage.values.scrub(texts.get(name, ""))
        raise StepError(f'The page has "{shown}" for {name}. {problem["msg"]}.') from None


def _plain(text: str, field: FieldInfo) -> object:
    """Without the currency, unit or wording that pydantic would refuse. What is ambiguous is left for it to refuse."""
    types = {field.annotation, *get_args(field.annotation)}
    if not text and NoneType in types:
        return None
    if types & {int, float, Decimal} and len(numbers := NUMBER.findall(text)) == 1:
        is_plain = not SCALED.search(text) and not re.search(r"\d", NUMBER.sub("", text))
        return re.sub("[,$€£]", "", numbers[0]).replace("−", "-") if is_plain else text
    return (date_of(text) or text) if date in types else text
