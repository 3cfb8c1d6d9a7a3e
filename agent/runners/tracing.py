"""Makes each sentence a named group in Playwright's trace."""

import inspect
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import wraps
from typing import Any

from playwright.sync_api import Error as BrowserError

from sic.agent.steps.wording import Wording
from sic.grounding.errors import SicError
from sic.grounding.language.steps import first_reading

CALLS = {"do", "expect", "expect_table", "read", "read_all", "table", "extract", "locate"}


def name_groups(agent: Any, wording: Wording, location: Callable[[], dict[str, Any]] | None = None) -> None:
    """Wraps the calls of this Agent or AsyncAgent. A group leads to the line that made the call, or to `location`."""
    for verb in CALLS.intersection(dir(agent)):
        setattr(agent, verb, _grouped(agent, verb, wording, location or _caller))


def _caller() -> dict[str, Any]:
    frame = sys._getframe(1)
    while frame.f_back and frame.f_globals is globals():
        frame = frame.f_back
    return {"file": frame.f_code.co_filename, "line": frame.f_lineno}


def _grouped(agent: Any, verb: str, wording: Wording, location: Callable[[], dict[str, Any]]) -> Callable[..., Any]:
    call, tracing = getattr(agent, verb), agent.page.context.tracing

    def begin(arguments: tuple[Any, ...], options: dict[str, Any]) -> Any:
        words = next(iter(inspect.signature(call).bind(*arguments, **options).arguments.values()))
        return tracing.group(agent.scrub(_title(verb, words, wording)), location=location())

    @wraps(call)
    def blocking(*arguments: Any, **options: Any) -> Any:
        __tracebackhide__ = True
        begin(arguments, options)
        try:
            return call(*arguments, **options)
        finally:
            with suppress(BrowserError):  # the step's own error says that the browser has gone
                tracing.group_end()

    @wraps(call)
    async def awaited(*arguments: Any, **options: Any) -> Any:
        __tracebackhide__ = True
        await begin(arguments, options)
        try:
            return await call(*arguments, **options)
        finally:
            with suppress(BrowserError):
                await tracing.group_end()

    return awaited if inspect.iscoroutinefunction(tracing.group) else blocking


def _title(verb: str, words: Any, wording: Wording) -> str:
    if verb != "do":
        return f"{verb.replace('_', ' ')} {words if isinstance(words, str) else words.__name__}"
    try:
        return ", ".join(dict.fromkeys(step.said for step in first_reading(tuple(wording.parse(words)))))
    except SicError:
        return "a sentence in none of the known forms"
