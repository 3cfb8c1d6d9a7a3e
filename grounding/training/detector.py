"""Trains the detector: ultralytics' YOLOv8 under a head made for long, thin and nested boxes."""

import os
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from sic.grounding.boxes import Floats
from sic.grounding.perception.detector import CHECKED, CLASSES, EDGE_SHIFT, EDGES, LAYER_CHANNELS, PRESENCE, SPREADS
from sic.grounding.perception.ink import Pixels
from sic.grounding.training import crops
from sic.grounding.training.loop import DEVICE, Losses, Run, fit

# Otherwise ultralytics reports usage, and installs packages on its own.
os.environ.update(YOLO_OFFLINE="true", YOLO_AUTOINSTALL="false", YOLO_VERBOSE="false")

from ultralytics.nn.tasks import parse_model
from ultralytics.utils import YAML

BATCH = 5
WAITING_CROPS = 300
LAYER_WEIGHTS = (1.0, 1.3, 0.15)


class DetectorNet(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.yolo, _ = parse_model(YAML.load(Path(__file__).with_name("yolov8-screens.yaml")), 4, False)
        self.output = nn.Conv2d(64, sum(LAYER_CHANNELS), 1)
        assert self.output.bias is not None
        for bias in torch.split(self.output.bias.data, LAYER_CHANNELS):
            bias[PRESENCE], bias[EDGES], bias[SPREADS] = -2.5, 3.0, -0.5

    def forward(self, images: Tensor) -> Tensor:
        """Takes bytes as batch, height, width, RGB."""
        colours = images.float() / 128 - 1
        # Borders are often a shade off the paper. This channel gives faint edges their due.
        light = colours[..., 1:2]
        across = functional.pad((light[:, :, 1:] - light[:, :, :-1]).abs(), (0, 0, 1, 0))
        down = functional.pad((light[:, 1:] - light[:, :-1]).abs(), (0, 0, 0, 0, 1, 0))
        edges = ((across + down) * 12).clamp(max=1.5)
        maps: list[Tensor] = [torch.cat([colours, edges], 3).permute(0, 3, 1, 2)]
        for layer in self.yolo:
            sources = [maps[-1 if i == -1 else i + 1] for i in np.atleast_1d(layer.f)]
            maps.append(layer(sources if len(sources) > 1 else sources[0]))
        cells: Tensor = self.output(maps[-1])
        return cells


def detection_losses(cells: Tensor, targets: Tensor) -> Losses:
    losses = dict.fromkeys(("presence", "edges", "class"), torch.zeros((), device=cells.device))
    layers = zip(torch.split(cells, LAYER_CHANNELS, 1), targets.unbind(1), LAYER_WEIGHTS, strict=True)
    for maps, wanted, layer_weight in layers:
        scale = layer_weight / (60 * len(cells))
        weight = wanted[:, crops.WEIGHT]
        presence = functional.binary_cross_entropy_with_logits(
            maps[:, PRESENCE], wanted[:, crops.PRESENT], reduction="none"
        )
        guess, truth = maps.permute(0, 2, 3, 1)[weight > 0], wanted.permute(0, 2, 3, 1)[weight > 0]
        error = (guess[:, EDGES] - (truth[:, crops.DISTANCES] + EDGE_SHIFT).log()).abs()
        # Laplace's likelihood, weighted so that hard edges are not given up on.
        spread = guess[:, SPREADS].clamp(-4, 1)
        edges = ((error * (-spread).exp() + spread + 4) * (spread.detach() / 2).exp()).mean(1)
        kind = functional.cross_entropy(guess[:, CLASSES:], truth[:, crops.CLASS].long(), reduction="none")
        state = truth[:, crops.STATE]
        checked = functional.binary_cross_entropy_with_logits(guess[:, CHECKED], state, reduction="none")
        share = truth[:, crops.WEIGHT] * scale
        losses["presence"] = losses["presence"] + (presence * (0.25 + 2 * weight)).sum() * scale
        losses["edges"] = losses["edges"] + 2 * (edges * share).sum()
        losses["class"] = losses["class"] + ((kind + checked * (state >= 0)) * share).sum()
    return losses


def train_detector(model: DetectorNet, groups: list[list[crops.Example]], run: Run) -> None:
    """Each group of examples gets an equal share of the crops, whatever its size."""
    # Decoding a screenshot costs as much as learning from a crop, so each yields several.
    waiting: list[tuple[Pixels, Floats]] = []

    def losses_at(_: int, rng: np.random.Generator) -> Losses:
        while len(waiting) < WAITING_CROPS:
            examples = groups[rng.integers(len(groups))]
            waiting.extend(crops.random_crops(examples[rng.integers(len(examples))], rng))
        batch = [waiting.pop(rng.integers(len(waiting))) for _ in range(BATCH)]
        images, targets = (torch.from_numpy(np.stack(part)).to(DEVICE) for part in zip(*batch, strict=True))
        return detection_losses(model(images), targets)

    fit(model, losses_at, run)
