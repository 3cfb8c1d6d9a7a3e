"""A link may be a few words of a longer line, with nothing drawn to show where it ends."""

from itertools import groupby

from sic.grounding.boxes import Box
from sic.grounding.language.words import as_read, words_of
from sic.grounding.screen import Element


def named_part(element: Element, prompt: list[str]) -> Box | None:
    """Around the longest run of the element's words that the prompt has too, unless that is all or none."""
    if not element.word_spans:
        return None
    said, words = set(map(as_read, prompt)), element.text.split()
    parts = [set(map(as_read, words_of(word))) for word in words]
    runs = [list(run) for is_said, run in groupby(range(len(words)), lambda i: bool(parts[i] & said)) if is_said]
    best = max(runs, key=lambda run: sum(len(words[i]) for i in run), default=[])
    if not 0 < len(best) < len(words):
        return None
    _, top, _, bottom = element.content or element.box
    return element.word_spans[best[0]][0], top, element.word_spans[best[-1]][1], bottom
