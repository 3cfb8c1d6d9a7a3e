"""The resumable training loop that all models share."""

import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")
Losses = dict[str, Tensor]
CHECKPOINT_SECONDS = 60
WARM_UP_STEPS = 60


@dataclass(frozen=True)
class Run:
    """Where a run keeps its checkpoint, and how long it is. A stopped run may be lengthened."""

    folder: Path
    steps: int
    rate: float = 3e-3

    @property
    def checkpoint(self) -> Path:
        return self.folder / "checkpoint.pt"

    def rate_at(self, step: int) -> float:
        return self.rate * min((step + 1) / WARM_UP_STEPS, 1, 2 * (1 - step / self.steps) + 0.01)


class Muon(torch.optim.Optimizer):
    """Momentum with orthogonalised updates.

    torch's own takes no convolutions and computes in bfloat16, which many processors emulate.
    """

    def __init__(self, weights: Iterable[Tensor]) -> None:
        super().__init__(weights, {"lr": 0.0})

    @torch.no_grad()
    def step(self) -> None:  # type: ignore[override]
        (group,) = self.param_groups
        for weight in group["params"]:
            if weight.grad is None:
                continue
            momentum = self.state[weight].setdefault("momentum", torch.zeros_like(weight))
            momentum.lerp_(weight.grad, 0.08)
            update = _orthogonalise(weight.grad.lerp(momentum, 0.92).flatten(1))
            # This scale lets Muon and AdamW share one learning rate.
            size = 0.2 * max(update.shape) ** 0.5
            weight.mul_(1 - 0.05 * group["lr"])
            weight.sub_(update.reshape(weight.shape), alpha=group["lr"] * size)


def _orthogonalise(matrix: Tensor) -> Tensor:
    if len(matrix) > matrix.shape[1]:
        return _orthogonalise(matrix.T).T
    matrix = matrix / (matrix.norm() + 1e-7)
    for _ in range(5):
        gram = matrix @ matrix.T
        matrix = 3.4445 * matrix + (-4.775 * gram + 2.0315 * gram @ gram) @ matrix
    return matrix


def fit(model: nn.Module, losses_at: Callable[[int, np.random.Generator], Losses], run: Run) -> None:
    """Trains `model` in place, from the run's checkpoint if it has one.

    Each step has its own seed, so a resumed run sees the same data as an unbroken one.
    """
    torch.set_flush_denormal(True)
    model.to(DEVICE, memory_format=torch.channels_last).train()  # type: ignore[call-overload]
    hidden, rest = list[Tensor](), list[Tensor]()
    for name, weight in model.named_parameters():
        is_hidden = weight.ndim > 1 and min(weight.flatten(1).shape) >= 16 and "output" not in name
        (hidden if is_hidden else rest).append(weight)
    optimisers = [Muon(hidden), torch.optim.AdamW(rest, betas=(0.9, 0.99), weight_decay=0)]
    first = _resume(model, optimisers, run)
    recent: list[dict[str, float]] = []
    saved_at = time.monotonic()
    for step in range(first, run.steps):
        losses = losses_at(step, np.random.default_rng(step))
        model.zero_grad()
        torch.autograd.backward(torch.stack(list(losses.values())).sum())
        nn.utils.clip_grad_norm_(model.parameters(), 5.0)
        for optimiser in optimisers:
            optimiser.param_groups[0]["lr"] = run.rate_at(step)
            optimiser.step()
        recent.append({name: loss.item() for name, loss in losses.items()})
        if time.monotonic() - saved_at > CHECKPOINT_SECONDS or step + 1 == run.steps:
            _save(model, optimisers, step + 1, run)
            means = (f"{name} {np.mean([row[name] for row in recent]):.3f}" for name in losses)
            print(f"step {step + 1}/{run.steps}:", ", ".join(means), flush=True)
            recent, saved_at = [], time.monotonic()
    model.cpu().eval()


def _resume(model: nn.Module, optimisers: list[torch.optim.Optimizer], run: Run) -> int:
    if not run.checkpoint.exists():
        return 0
    saved = torch.load(run.checkpoint, map_location=DEVICE)
    model.load_state_dict(saved["model"])
    for optimiser, state in zip(optimisers, saved["optimisers"], strict=True):
        optimiser.load_state_dict(state)
    return int(saved["step"])


def _save(model: nn.Module, optimisers: list[torch.optim.Optimizer], step: int, run: Run) -> None:
    run.folder.mkdir(parents=True, exist_ok=True)
    partial = run.checkpoint.with_suffix(".partial")
    states = [optimiser.state_dict() for optimiser in optimisers]
    torch.save({"model": model.state_dict(), "optimisers": states, "step": step}, partial)
    partial.replace(run.checkpoint)


def convolution(
    inputs: int,
    outputs: int,
    kernel: int | tuple[int, int] = 3,
    stride: int | tuple[int, int] = 1,
    padding: int | tuple[int, int] = 1,
    dilation: int | tuple[int, int] = 1,
) -> nn.Module:
    layer = nn.Conv2d(inputs, outputs, kernel, stride, padding, dilation, bias=False)
    return nn.Sequential(layer, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))
