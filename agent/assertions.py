"""Decides a claim about the page. One that cannot be decided fails, and so does its negation."""

import re
import time
from dataclasses import dataclass
from typing import TYPE_CHECKING

from rapidfuzz import fuzz

from sic.agent.actions import is_toggle
from sic.agent.browser import frames_from
from sic.agent.claims import Claim
from sic.agent.errors import DialogOpen, NotYet
from sic.agent.sight import look, shifted
from sic.agent.wording import Fit
from sic.grounding.boxes import centre, holds
from sic.grounding.language.instruction import QUOTED, unquote

if TYPE_CHECKING:
    from sic.agent.loop import Loop

# What is absent must stay absent this long, on a page where nothing else changes.
QUIET_SECONDS = 0.35
_CONTROL = re.compile(r"the (.+) (?:button|link|field|checkbox|tab|dropdown|icon|radio button)", re.IGNORECASE)


def occurrences(wanted: str, text: str, ignore_case: bool = False) -> int:
    """Counts whole words and whole numbers: 18.4 is in neither 118.4, 18.49 nor -18.4."""
    words = wanted.split()
    if not words:
        raise NotYet("There is no text to look for.")
    spaced = r"[^\W\u3040-\u30ff\u3400-\u9fff]"  # Chinese and Japanese have no spaces to go by
    before = (
        rf"(?<!{spaced})" * bool(re.match(spaced, words[0]))
        + r"(?<!\d[.,])(?<![^\w][-−])(?<!^[-−])" * words[0][0].isdigit()
    )
    after = rf"(?!{spaced})" * bool(re.match(spaced, words[-1][-1])) + r"(?![.,]\d)" * words[-1][-1].isdigit()
    pattern = before + r"\s+".join(map(re.escape, words)) + after
    return len(re.findall(pattern, text, re.IGNORECASE if ignore_case else 0))


def _count(wanted: str, texts: list[str], ignore_case: bool = False) -> int:
    """`texts` are the same text as written and as drawn."""
    return max((occurrences(wanted, text, ignore_case) for text in texts), default=0)


@dataclass(frozen=True)
class Finding:
    holds: bool | None
    actual: str
    needs_rest: bool = False
    """True where a page that is still loading would say the same."""


@dataclass(frozen=True)
class TableRow:
    texts: list[str]
    is_data: bool
    table: tuple[int, int]


class Checker:
    """Judges one claim, each time that it is called."""

    def __init__(self, loop: "Loop", claim: Claim) -> None:
        self._loop, self._claim = loop, claim
        self._subject = loop.values.fill(unquote(claim.subject))
        self._expected = loop.values.fill(claim.expected)
        self._last_text, self._quiet_since = "", 0.0

    def __call__(self) -> None:
        finding: Finding = getattr(self, f"_{self._claim.kind}")()
        if finding.holds is None or finding.holds == self._claim.negated:
            self._last_text = ""
            raise NotYet(finding.actual)
        if finding.needs_rest:
            self._require_rest()

    def _require_rest(self) -> None:
        pages = [frame.probe("readPage()") for frame in self._loop.finder.frames()]
        text = "." + re.sub(r"\d", "", "".join(page["texts"][0] for page in pages))  # a clock never rests
        if text != self._last_text or self._loop.browser.is_loading() or not all(page["settled"] for page in pages):
            self._last_text, self._quiet_since = text, time.monotonic()
        if time.monotonic() - self._quiet_since < QUIET_SECONDS:
            raise NotYet("The page is still loading or changing, so this cannot be decided.")

    def _visible(self) -> Finding:
        control = None if QUOTED.fullmatch(self._claim.subject) else _CONTROL.fullmatch(self._claim.subject)
        if not control:
            return self._text_visible(re.sub(r"^the (?:text|message|heading) ", "", self._subject))
        if self._loop.is_there(self._claim.subject, "find {}", scroll=True):
            return Finding(True, "It is visible.")
        by_text = self._text_visible(control[1], brief=False)
        is_absent = by_text.holds is False and "icon" not in self._claim.subject
        return Finding(
            False if is_absent else None,
            "No such control was found." + " Its words are there, though." * (not is_absent),
            True,
        )

    def _text_visible(self, wanted: str, brief: bool = True) -> Finding:
        wanted = unquote(wanted)
        try:
            pages, is_complete = self._pages()
        except DialogOpen as dialog:
            return Finding(True if occurrences(wanted, dialog.text) else None, str(dialog))
        if any(_count(wanted, page["texts"]) for page in pages):
            return Finding(True, f'"{wanted}" is visible.')
        if brief and not self._claim.negated:
            for page in pages:
                if _count(wanted, page["glimpsed"]) and not _count(wanted, page["before"]):
                    return Finding(True, "")
        lines = [line.strip() for page in pages for line in page["texts"][1].splitlines() if line.strip()]
        drawn = self._drawn_text(is_complete) if not is_complete or any(page["canvases"] for page in pages) else []
        if any(occurrences(wanted, line) for line in drawn):
            return Finding(True, f'"{wanted}" is drawn on the page.')
        nearest = max([*lines, *drawn], key=lambda line: _likeness(wanted, line), default="")
        actual = f'"{wanted}" is not visible.' + f' The nearest text is "{nearest[:200]}".' * bool(nearest)
        # Reading pixels can slip a letter, and a difference of case is likelier a slip than meant.
        is_close = _count(wanted, lines, ignore_case=True) or any(_likeness(wanted, line) > 88 for line in drawn)
        return Finding(None if is_close else False, actual, needs_rest=True)

    def _pages(self) -> tuple[list[dict[str, list[str]]], bool]:
        """Each frame's text, and whether closed shadow roots could be read."""
        finder = self._loop.finder
        opened = [frame.open_closed_roots() for frame in finder.frames()]
        return [frame.probe("readPage()") for frame in finder.frames()], None not in opened

    def _drawn_text(self, only_canvases: bool) -> list[str]:
        loop, texts = self._loop, []
        if not only_canvases:
            texts += [element.text for element in loop.grounding.read(look(loop.browser, loop.values).raw)]
        for frame in loop.finder.frames():
            for index in range(frame.probe("shownCanvases().length")):
                frame.probe("bringIntoView(shownCanvases()[args[0]])", index)
                view = look(loop.browser, loop.values)
                origin = next(o for f, o in frames_from(loop.browser.main_frame(), everywhere=True) if f == frame)
                box = view.to_image(shifted(frame.probe("boxOf(shownCanvases()[args[0]])", index), origin))
                texts += [e.text for e in loop.grounding.read(view.raw) if holds(box, centre(e.box))]
        return list(filter(None, texts))

    def _count(self) -> Finding:
        pages, _ = self._pages()
        count = sum(_count(self._subject, page["texts"]) for page in pages)
        return Finding(count == int(self._expected), f'"{self._subject}" appears {count} times.', needs_rest=True)

    def _all_rows(self) -> list[TableRow]:
        self._pages()
        return [
            TableRow(row["texts"], row["is_data"], (number, row["table"]))
            for number, frame in enumerate(self._loop.finder.frames())
            for row in frame.probe("readRows()")
        ]

    def _rows(self) -> Finding:
        rows = self._all_rows()
        tables = {row.table for row in rows if (_count(self._subject, row.texts) if self._subject else row.is_data)}
        if len(tables) > 1 or (self._subject and not tables):
            return Finding(None, f'{len(tables)} tables fit. Name one by a word in it: the table with "Price".')
        count = sum(row.is_data and row.table in tables for row in rows)
        return Finding(count == int(self._expected), f"The table has {count} rows.", needs_rest=True)

    def _row(self) -> Finding:
        rows = [row for row in self._all_rows() if _count(self._subject, row.texts)]
        rows = [row for row in rows if row.is_data] or rows
        if len(rows) != 1:
            return Finding(None, f'{len(rows)} rows hold "{self._subject}", and exactly one must.')
        found = bool(_count(self._expected, rows[0].texts))
        return Finding(found, f'The row holds "{" ".join(rows[0].texts[0].split())}".', needs_rest=not found)

    def _checked(self) -> Finding:
        spot = self._loop.finder.find(self._loop.wanted(self._claim.subject, "check {}", is_toggle, Fit.PARTIAL))
        return Finding(spot["checked"], f"It is {'' if spot['checked'] else 'not '}checked.")

    def _enabled(self) -> Finding:
        spot = self._loop.finder.find(
            self._loop.wanted(self._claim.subject, "click {}", lambda s: s["is_control"], Fit.PARTIAL)
        )
        return Finding(not spot["is_disabled"], f"It is {'disabled' if spot['is_disabled'] else 'enabled'}.")

    def _field_value(self) -> str:
        wanted = self._loop.wanted(
            self._claim.subject, "focus {}", lambda s: s["is_editable"] or s["category"] == "list", Fit.PARTIAL
        )
        spot = self._loop.finder.find(wanted)
        value = str(spot.frame.probe("targetValue()"))
        if spot["is_secret"]:
            self._loop.values.hide(value)
        return value

    def _value(self) -> Finding:
        value = self._field_value()
        return Finding(value == self._expected, f'Its value is "{value}".')

    def _holds(self) -> Finding:
        value = self._field_value()
        return Finding(bool(occurrences(self._expected, value)), f'Its value is "{value}".')

    def _title(self) -> Finding:
        return self._compare("title", self._loop.browser.main_frame().probe("document.title"))

    def _url(self) -> Finding:
        whole, local = self._loop.browser.main_frame().probe(
            "[location.href, location.href.slice(location.origin.length)]"
        )
        return self._compare("URL", local if self._expected.startswith("/") else whole)

    def _compare(self, name: str, actual: str) -> Finding:
        expected = self._expected
        found = {
            "": actual == expected,
            "contain": bool(expected.strip() and occurrences(expected, actual)),
            "start": actual.startswith(expected),
            "end": actual.endswith(expected),
        }[self._claim.how]
        return Finding(found, f'The {name} is "{actual}".', needs_rest=not found)


def _likeness(wanted: str, line: str) -> float:
    return (fuzz.partial_ratio if len(line) > len(wanted) else fuzz.ratio)(wanted.lower(), line.lower())
