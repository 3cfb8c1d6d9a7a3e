import pytest
from PIL import Image, ImageDraw
from support import encoded

from sic.agent.sight import View


@pytest.mark.parametrize(
    ("box", "shade", "is_alike"),
    [
        ((50, 10, 50, 28), 0, True),
        ((0, 0, 199, 99), 254, True),
        ((50, 10, 56, 20), 0, False),
        ((0, 0, 199, 99), 245, False),
    ],
    ids=["a caret", "painted again", "a digit", "fading"],
)
def test_what_counts_as_the_same_screen(box, shade, is_alike):
    picture = Image.new("L", (200, 100), 255)
    view = View(encoded(picture), "", "agent", 1, [], "")
    ImageDraw.Draw(picture).rectangle(box, shade)
    assert view.looks_like(encoded(picture)) == is_alike
