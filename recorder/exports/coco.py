"""COCO with referring expressions, as UNINEXT reads RefCOCO.

Each entry of `images` is one object: it has one annotation, and lists its `expressions`.
"""

import json
import shutil
from collections import Counter, defaultdict
from pathlib import Path

from sic.recorder.exports.source import Source, save_image, split_files, split_for

HEAD = '{"info": {}, "licenses": [], "categories": [{"id": 1, "name": "object"}], "images": ['


def write(source: Source, folder: Path) -> str:
    counts, absent = Counter[str](), 0
    with split_files(folder, "instances_{}.json") as files, split_files(folder, "{}.part") as annotations:
        for file in files.values():
            file.write(HEAD)
        for labelled in source:
            screenshot = labelled.screenshot
            split, objects = split_for(screenshot), defaultdict(list)
            for record in labelled.records:
                objects[record.bbox].append(record)
            absent += len(objects.pop(None, []))
            name = save_image(screenshot, folder / "images").name if objects else ""
            for box, its_records in objects.items():
                assert box
                x1, y1, x2, y2 = box
                comma = ",\n" * bool(counts[split])
                counts[split] += 1
                id_ = counts.total()
                expressions = [record.instruction for record in its_records]
                image = {
                    "id": id_,
                    "file_name": name,
                    "width": screenshot.width,
                    "height": screenshot.height,
                    "expressions": expressions,
                }
                annotation = {
                    "id": id_,
                    "image_id": id_,
                    "category_id": 1,
                    "bbox": [x1, y1, x2 - x1, y2 - y1],
                    "area": (x2 - x1) * (y2 - y1),
                    "segmentation": [[x1, y1, x2, y1, x2, y2, x1, y2]],
                    "iscrowd": 0,
                    "sic_category": its_records[0].category,
                }
                files[split].write(comma + json.dumps(image))
                annotations[split].write(comma + json.dumps(annotation))
        for split, file in files.items():
            file.write('], "annotations": [')
            annotations[split].seek(0)
            shutil.copyfileobj(annotations[split], file)
            file.write("]}\n")
    for part in folder.glob("*.part"):
        part.unlink()
    return f"Exported {counts.total()} objects. Left out {absent} records with no box, which COCO cannot hold."
