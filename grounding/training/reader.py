"""Trains the quick reader: on drawn text first, then mixed with lines of real screenshots."""

import random
from collections.abc import Callable

import numpy as np
import torch
from torch import Tensor, nn

from sic.grounding.perception.ink import LINE_HEIGHT, Pixels, line_ink
from sic.grounding.perception.reader import ALPHABET, GAP
from sic.grounding.training.drawn_text import draw_line, spell
from sic.grounding.training.loop import DEVICE, Losses, Run, convolution, fit

STRIPS, STRIP_WIDTH = 10, 640
Line = tuple[Pixels, str]


class ReaderNet(nn.Module):
    def __init__(self, width: int = 128) -> None:
        super().__init__()
        self.strokes = nn.Sequential(
            convolution(1, 32, 4, 2),
            convolution(32, 48, 3, (2, 1)),
            convolution(48, 48),
            convolution(48, width, (LINE_HEIGHT // 4, 1), padding=0),
        )
        self.context = nn.ModuleList(
            convolution(width, width, (1, 3), 1, (0, reach), (1, reach)) for reach in (1, 2, 3, 1)
        )
        self.output = nn.Linear(width, len(ALPHABET))

    def forward(self, strips: Tensor) -> Tensor:
        features = self.strokes(strips)
        for layer in self.context:
            features = features + layer(features)
        logits: Tensor = self.output(features.squeeze(2).transpose(1, 2))
        return logits if self.training else logits.softmax(-1)


def _strip(next_line: Callable[[], Line]) -> tuple[np.ndarray, list[int]]:
    strip, symbols, x = np.zeros((1, LINE_HEIGHT, STRIP_WIDTH), np.float32), [], GAP // 2
    while x < STRIP_WIDTH - 110:
        pixels, text = next_line()
        ink = line_ink(pixels)
        end = x + ink.shape[1]
        if end < STRIP_WIDTH:
            strip[0, :, x:end] = ink
            symbols += spell(text)
            x = end + GAP
    return strip, symbols


def train_reader(model: ReaderNet, real_line: Callable[[random.Random], Line], run: Run) -> None:
    def losses_at(step: int, _: np.random.Generator) -> Losses:
        rng = random.Random(step)
        real_share = 0.6 if step > run.steps * 0.4 else 0

        def next_line() -> Line:
            return real_line(rng) if rng.random() < real_share else draw_line(rng)

        strips, texts = zip(*(_strip(next_line) for _ in range(STRIPS)), strict=True)
        frames = model(torch.from_numpy(np.stack(strips)).to(DEVICE)).log_softmax(-1)
        loss = nn.functional.ctc_loss(
            frames.transpose(0, 1),
            torch.tensor([symbol for text in texts for symbol in text]),
            torch.full((STRIPS,), frames.shape[1]),
            torch.tensor([len(text) for text in texts]),
            zero_infinity=True,
        )
        return {"ctc": loss}

    fit(model, losses_at, run)
