"""Whole websocket requests against one stock RapidOCR call on the same screenshots.

python benchmarks/speed.py LABELS.jsonl
"""

import io
import sys
from collections import defaultdict
from pathlib import Path

import numpy as np
from common import SCRATCH, seconds, spread
from PIL import Image, ImageDraw
from playwright.sync_api import sync_playwright
from rapidocr import RapidOCR
from support import DEMO_PAGE, ask, encoded, sic, sic_server

from sic.grounding.datasets.labelled import rows_by_image
from sic.recorder.harvest.chromium import launch

TABLE = "<table style='font:13px sans-serif;width:100%'>" + "".join(
    f"<tr><td><input type=checkbox><td>Order {1000 + n}<td>{n * 37 % 900}.50<td>Paid<td>{n % 28 + 1} March<td><a href=#>Edit</a>" for n in range(110)
)  # fmt: skip


def with_a_typed_word(image):
    picture = Image.open(io.BytesIO(image)).convert("RGB")
    ImageDraw.Draw(picture).text((picture.width / 2, picture.height / 2), "typed", "grey", font_size=15)
    return encoded(picture)


def sizes():
    with sync_playwright() as playwright:
        browser = launch(playwright)
        for name, html, width, height, scale in [
            ("a form", DEMO_PAGE.read_text(), 1280, 720, 1),
            ("a form, Retina", DEMO_PAGE.read_text(), 1440, 900, 2),
            ("a dense table", TABLE, 1280, 720, 1),
            ("a dense table, 4K", TABLE.replace("Order", "Parcel"), 3840, 2160, 1),
        ]:
            page = browser.new_page(viewport={"width": width, "height": height}, device_scale_factor=scale)
            page.set_content(html)
            yield name, page.screenshot()


def main(labels):
    stock, times = RapidOCR(params={"Global.use_cls": False, "Global.log_level": "error"}), defaultdict(list)
    screens, others = rows_by_image(labels), list(sizes())
    with (
        sic_server(SCRATCH / "a") as first,
        first.client() as client,
        sic_server(SCRATCH / "b") as second,
        second.client() as other,
    ):

        def request(image, instruction, socket=client, method="direct"):
            reply = ask(socket, type="ground", image=image, instruction=instruction, method=method)
            assert reply["type"] == "result", reply

        stock(others[0][1])
        for path, rows in screens.items():
            image = path.read_bytes()
            times["stock RapidOCR"].append(seconds(stock, image))
            times["a screen never seen"].append(seconds(request, image, rows[0].instruction))
            times["the same, a new instruction"].append(seconds(request, image, rows[-1].instruction))
            times["after a small change"].append(seconds(request, with_a_typed_word(image), rows[0].instruction))
            times["never seen, SICocr"].append(seconds(request, image, rows[0].instruction, other, "ocr"))
        for case, measured in times.items():
            ratio = np.median(np.divide(times["stock RapidOCR"], measured))
            print(f"{case}: {spread(measured)}, {ratio:.1f} times faster")
        for name, image in others:
            yardstick, ours = seconds(stock, image), seconds(request, image, "click Edit for 1020")
            print(f"{name}: {ours * 1000:.0f} ms, {yardstick / ours:.1f} times faster")
        status = Path(f"/proc/{first.process.pid}/status").read_text()
        print(
            "server's peak memory:", next(line.split(":")[1].strip() for line in status.splitlines() if "VmHWM" in line)
        )
    print("sic --help:", spread([seconds(sic, "--help") for _ in range(5)]))
    print("a cold sic ground:", spread([seconds(sic, "ground", image, "click Search") for image in list(screens)[:5]]))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
