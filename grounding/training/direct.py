"""Trains SICdirect, and calibrates its confidence on held-out screens."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
import torch
from threadpoolctl import threadpool_limits
from torch import Tensor
from torch.nn import functional

from sic.grounding.boxes import centre, holds, iou, pairwise_iou, stack
from sic.grounding.grounder import Grounder
from sic.grounding.methods.direct import proposals
from sic.grounding.methods.direct.features import APPEARANCE, ScreenFeatures
from sic.grounding.methods.direct.matching import ICON_WHOLE_MATCHES, ICON_WORD_MATCHES, Inputs, Prompts, network_inputs
from sic.grounding.methods.direct.spans import named_part
from sic.grounding.training.direct_net import DirectNet
from sic.grounding.training.examples import Example, overlaps
from sic.grounding.training.loop import DEVICE, Losses, Run, fit

SCREENS_PER_STEP, ROWS_PER_SCREEN = 2, 28
Ablation = Literal["reading", "appearance", "positions"]


@dataclass(frozen=True)
class Batch:
    inputs: Inputs
    fits: Tensor
    """Rows by elements: the IoU of each right answer. Last comes 1 where there is none."""
    shared: Tensor
    """The probability that each element should get, where several fit equally."""
    shifts: Tensor
    """From each element's box to the right one, in units of its shorter side."""
    sides: Tensor
    """Each element's width and height in those units, and 0 where its box is not a guess."""
    parts: Tensor
    """1 where the named part of an element fits better than the whole, 0 where worse, and -1 where there is none."""


def make_batch(
    example: Example, chosen: list[int], grounder: Grounder, rng: np.random.Generator, without: Ablation | None = None
) -> Batch:
    screen = proposals(example.screen, example.queries[chosen[0]])
    features = ScreenFeatures(screen, grounder.encoder)
    prompts = Prompts([example.queries[i] for i in chosen], grounder.encoder)
    inputs = _ablate(network_inputs(features, prompts, grounder.knowledge, rng), without)
    boxes = features.boxes
    fits, shared = np.zeros((2, len(chosen), len(boxes) + 1), np.float32)
    shifts = np.zeros((len(chosen), len(boxes), 4), np.float32)
    parts = np.full((len(chosen), len(boxes)), -1, np.float32)
    for at, row in enumerate(example.rows[i] for i in chosen):
        if row.bbox:
            fits[at, :-1] = overlaps(screen, boxes, [row.bbox], row.category)[0]
            shifts[at] = (row.bbox - boxes) / (boxes[:, 2:] - boxes[:, :2]).min(1, keepdims=True)
            for near in np.flatnonzero(pairwise_iou(stack([row.bbox]), boxes)[0]):
                part = named_part(screen.elements[near], prompts.sentences[at])
                fit = iou(part, row.bbox) if part and holds(row.bbox, centre(part)) else 0
                if fit or (part and fits[at, near]):
                    parts[at, near] = fit > fits[at, near]
                    fits[at, near] = max(fit, fits[at, near])
        elif row.equals:
            equals = overlaps(screen, boxes, row.equals, row.category)
            shared[at, equals.argmax(1)[equals.any(1)]] = 1
            fits[at] = shared[at]
    fits[~fits.any(1), -1] = 1
    best = ~shared.any(1)
    shared[best, fits[best].argmax(1)] = 1
    shared /= shared.sum(1, keepdims=True)
    sides = boxes[:, 2:] - boxes[:, :2]
    sides *= features.is_guessed[:, None] / sides.min(1, keepdims=True)
    return Batch(inputs, *(torch.from_numpy(part).to(DEVICE) for part in (fits, shared, shifts, sides, parts)))


def _ablate(inputs: Inputs, without: Ablation | None) -> Inputs:
    if without == "reading":
        inputs.texts[:] = inputs.word_matches[..., :-ICON_WORD_MATCHES] = inputs.whole_matches[
            ..., :-ICON_WHOLE_MATCHES
        ] = 0
    elif without == "appearance":
        inputs.tokens[:, APPEARANCE] = inputs.word_matches[..., -ICON_WORD_MATCHES:] = inputs.whole_matches[
            ..., -ICON_WHOLE_MATCHES:
        ] = 0
    elif without == "positions":
        inputs.pairs[:] = 0
    return inputs


def predict(model: DirectNet, batch: Batch) -> tuple[Tensor, ...]:
    return tuple(model(*(torch.from_numpy(part).to(DEVICE) for part in batch.inputs)))


def _miss(logits: Tensor, fits: Tensor) -> Tensor:
    """Minus the log of the probability given to right answers."""
    return -(logits.log_softmax(1) - 1e4 * (fits == 0)).logsumexp(1)


def _losses(model: DirectNet, batch: Batch) -> Losses:
    logits, shifts, parts = predict(model, batch)
    is_ambiguous = batch.shared.max(1).values < 1
    best = -(logits.log_softmax(1) * batch.shared).sum(1)
    located = (batch.fits[:, :-1] > 0) & ~is_ambiguous[:, None] & (batch.sides[:, 0] > 0) & (batch.parts < 1)
    has_part = batch.parts >= 0
    sides = batch.sides.expand(len(logits), -1, -1)[located]
    return {
        "match": _miss(logits, batch.fits).sum() / ROWS_PER_SCREEN,
        "best box": (best * (0.2 + 0.6 * is_ambiguous)).sum() / ROWS_PER_SCREEN,
        "refine": (1 - _iou(sides, shifts[located], batch.shifts[located])).sum() * 0.7 / ROWS_PER_SCREEN,
        "part": functional.binary_cross_entropy_with_logits(parts[has_part], batch.parts[has_part], reduction="sum")
        * (0.5 / ROWS_PER_SCREEN),
    }


def _iou(sides: Tensor, first: Tensor, second: Tensor) -> Tensor:
    """Of two shifts of the same boxes."""

    def area(starts: Tensor, ends: Tensor) -> Tensor:
        return (sides + ends - starts).clamp(min=0.01).prod(1)

    shared = area(torch.maximum(first[:, :2], second[:, :2]), torch.minimum(first[:, 2:], second[:, 2:]))
    return shared / (area(first[:, :2], first[:, 2:]) + area(second[:, :2], second[:, 2:]) - shared)


def train_direct(
    model: DirectNet, groups: list[list[Example]], grounder: Grounder, run: Run, without: Ablation | None = None
) -> None:
    """Each group of examples gets an equal share of the steps, whatever its size."""

    def losses_at(step: int, rng: np.random.Generator) -> Losses:
        parts = []
        for turn in range(SCREENS_PER_STEP):
            examples = groups[(step * SCREENS_PER_STEP + turn) % len(groups)]
            example = examples[rng.integers(len(examples))]
            chosen = rng.permutation(len(example.rows))[:ROWS_PER_SCREEN].tolist()
            parts.append(_losses(model, make_batch(example, chosen, grounder, rng, without)))
        return {name: torch.stack([part[name] for part in parts]).mean() for name in parts[0]}

    # NumPy's threads would spin against torch's, and halve the speed.
    with threadpool_limits(1, "blas"):
        fit(model, losses_at, run)


@torch.no_grad()
def held_out_logits(
    model: DirectNet, examples: list[Example], grounder: Grounder, without: Ablation | None = None
) -> list[tuple[Tensor, Tensor]]:
    """For each example, its rows' logits and right answers."""
    model.to(DEVICE).eval()
    rng = np.random.default_rng(0)
    batches = (make_batch(e, list(range(len(e.rows)))[:100], grounder, rng, without) for e in examples)
    results = [(predict(model, batch)[0], batch.fits) for batch in batches]
    model.cpu()
    return results


def calibrate(model: DirectNet, examples: list[Example], grounder: Grounder) -> float:
    """The temperature under which held-out right answers are likeliest."""
    results = held_out_logits(model, examples, grounder)
    candidates = np.arange(0.8, 2.01, 0.05).round(2).tolist()
    return float(min(candidates, key=lambda t: sum(float(_miss(logits / t, fits).sum()) for logits, fits in results)))
