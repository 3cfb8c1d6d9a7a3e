"""Takes secrets out of what pytest has written, which it may have cut short already."""

import re
from collections.abc import Callable, Mapping
from typing import Any

import pytest

from sic.agent.secrets import MASK, Values, from_environment

Scrub = Callable[[str], str]
# So much of a secret is no coincidence, and less will do beside the dots where pytest has cut something out.
TELLING_PART, TELLING_END = 12, 3


def scrubber(secrets: Mapping[str, str]) -> Scrub:
    """For these and the environment's, which an overridden `sic_secrets` may leave out."""
    values = Values(from_environment())
    for secret in secrets.values():
        values.hide(str(secret))
    parts = {s[at : at + TELLING_PART] for s in values.secrets for at in range(len(s) - TELLING_PART + 1)}
    starts = [s[:n] for s in values.secrets for n in range(TELLING_END, TELLING_PART)]
    ends = [s[-n:] for s in values.secrets for n in range(TELLING_END, TELLING_PART)]
    cut = re.compile(rf"(?<!\w)(?:{_any_of(starts)})(?=\.\.\.)|(?<=\.\.\.)(?:{_any_of(ends)})(?!\w)")

    def scrub(text: str) -> str:
        text = values.scrub(text)
        found = (at for at in range(len(text) if parts else 0) if text[at : at + TELLING_PART] in parts)
        hidden = {at + offset for at in found for offset in range(TELLING_PART)}
        if hidden:
            text = "".join(MASK * (at - 1 not in hidden) if at in hidden else c for at, c in enumerate(text))
        return cut.sub(MASK, text)

    return scrub


def _any_of(texts: list[str]) -> str:
    return "|".join(map(re.escape, sorted(texts, key=len, reverse=True))) or "(?!)"


def name_of(item: pytest.Item, scrub: Scrub) -> str:
    start, bracket, parameters = item.nodeid.partition("[")
    for value in item.callspec.params.values() if hasattr(item, "callspec") else ():
        if isinstance(value, str) and scrub(value) != value:
            parameters = parameters.replace(value.encode("unicode_escape").decode(), scrub(value))
    return start + bracket + scrub(parameters)


def scrubbed(part: Any, scrub: Scrub) -> Any:
    """pytest's account of a failure is a tree of small objects, whose shape its other plugins rely on."""
    if isinstance(part, str):
        return scrub(part)
    if type(part) in (list, tuple):
        return type(part)(scrubbed(inner, scrub) for inner in part)
    if type(part).__module__.startswith("_pytest.") and hasattr(part, "toterminal"):
        for name, inner in vars(part).items():
            if name not in ("path", "style"):
                setattr(part, name, scrubbed(inner, scrub))
    return part
