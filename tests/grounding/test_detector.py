import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from sic.grounding.boxes import stack
from sic.grounding.perception import detector
from sic.grounding.training import crops


@given(st.integers(10, 900), st.integers(12, 60), st.integers(0, 8), st.integers(0, 8), st.integers(2, 20))
def test_perfect_cells_join_back_into_their_boxes(width, height, x, y, gap):
    boxes = stack([(x, y, x + width, y + height), (x, y + height + gap, x + width, y + 2 * height + gap)])
    targets = crops.cell_targets(boxes, np.array([(1, 0, -1)] * 2), 960, 160)[1]
    maps = np.zeros((detector.LAYER_CHANNELS[1], *targets.shape[1:]), np.float32)
    maps[detector.PRESENCE] = (targets[crops.PRESENT] - 0.5) * 20
    maps[detector.EDGES] = np.log(targets[crops.DISTANCES] + detector.EDGE_SHIFT)
    assert np.allclose(detector.join_cells(maps, 0.5).boxes, boxes, atol=0.05)
