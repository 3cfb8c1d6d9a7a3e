"""Shows the outcome of `sic eval`."""

from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import median
from typing import Any

from rich import box
from rich.table import Table
from rich.text import Text

from sic.agent.reports import pages
from sic.agent.reports.misses import Miss
from sic.grounding.datasets import metrics
from sic.grounding.datasets.metrics import Outcome

Results = dict[str, list[Outcome]]


def _milliseconds(new_screen: bool) -> metrics.Figure:
    def figure(outcomes: list[Outcome]) -> float | None:
        times = [outcome.seconds * 1000 for outcome in outcomes if outcome.new_screen == new_screen]
        return median(times) if times else None

    return figure


OVERALL: dict[str, tuple[metrics.Figure, str]] = {
    "CPV": (metrics.cpv, ".1%"),
    "mIoU": (metrics.miou, ".2f"),
    "CPV, checkbox + radio": (
        lambda all_: metrics.cpv([o for o in all_ if o.row.category in ("checkbox", "radio")]),
        ".1%",
    ),
    "refused": (metrics.refused, ".1%"),
    "wrong": (metrics.wrong, ".1%"),
    "answers at 0.9 or more": (metrics.sure_share, ".1%"),
    "of which right": (metrics.sure_precision, ".1%"),
    "median ms, new screen": (_milliseconds(True), ".0f"),
    "median ms, same screen": (_milliseconds(False), ".0f"),
}


def _grouped(outcomes: list[Outcome], name_of: Callable[[Outcome], str | None]) -> dict[str, list[Outcome]]:
    groups: dict[str, list[Outcome]] = {}
    for outcome in outcomes:
        if name := name_of(outcome):
            groups.setdefault(name, []).append(outcome)
    return dict(sorted(groups.items()))


def figures(outcomes: list[Outcome]) -> dict[str, Any]:
    """Those of the best guess, and under "acting" the same for the answers that are acted on."""
    return _figures(outcomes) | {"acting": _figures([outcome.acting for outcome in outcomes])}


def _figures(outcomes: list[Outcome]) -> dict[str, Any]:
    boxed = [outcome for outcome in outcomes if outcome.row.bbox]
    categories = _grouped(boxed, lambda o: o.row.category) | {"global": boxed}
    return {
        "overall": {name: figure(outcomes) for name, (figure, _) in OVERALL.items()},
        "categories": {
            n: {"rows": len(g), "mIoU": metrics.miou(g), "CPV": metrics.cpv(g)} for n, g in categories.items()
        },
        "kinds": {
            n: {"rows": len(g), "right": metrics.right(g)} for n, g in _grouped(outcomes, lambda o: o.row.kind).items()
        },
    }


def tables(results: Results) -> Iterator[Table]:
    by_method = {method: figures(outcomes) for method, outcomes in results.items()}
    first = next(iter(by_method.values()))
    for part, title, columns in (
        ("categories", "category", {"mIoU": ".2f", "CPV": ".1%"}),
        ("kinds", "kind", {"right": ".1%"}),
    ):
        table = Table(
            title,
            "rows",
            *(f"{column} {method}" for column in columns for method in results),
            box=box.SIMPLE,
            title=f"The best guess, by {title}",
        )
        for name, group in first[part].items():
            cells = (
                _shown(f[part][name][column], form) for column, form in columns.items() for f in by_method.values()
            )
            table.add_row(Text(name), str(group["rows"]), *cells)
        if table.rows:
            yield table
    headings = (f"{method}\n{way}" for method in results for way in ("best guess", "acting"))
    table = Table("figure", *headings, box=box.SIMPLE)
    ways = [way["overall"] for f in by_method.values() for way in (f, f["acting"])]
    for name, (_, form) in OVERALL.items():
        table.add_row(name, *(_shown(way[name], form) for way in ways))
    yield table


def _shown(value: float | None, form: str) -> str:
    return "-" if value is None else format(value, form)


def write_misses(results: Results, path: Path) -> None:
    missed = {method: [o for o in outcomes if not (o.right and o.acting.right)] for method, outcomes in results.items()}
    methods = [
        # Wrong actions first. Pictures are drawn as the page is written, so that they are never all in memory.
        (method, results[method], misses, map(Miss, sorted(misses, key=lambda o: (not o.acting.wrong, o.right))))
        for method, misses in missed.items()
    ]
    count = sum(map(len, missed.values()))
    pages.write_page(path, "misses.html", title=f"{count} {'miss' if count == 1 else 'misses'}", methods=methods)
