import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from sic.grounding.perception.outlines import outlined

ERRORS = st.tuples(*[st.floats(-2, 2)] * 4)


def framed(box, border, fill):
    pixels = np.full((200, 700, 3), 250, np.uint8)
    x1, y1, x2, y2 = box
    pixels[y1:y2, x1:x2] = 120
    pixels[y1 + border : y2 - border, x1 + border : x2 - border] = fill
    return pixels


@given(st.integers(24, 500), st.integers(24, 120), st.integers(0, 2), st.sampled_from([30, 235]), ERRORS)
def test_a_rough_box_lands_on_the_outside_of_its_border(width, height, border, fill, errors):
    box = 40, 30, 40 + width, 30 + height
    assert outlined(framed(box, border, fill), tuple(np.add(box, errors)), is_small=False) == (box, 1)


def test_half_a_field_grows_to_its_far_end():
    box = 40, 30, 640, 62
    assert outlined(framed(box, 1, 250), (41, 31, 300, 61), is_small=False) == (box, 1)


@given(st.floats(0, 690), st.floats(0, 190), st.floats(2, 300), st.floats(2, 100), st.booleans())
def test_a_box_on_plain_paper_stays(x, y, width, height, is_small):
    box = x, y, min(x + width, 700), min(y + height, 200)
    assert outlined(np.full((200, 700, 3), 250, np.uint8), box, is_small) == (box, 0)
