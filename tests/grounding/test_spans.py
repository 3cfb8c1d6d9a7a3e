import pytest

from sic.grounding.methods.direct.spans import named_part
from sic.grounding.screen import Element

LINE = Element(
    0, "text", "Read the Returns policy.", (0, 5, 200, 20), word_spans=((0, 40), (45, 70), (75, 140), (145, 200))
)


@pytest.mark.parametrize(
    ("prompt", "box"),
    [
        ("open returns policy", (75, 5, 200, 20)),
        ("read about the policy", (0, 5, 70, 20)),
        ("read the returns policy", None),
        ("click Save", None),
    ],
)
def test_the_longest_run_of_named_words(prompt, box):
    assert named_part(LINE, prompt.split()) == box
