"""What the contract's tests ask again and again."""

import pytest

from sic.agent import StepError

# For what should fail, in milliseconds.
BRIEF = 100
SPACE = "<div style=height:1300px></div>"


def denied(agent, claim, timeout=BRIEF, **options):
    """The message of a claim that is understood, and fails."""
    with pytest.raises(AssertionError) as failure:
        agent.expect(claim, timeout=timeout, **options)
    assert "not understood" not in str(failure.value)
    return str(failure.value)


def refused(agent, sentence, timeout=BRIEF, **options):
    """The message of a step that is understood, and fails."""
    with pytest.raises(StepError) as failure:
        agent.do(sentence, timeout=timeout, **options)
    assert "not understood" not in str(failure.value)
    return str(failure.value)


def judged(agent, true, false):
    agent.expect(true, timeout=3000)
    denied(agent, false)


def both_ways(text):
    """`a [is|is not] b` is the true claim "a is b", and the false one "a is not b"."""
    start, _, rest = text.partition("[")
    true, _, rest = rest.partition("|")
    false, _, end = rest.partition("]")
    return start + true + end, start + false + end


def lines(text):
    return [line.strip() for line in text.strip().splitlines() if line.strip()]
