"""Import, review and export with 10,000 and 100,000 records.

python benchmarks/records.py
"""

import json
import os
import random

from common import SCRATCH, measured, seconds
from PIL import Image
from support import encoded

from sic.grounding.settings import Settings
from sic.recorder.review.desk import Change, Desk, Query
from sic.recorder.store.records import Store

ROWS_PER_IMAGE = 20


def main():
    rng = random.Random(0)
    for count in (10_000, 100_000):
        folder = SCRATCH / str(count)
        folder.mkdir()
        os.environ["SIC_HOME"] = str(folder / "home")
        with (folder / "set.jsonl").open("w") as labels:
            for number in range(count // ROWS_PER_IMAGE):
                # Noise makes a small picture weigh as much as a real screenshot: 120 kB.
                (folder / f"{number}.png").write_bytes(
                    encoded(Image.frombytes("RGB", (200, 200), rng.randbytes(120_000)), compress_level=0)
                )
                for row in range(ROWS_PER_IMAGE):
                    print(
                        json.dumps(
                            {"image": f"{number}.png", "instruction": f"click item {row}", "bbox": [row, 0, 90, 20]}
                        ),
                        file=labels,
                    )
        print(f"{count} records. import:", measured("import", folder / "set.jsonl"))
        for format_ in ("jsonl", "coco"):
            print(f"  export {format_}:", measured("export", folder / format_, "--format", format_))
        desk = Desk(Store(Settings.load()))
        calls = {
            "a page": (desk.records, Query(status="imported", after=(1, count // 2))),
            "a page of all statuses": (desk.records, Query()),
            "a verdict": (desk.change, Change(id=5, action="confirm")),
            "the table": (desk.summary,),
        }
        print(
            "  review:", ", ".join(f"{name} {seconds(*call) * 1000:.0f} ms" for name, call in calls.items()), flush=True
        )


if __name__ == "__main__":
    main()
