"""How often the detector has a box on the target, and how many boxes YOLOv8's own head could reach.

python benchmarks/detector.py LABELS.jsonl
"""

import sys
from collections import defaultdict
from pathlib import Path

import numpy as np

from sic.grounding.boxes import pairwise_iou, stack
from sic.grounding.datasets.labelled import rows_by_image
from sic.grounding.grounder import Grounder
from sic.grounding.images import decode


def stock_head_reaches(box):
    """Whether some cell lies in the box within 15 strides of each edge, at a stride of 8, 16 or 32."""

    def has_cell(start, end, stride):
        centres = np.arange(stride / 2, end, stride)
        return ((centres > start) & (np.maximum(centres - start, end - centres) <= 15 * stride)).any()

    return any(has_cell(box[0], box[2], stride) and has_cell(box[1], box[3], stride) for stride in (8, 16, 32))


def main(labels):
    grounder, results = Grounder(), defaultdict(list)
    for image, rows in rows_by_image(labels).items():
        data = image.read_bytes()
        detected = np.vstack([layer.boxes for layer in grounder.perception.detect(decode(data))])
        elements = stack([element.box for element in grounder.screen(data).elements])
        for row in (row for row in rows if row.bbox):
            found = [pairwise_iou(stack([row.bbox]), boxes).max(initial=0) >= 0.5 for boxes in (detected, elements)]
            reached = stock_head_reaches(np.divide(row.bbox, getattr(row, "scale", 1)))
            for name in (row.category, "all"):
                results[name].append([*found, reached])
    print("category     rows  detector  Screen  stock head can reach")
    for name, values in sorted(results.items()):
        print(f"{name:12} {len(values):4}", *(f"{share:8.1%}" for share in np.mean(values, 0)))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
