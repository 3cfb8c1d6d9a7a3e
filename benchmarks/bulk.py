"""`sic harvest` and `sic eval`, at a usual size and at ten times that.

python benchmarks/bulk.py LABELS.jsonl
"""

import sys
from pathlib import Path

from common import SCRATCH, measured
from support import DEMO_PAGE

from sic.grounding.datasets.labelled import rows_by_image

PAGES = 5


def main(labels):
    for times in (1, 10):
        folder = SCRATCH / f"pages{times}"
        folder.mkdir()
        for number in range(PAGES * times):
            (folder / f"{number}.html").write_text(f"{DEMO_PAGE.read_text()}<p>Page {number} of {times}")
        print(f"harvest, {PAGES * times} pages:", measured("harvest", folder), flush=True)
        rows = "".join(f"<tr><td><input type=checkbox><td>Order {n}<td><a href=#>Edit</a>" for n in range(300 * times))
        (table := SCRATCH / f"table{times}.html").write_text(f"<table>{rows}")
        print(f"harvest, five screens of a table of {300 * times} rows:", measured("harvest", table), flush=True)
    screens = list(rows_by_image(labels).items())
    for count in (len(screens) // 10, len(screens) // 10 * 10):
        with (part := SCRATCH / "part.jsonl").open("w") as file:
            for image, rows in screens[:count]:
                file.writelines(row.model_copy(update={"image": str(image.resolve())}).as_line() for row in rows)
        print(f"eval, {count} screens:", measured("eval", part), flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
