"""Named values for steps, and the one scrubber through which all text leaves."""

import json
import os
import re
from collections.abc import Iterable, Mapping
from functools import lru_cache
from urllib.parse import quote, quote_plus

from rapidfuzz import fuzz

from sic.agent.errors import StepError
from sic.grounding.language.tokens import NAMED_VALUE, PLACEHOLDER

MASK = "•••"
# A shorter secret may be part of an ordinary word, which masking it there would give away.
UNMISTAKABLE_LENGTH = 10
# A shorter typed value is hidden only where it is quoted whole.
TELLING_LENGTH = 3
LEGIBLE_LENGTH = 6


class Values:
    def __init__(self, secrets: Mapping[str, str], reveals_typed: bool = False) -> None:
        self._named = {name: str(value) for name, value in secrets.items()}
        self.secrets = frozenset(value for value in self._named.values() if value.strip())
        self.reveals_typed = reveals_typed
        self._typed = frozenset[str]()

    def remember(self, name: str, value: str) -> None:
        self._named[name] = value

    def knows(self, name: str) -> bool:
        return name in self._named

    def hide(self, value: str) -> None:
        self.secrets |= {value} if value.strip() else set()

    def note_typed(self, value: str) -> None:
        self._typed |= {value} if value.strip() else set()

    def was_typed(self, value: str | None) -> bool:
        return value in self._typed

    def fill(self, text: str) -> str:
        """Puts in each {name}. Doubled braces stand for themselves."""

        def value_of(match: re.Match[str]) -> str:
            if match[1] is None:
                return match[0][1:-1]
            if match[1] not in self._named:
                known = ", ".join(self._named) or "none"
                raise StepError(f"There is no secret or value named {match[0]}. Known names: {known}.")
            return self._named[match[1]]

        return NAMED_VALUE.sub(value_of, text)

    def scrub(self, text: str) -> str:
        """For errors and reports. Text must come here whole, before it is cut short."""
        return self.masked(text) if self.reveals_typed else self.scrub_all(text)

    def masked(self, text: str) -> str:
        return _pattern(self.secrets).sub(MASK, text)

    def scrub_all(self, text: str) -> str:
        """For records and model services, which no setting shows a typed value to."""
        text = self.masked(text)
        telling = (value if len(value) >= TELLING_LENGTH else f'"{value}"' for value in self._typed)
        return _pattern(frozenset(telling), ignore_case=False).sub(PLACEHOLDER, text)

    def resembles_secret(self, read: str) -> bool:
        """For text from pixels, which may have a slip in it, or be only one line of a secret."""
        text = "".join(read.lower().split())
        secrets = ("".join(secret.lower().split()) for secret in self.secrets)
        is_like = (min(len(text), len(one)) >= LEGIBLE_LENGTH and fuzz.partial_ratio(one, text) > 75 for one in secrets)
        return any(self.secrets_in(read)) or any(is_like)

    def secrets_in(self, text: str) -> Iterable[tuple[int, int]]:
        return (match.span() for match in _pattern(self.secrets).finditer(text))


@lru_cache(50)
def _pattern(values: frozenset[str], ignore_case: bool = True) -> re.Pattern[str]:
    forms = {
        form
        for value in values
        for form in (value, quote(value), quote(value, safe=""), quote_plus(value), json.dumps(value)[1:-1])
    }
    options = map(_anywhere_it_wraps, sorted(forms, key=len, reverse=True))
    return re.compile("|".join(options) or "(?!)", re.IGNORECASE if ignore_case else 0)


def _anywhere_it_wraps(form: str) -> str:
    letters = "".join(form.split())
    if len(letters) >= UNMISTAKABLE_LENGTH:
        return r"\s*".join(map(re.escape, letters))
    before = r"(?:(?<![^\W_])|(?<=%[0-9A-F]{2}))" * letters[0].isalnum()
    return before + r"\s+".join(map(re.escape, form.split())) + r"(?![^\W_])" * letters[-1].isalnum()


def from_environment() -> dict[str, str]:
    """SIC_SECRET_PASSWORD is {password}."""
    prefix = "SIC_SECRET_"
    return {name.removeprefix(prefix).lower(): value for name, value in os.environ.items() if name.startswith(prefix)}
