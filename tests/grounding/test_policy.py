"""The one decision, as a table."""

import pytest

from sic.grounding.policy import Absent, Candidate, Fit, Found, decide
from sic.grounding.scene import Node

CONTRARY, UNRELATED, LOOSE, PARTIAL, EXACT = Fit


def one(fit, cost=0, sure=None, effect="", objection=""):
    node = Node("button", (0, 0, 10, 10), effect=effect)
    node.control = node
    return Candidate(node, fit, cost, objection, sure)


def outcome(candidates, is_whole=True):
    """The place of the one that is found, or else why none is."""
    for index, candidate in enumerate(candidates):
        candidate.node.index = index
    lookup = decide(candidates, is_whole)
    if isinstance(lookup, Found):
        return lookup.chosen.node.index
    return "absent" if isinstance(lookup, Absent) else lookup.reason


CASES = {
    "nothing": ([], "absent"),
    "its very name": ([one(EXACT)], 0),
    "the name before a longer one": ([one(PARTIAL, 1), one(EXACT)], 1),
    "twins": ([one(EXACT), one(EXACT)], "ambiguous"),
    "twins but for a trifle": ([one(EXACT), one(EXACT, 0.05)], "ambiguous"),
    "twins that do the same": ([one(EXACT, effect="/a"), one(EXACT, effect="/a")], 0),
    "twins that do not": ([one(EXACT, effect="/a"), one(EXACT, effect="/b")], "ambiguous"),
    "a twin that cannot be meant": ([one(EXACT, objection="is in another row"), one(EXACT, 1)], 1),
    "only what cannot be meant": ([one(EXACT, objection="is in another row")], "absent"),
    "a contradiction": ([one(CONTRARY)], "absent"),
    "other words, and no model": ([one(UNRELATED)], "absent"),
    "a contradiction that a model is sure of": ([one(CONTRARY, sure=1)], "absent"),
    "a sure paraphrase": ([one(UNRELATED, sure=0.95), one(UNRELATED, sure=0.02)], 0),
    "an unsure paraphrase": ([one(UNRELATED, sure=0.9)], "doubtful"),
    "a far-fetched paraphrase": ([one(UNRELATED, sure=0.1)], "absent"),
    "a paraphrase beside the very name": ([one(UNRELATED, sure=0.95), one(EXACT, sure=0.01)], "doubtful"),
    "the name, with no confidence": ([one(EXACT, sure=0)], "doubtful"),
    "part of the name, fairly sure": ([one(PARTIAL, sure=0.8)], 0),
    "part of the name, unsure": ([one(PARTIAL, sure=0.6)], "doubtful"),
    "a model's two rivals": ([one(EXACT, sure=0.6), one(EXACT, sure=0.35)], "ambiguous"),
    "a model's clear favourite": ([one(EXACT, sure=0.1), one(EXACT, sure=0.85)], 1),
    "unlikely twins that do the same": ([one(LOOSE, 1, 0.1, "/a"), one(LOOSE, 1, 0.06, "/a")], "doubtful"),
}


@pytest.mark.parametrize("case", CASES)
def test_what_is_decided(case):
    candidates, expected = CASES[case]
    assert outcome(candidates) == expected


@pytest.mark.parametrize("case", CASES)
def test_a_partial_search_finds_nothing_absent(case):
    candidates, expected = CASES[case]
    assert outcome(candidates, is_whole=False) == ("partial" if expected == "absent" else expected)


@pytest.mark.parametrize("case", CASES)
def test_the_order_of_the_candidates_does_not_matter(case):
    candidates, _ = CASES[case]
    outcome(candidates)
    assert decide(candidates[::-1]) == decide(candidates)
