"""Spatial relations, places and ordinals, as factors from 0 to 1 on each element's score."""

import numpy as np

from sic.grounding.boxes import Floats, pairwise_inside, stack
from sic.grounding.language.lexicon import Relation
from sic.grounding.perception.layout import FAR, Geometry
from sic.grounding.screen import Screen


class Space:
    def __init__(self, screen: Screen) -> None:
        boxes = stack([element.box for element in screen.elements])
        self._g = g = Geometry(boxes, screen.line_height)
        self._has_header = np.array([element.header is not None for element in screen.elements])
        dialogs = [e.id for e in screen.elements if e.category == "dialog" and e.score > 0.7]
        in_dialog = (pairwise_inside(boxes, boxes[dialogs]) > 0.9).any(1)
        self.prominence = np.where(in_dialog | (not dialogs), 1, 0.93)
        x, y = g.x * screen.line_height / screen.size[0], g.y * screen.line_height / screen.size[1]
        self._places = {
            "top": 1 - y * 0.6, "bottom": 0.4 + y * 0.6, "left": 1 - x * 0.5, "right": 0.5 + x * 0.5,
            "middle": 1 - np.hypot(x - 0.5, y - 0.5) * 0.4, "dialog": np.where(in_dialog, 1, 0.8),
            "corner": 1 - (np.minimum(x, 1 - x) + np.minimum(y, 1 - y)) * 0.4,
        }  # fmt: skip
        # From each element (rows) to each anchor (columns), in line heights.
        left, right, above, below = (g.distances(side) for side in ("left", "right", "above", "below"))
        row = np.minimum(left, right) * 0.05
        under = np.where(
            g.gap_above > -0.3, 1 + g.gap_above + np.maximum(g.gap_left, g.gap_right * 4).clip(0) * 0.25, FAR
        )
        reach = np.minimum(row, under + 2)
        self._reach = {
            Relation.LEFT: right * 0.5,
            Relation.RIGHT: np.minimum(left * 0.5, under + 4),
            Relation.ABOVE: below,
            Relation.BELOW: np.minimum(above, under),
            Relation.BESIDE: np.minimum(row * 6, np.minimum(above, below) + 12),
            **dict.fromkeys((Relation.IN, Relation.OF, Relation.HOLDING), reach),
        }
        self.closeness = np.where(reach < 9, 1 - reach / 45, 0).astype(np.float32)

    def anchor_fit(self, relation: Relation, likeness: Floats, fit: Floats) -> Floats:
        """Favours, of the elements that fit so far, the one nearest to a likely anchor."""
        anchors = np.flatnonzero(likeness > max(likeness.max() - 0.06, 0.55))
        if not len(anchors):
            return np.zeros_like(fit)
        reach = self._reach[relation][:, anchors].min(1)
        nearest = reach[fit >= fit.max() - 0.12].min()
        lead = 1 - 0.22 * np.tanh((reach - nearest).clip(0) / 0.8)
        return np.asarray(likeness.max() ** 0.7 * lead * np.where(reach < 30, 1 - reach / 150, 0.3), np.float32)

    def place_fit(self, places: frozenset[str]) -> Floats:
        return np.asarray(np.mean([self._places[place] for place in places], 0), np.float32)

    def rank_fit(self, rank: int, fit: Floats, by_row: bool) -> Floats:
        peers = np.flatnonzero(fit >= fit.max() - 0.13)
        if by_row and self._has_header[peers].sum() == len(peers) - 1:
            peers = peers[self._has_header[peers]]  # a table's heading is not its first row
        g = self._g
        earlier = np.where(g.same_row, g.x[None] < g.x[:, None], g.y[None] < g.y[:, None])
        ordered = peers[np.argsort(earlier[np.ix_(peers, peers)].sum(1), kind="stable")]
        chosen = np.zeros_like(fit)
        if -len(ordered) <= rank < len(ordered):
            chosen[ordered[rank]] = 1
        return chosen
