"""Reads many values at once: a list of texts, or a table."""

from statistics import median

from sic.agent.errors import NotYet
from sic.agent.finding.finder import Unfound
from sic.agent.finding.looks import Look
from sic.agent.finding.pixels import canvases
from sic.agent.finding.timer import Rest
from sic.agent.steps import counting, reading, sorting
from sic.agent.steps.pointing import inside
from sic.agent.steps.stage import Stage
from sic.agent.steps.tables import read_table
from sic.grounding.language.phrases import Reference, phrase_of
from sic.grounding.language.words import singular
from sic.grounding.matching import needs
from sic.grounding.matching.structure import CHROME
from sic.grounding.pixel_tables import with_tables
from sic.grounding.policy import Area, Candidate, Found, decide
from sic.grounding.scene import Node


def table(stage: Stage, subject: Reference) -> list[dict[str, str]]:
    wanted = stage.wanted(subject, needs.THING, acts=False)

    def attempt() -> list[dict[str, str]]:
        look = stage.looks.now()
        if not any(map(look.matcher.in_scope, look.matcher.structure.tables)) and len(canvases(look)) == 1:
            return _painted_table(stage)
        found, look = stage.find(wanted, Rest.SETTLED)
        tables = [node for node in look.matcher.structure.tables if node in inside(found, look)]
        if len(tables) != 1:
            raise NotYet(f'"{subject.text}" holds {len(tables) or "no"} tables, and must hold one.')
        stage.note(with_picture=False)
        read = read_table(stage, tables[0])
        # No column is left out for want of a heading of its own, unless it is empty too.
        names = [
            h or (f"Column {at + 1}" if any(row[at] for row in read.rows) else "") for at, h in enumerate(read.headings)
        ]
        names = [f"{h} ({names[: at + 1].count(h)})" if h and h in names[:at] else h for at, h in enumerate(names)]
        return [{name: text for name, text in zip(names, row, strict=True) if name} for row in read.rows]

    return stage.timer.retry(attempt)


def _painted_table(stage: Stage) -> list[dict[str, str]]:
    (canvas,) = canvases(stage.settled())
    top, bottom = stage.page.aim(canvas, is_centred=True).box[1::2]
    stage.looks.forget()
    if top < 0 or bottom > stage.looks.now().scene.view[3]:
        raise NotYet("The canvas is taller than the window, so its table cannot be read whole.")
    words = [n for look in stage.finder.painted_looks() for n in look.scene.nodes if "painted" in n.states]
    tables = [n for n in with_tables(words, median([n.height for n in words] or [1])) if n.role == "table"]
    if len(tables) != 1 or any(word.box[1] > tables[0].box[3] for word in words):
        raise NotYet("What the canvas shows is not surely one table.")

    def text(cell: Node) -> str:
        return " ".join(word.piece for word in sorted(cell.children, key=lambda word: word.box[0]))

    headings, *rows = ([text(cell) for cell in row.children] for row in tables[0].children)
    return [dict(zip(headings, row, strict=True)) for row in rows]


def expect_table(stage: Stage, subject: Reference, rows: list[dict[str, str]]) -> None:
    expected = [{heading: stage.values.fill(text) for heading, text in row.items()} for row in rows]

    def attempt() -> None:
        actual = table(stage, subject)
        if len(actual) != len(expected):
            raise NotYet(f"The table has {len(actual)} rows, and not {len(expected)}.")
        for number, (own, wanted) in enumerate(zip(actual, expected, strict=True), 1):
            for heading, text in wanted.items():
                if heading not in own:
                    raise NotYet(f'The table has no column "{heading}". It has: {", ".join(own)}.')
                if own[heading] != text:
                    raise NotYet(f'Row {number} has "{own[heading]}" under "{heading}", and not "{text}".')

    stage.timer.retry(attempt)


def read_all(stage: Stage, subject: Reference) -> list[str]:
    column = stage.wanted(subject, needs.COLUMN, acts=False)

    def attempt() -> list[str]:
        stage.looks.mind([column.reference])
        stage.settled(Rest.SETTLED)
        if (header := stage.finder.glance(column)).chosen:
            return sorting.column_texts(stage, header.chosen.node, header.look)
        if getattr(header.lookup, "equals", None):
            raise Unfound(header)
        stage.looks.ask(words=None)
        look = stage.looks.now()
        counting.require_whole(stage, look)
        return [reading.texts_of(stage, found, look)[-1] for found in _each(column.reference, look)]

    return stage.timer.retry(attempt)


def _each(subject: Reference, look: Look) -> list[Candidate]:
    """The value of that name in each card, as in "the product prices", or else the things themselves."""
    last_words = (
        p.name.text.rpartition(" ")[2] for p in subject.readings if p.name and not p.kind and not p.name.marked
    )
    for word in dict.fromkeys(last_words):
        name = phrase_of("the title" if singular(word) in ("name", "title") else singular(word))
        for items in look.matcher.regions.collections:
            inside = (look.matcher.limited_to((Area(item.index, item.end),)) for item in items)
            found = [
                one.chosen
                for one in (decide(m.rank(name, needs.VALUE, True)) for m in inside)
                if isinstance(one, Found)
            ]
            is_placed = all(map(look.matcher.in_scope, items)) and not any(p.qualifiers for p in subject.readings)
            if len(found) == len(items) and is_placed and not items[0].enclosing(*CHROME) and not found[0].areas:
                return found
    return counting.members(subject, look)
