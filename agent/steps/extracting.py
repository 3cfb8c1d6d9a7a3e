"""Reads many values at once: a list of texts, a table, or a model's fields."""

from sic.agent.errors import NotYet
from sic.agent.finding.timer import Rest
from sic.agent.steps import counting, reading, sorting
from sic.agent.steps.pointing import inside
from sic.agent.steps.stage import Stage
from sic.agent.steps.tables import read_table
from sic.grounding.language.phrases import Reference
from sic.grounding.matching import needs


def table(stage: Stage, subject: Reference) -> list[dict[str, str]]:
    wanted = stage.wanted(subject, needs.THING, acts=False)

    def attempt() -> list[dict[str, str]]:
        found, look = stage.find(wanted, Rest.SETTLED)
        tables = [node for node in look.matcher.structure.tables if node in inside(found, look)]
        if len(tables) != 1:
            raise NotYet(f'"{subject.text}" holds {len(tables) or "no"} tables, and must hold one.')
        stage.note(with_picture=False)
        read = read_table(stage, tables[0])
        return [{h: text for h, text in zip(read.headings, row, strict=True) if h} for row in read.rows]

    return stage.timer.retry(attempt)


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
        stage.settled(Rest.SETTLED)
        if (header := stage.finder.glance(column)).chosen:
            return sorting.column_texts(stage, header.chosen.node, header.look)
        stage.looks.ask(words=None)
        look = stage.looks.now()
        return [reading.texts_of(stage, found, look)[0] for found in counting.members(column.reference, look)]

    return stage.timer.retry(attempt)
