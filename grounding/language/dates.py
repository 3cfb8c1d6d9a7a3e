"""Dates as people write them."""

from contextlib import suppress
from datetime import date, datetime

# Each of these can be read in only one way.
PLAIN_FORMS = ("%Y-%m-%d", "%d %B %Y", "%d %b %Y", "%B %d, %Y", "%b %d, %Y", "%B %d %Y", "%b. %d, %Y", "%d.%m.%Y")
FORMS = (*PLAIN_FORMS, "%m/%d/%Y", "%d/%m/%Y")


def date_of(text: str) -> date | None:
    """None unless it is one date, whether the day or the month comes first."""
    dates = set()
    for form in FORMS:
        with suppress(ValueError):
            dates.add(datetime.strptime(text.strip(), form).date())
    return dates.pop() if len(dates) == 1 else None
