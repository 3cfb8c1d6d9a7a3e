"""Trains the icon classifier on icons drawn at the sizes that pages use."""

import io
import random
from collections import defaultdict
from functools import cache

import cv2
import numpy as np
import resvg_py
import torch
from PIL import Image, ImageOps
from torch import Tensor, nn

from sic.grounding.boxes import Floats
from sic.grounding.language.icons import written_concepts
from sic.grounding.perception.ink import GLYPH_SIDE, Pixels, glyph_ink, resize
from sic.grounding.training.icon_sets import HELD_OUT_SETS, Drawing, drawings
from sic.grounding.training.loop import DEVICE, Losses, Run, convolution, fit

BATCH = 128
MASTER_SIDE = 48


class IconNet(nn.Module):
    def __init__(self, concepts: int) -> None:
        super().__init__()
        self.body = nn.Sequential(
            convolution(1, 40, 4, 2),
            convolution(40, 48),
            convolution(48, 96, stride=2),
            convolution(96, 96),
            convolution(96, 128, stride=2),
            convolution(128, 256, GLYPH_SIDE // 8, padding=0),
            nn.Flatten(),
            nn.Dropout(0.15),
        )
        self.output = nn.Linear(256, concepts)

    def forward(self, glyphs: Tensor) -> Tensor:
        logits: Tensor = self.output(self.body(glyphs))
        return logits if self.training else logits.softmax(-1)


@cache
def _master(drawing: Drawing) -> Pixels:
    """The icon as light ink on black."""
    png = resvg_py.svg_to_bytes(
        svg_string=drawing.svg, width=MASTER_SIDE, height=MASTER_SIDE, background="white",
        skip_system_fonts=True,
    )  # fmt: skip
    return np.asarray(ImageOps.invert(Image.open(io.BytesIO(bytes(png))).convert("L")))


def _as_seen(drawing: Drawing, rng: random.Random) -> Floats:
    zoom = rng.uniform(0.68, 1.08)
    stretch = [zoom * rng.uniform(0.9, 1.1) for _ in "xy"]
    shift = [MASTER_SIDE * ((1 - side) / 2 + rng.uniform(-0.07, 0.07)) for side in stretch]
    matrix = np.array([[stretch[0], rng.gauss(0, 0.02), shift[0]], [0, stretch[1], shift[1]]])
    master = _master(drawing)
    if rng.random() < 0.15:
        master = np.asarray(cv2.dilate(master, np.ones((3, 3), np.uint8)), np.uint8)
    if rng.random() < 0.08:
        # Many sites knock a logo out of a disc or a square.
        plate = np.full_like(master, 255 * rng.randrange(2))
        cv2.circle(plate, (24, 24), 23, (255,), -1, cv2.LINE_AA)
        master = (plate - np.minimum(plate, np.pad(resize(master, 30, 30), 9))).astype(np.uint8)
    moved = np.asarray(cv2.warpAffine(master, matrix, (MASTER_SIDE, MASTER_SIDE)), np.uint8)
    side = rng.randint(13, 32)
    return glyph_ink(resize(moved, side, side))


def train_icons(model: IconNet, run: Run) -> None:
    by_set: list[list[list[Drawing]]] = []
    for found in drawings().values():
        groups = defaultdict(list)
        for drawing in found:
            if drawing.icon_set not in HELD_OUT_SETS:
                groups[drawing.icon_set].append(drawing)
        by_set.append(list(groups.values()))
    written = len(written_concepts())
    weights = [4] * written + [1] * (len(by_set) - written)

    def losses_at(step: int, _: np.random.Generator) -> Losses:
        rng = random.Random(step)
        labels = rng.choices(range(len(by_set)), weights, k=BATCH)
        glyphs = np.stack([_as_seen(rng.choice(rng.choice(by_set[i])), rng) for i in labels])
        logits = model(torch.from_numpy(glyphs)[:, None].to(DEVICE))
        truth = torch.tensor(labels, device=DEVICE)
        return {"concept": nn.functional.cross_entropy(logits, truth, label_smoothing=0.03)}

    fit(model, losses_at, run)
    print(f"right on held-out icon sets: {_held_out_accuracy(model):.1%}")


@torch.no_grad()
def _held_out_accuracy(model: IconNet) -> float:
    rng = random.Random(0)
    pairs = [
        (label, _as_seen(drawing, rng))
        for label, concept in enumerate(written_concepts())
        for drawing in drawings()[concept]
        if drawing.icon_set in HELD_OUT_SETS
    ]
    guesses = model(torch.from_numpy(np.stack([glyph for _, glyph in pairs]))[:, None]).argmax(1)
    return float((guesses == torch.tensor([label for label, _ in pairs])).float().mean())
