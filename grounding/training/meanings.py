"""Trains the maps of `Meanings` on the phrase bank, contrastively."""

import random
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from sic.grounding.encoder import WIDTH, TextEncoder
from sic.grounding.language.words import as_read, words_of
from sic.grounding.methods.direct.matching import prompt_words
from sic.grounding.methods.direct.meanings import FOLDS, fold_of
from sic.grounding.training.vocabulary import HELD_OUT_DOMAINS, bank

EPOCHS, BATCH, SHARPNESS = 4, 384, 16
FRAMES = {
    "field": ["type {{value}} into {}", "enter the {}", "the {} field"],
    "area": ["write {{value}} in the {} box", "{}"],
    "check": ["tick {}", "turn on {}", "the {} checkbox"],
    "select": ["open the {} dropdown", "change the {}"],
    "radio": ["choose {}", "select the {} option"],
}
OTHER_FRAMES = ["click {}", "open {}", "go to the {} page", "press the {} button", "{}"]


def train_meanings(encoder: TextEncoder, path: Path) -> None:
    rng = random.Random(0)
    pairs = [
        (prompt, words_of(entry.label))
        for entry in bank()
        if entry.domain not in HELD_OUT_DOMAINS
        for frames in [FRAMES.get(entry.kind, OTHER_FRAMES)]
        for prompt in (*entry.goals, *(rng.choice(frames).format(name) for name in entry.synonyms))
    ]
    prompts, labels = (
        torch.from_numpy(np.stack([embedded.whole for embedded in encoder.embed(texts)])).float()
        for texts in ([prompt_words(prompt) for prompt, _ in pairs], [label for _, label in pairs])
    )
    folds = torch.tensor([fold_of(as_read("".join(label))) for _, label in pairs])
    maps = np.stack([_fit(prompts[folds != fold], labels[folds != fold]) for fold in range(FOLDS + 1)])
    np.savez_compressed(path, prompts=maps[:, 0].astype(np.float16), labels=maps[:, 1].astype(np.float16))


def _fit(prompts: Tensor, labels: Tensor) -> np.ndarray:
    torch.manual_seed(0)
    changes = torch.zeros(2, WIDTH, WIDTH, requires_grad=True)
    optimiser = torch.optim.AdamW([changes], 1e-3, weight_decay=0.1)
    for _ in range(EPOCHS):
        for batch in torch.split(torch.randperm(len(prompts)), BATCH):
            vectors = torch.stack([prompts[batch], labels[batch]])
            asked, offered = functional.normalize(vectors + functional.dropout(vectors, 0.15) @ changes, dim=-1)
            is_repeat = (labels[batch] @ labels[batch].T > 0.98).fill_diagonal_(False)
            logits = (asked @ offered.T * SHARPNESS).masked_fill(is_repeat, -1e4)
            optimiser.zero_grad()
            torch.autograd.backward(functional.cross_entropy(logits, torch.arange(len(batch))))
            optimiser.step()
    return (changes.detach() + torch.eye(WIDTH)).numpy()
