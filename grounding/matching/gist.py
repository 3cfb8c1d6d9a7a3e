"""Whether a message says what a tester reports it to say, in other words."""

from functools import cache

from sic.grounding.language import lexicon
from sic.grounding.language.words import keys_of, root

IDLE = lexicon.SMALL_WORDS | frozenset(
    keys_of(
        "was were are be been has have had will now first please must should need needs we you there about do does can"
    )
)
DENIALS = frozenset("not no never cannot t unable failed fail failure without nothing".split())


@cache
def alike(key: str) -> frozenset[str]:
    """The roots of the word and of its synonyms."""
    groups = ({root(k) for entry in group if " " not in entry for k in keys_of(entry)} for group in lexicon.SYNONYMS)
    return frozenset({root(key)}).union(*(group for group in groups if root(key) in group))


def tells(gist: str, line: str) -> bool | None:
    """Whether it has each telling word of the gist, and denies just where the gist does. None if it has some."""
    said, own = set(keys_of(gist)) - IDLE, set(keys_of(line))
    roots, words = {root(key) for key in own}, said - DENIALS
    # A message often leaves out what it is about.
    about = keys_of(gist)[1:2] if keys_of(gist)[:1] == ("the",) and len(words) > 2 else ()
    words -= {key for key in about if not alike(key) & roots and key in gist}
    shared = [bool(alike(key) & roots) for key in words - lexicon.THINGS or words]
    # What is missing is often said to be required and not given.
    is_lack = "required" in own and not said & DENIALS
    if shared and all(shared) and (is_lack or bool(said & DENIALS) == bool(own & DENIALS)):
        return True
    return None if any(shared) or not shared else False
