"""SICdirect without one kind of input: the shipped model, trained on without it, on held-out screens.

python benchmarks/ablations.py CORPUS_FOLDER
"""

import sys
from collections import defaultdict
from pathlib import Path

import numpy as np
import torch
from common import SCRATCH
from platformdirs import user_cache_path

from sic.grounding.grounder import Grounder
from sic.grounding.training.direct import held_out_logits, train_direct
from sic.grounding.training.direct_net import DirectNet
from sic.grounding.training.examples import load_examples
from sic.grounding.training.loop import Run

STEPS, TRAINING_SCREENS, MEASURED_SCREENS = 250, 500, 100


def main(corpus):
    grounder, cache = Grounder(), user_cache_path("sic") / "features"
    train = load_examples([corpus / "train.jsonl"], grounder, cache, TRAINING_SCREENS)
    held_out = load_examples([corpus / "val.jsonl"], grounder, cache, MEASURED_SCREENS)
    for without in (None, "reading", "appearance", "positions"):
        model = DirectNet()
        model.load_state_dict(torch.load(grounder.bundle.file("direct.pt")))
        if without:
            train_direct(model, [train], grounder, Run(SCRATCH / without, STEPS, 1.5e-3), without)
        hits = defaultdict(list)
        for example, (logits, fits) in zip(held_out, held_out_logits(model, held_out, grounder, without), strict=True):
            for row, best, right in zip(example.rows, logits[:, :-1].argmax(1), fits, strict=False):
                for name in (row.kind, "all") if row.bbox else ():
                    hits[name].append(bool(right[best] > 0))
        print(
            f"without {without or 'nothing'}:",
            {name: f"{np.mean(values):.1%}" for name, values in sorted(hits.items())},
        )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
