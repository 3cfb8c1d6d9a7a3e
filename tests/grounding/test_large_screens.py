import json
import subprocess
import sys

import pytest
from support import SIC

from sic.grounding.boxes import holds
from sic.grounding.language.instruction import Instruction

FORM = """<body style='font:13px sans-serif;margin:30px'><h1>Account settings</h1><p>Change your details below.
<p><label>Name <input></label><p><button>Save</button> <button>Cancel</button>"""


def box_of(locator, scale=1):
    x, y, width, height = (side * scale for side in locator.bounding_box().values())
    return x, y, x + width, y + height


@pytest.mark.parametrize(("width", "height", "scale"), [(3840, 2160, 1), (1920, 1080, 2), (1280, 2600, 1)])
def test_the_scale_of_a_large_screen_is_found(browser, grounder, width, height, scale):
    with browser.new_page(viewport={"width": width, "height": height}, device_scale_factor=scale) as page:
        page.set_content(FORM)
        image = page.screenshot()
        for name in ("Save", "Cancel"):
            target = grounder.ground(image, Instruction.parse(f"click {name}")).target
            assert holds(box_of(page.get_by_role("button", name=name), scale), target.point)


@pytest.mark.skipif(sys.platform != "linux", reason="reads the peak of memory in Linux's units")
def test_a_long_and_crowded_page_is_read_to_its_end_within_the_memory_promised(browser, tmp_path):
    rows = "".join(
        f"<tr style=height:30px><td><input type=checkbox><td>Order {1000 + n}<td>Customer {n * 7 % 91}"
        f"<td>2026-03-{n % 28 + 1:02}<td>{n * 13 % 997}.50<td><a href=#>Details</a><td><button>Edit</button>"
        for n in range(496)
    )
    with browser.new_page(viewport={"width": 1280, "height": 720}) as page:
        page.set_content(
            f"<body style='font:15px sans-serif;margin:0;height:15000px'><table width=100% cellspacing=0>{rows}</table>"
        )
        page.screenshot(path=tmp_path / "long.png", full_page=True)
        wanted = box_of(page.get_by_role("button").nth(480))
    # A child of this process would start with this process's peak.
    measure = "import resource as r, subprocess, sys; subprocess.run(sys.argv[1:]); print(r.getrusage(r.RUSAGE_CHILDREN).ru_maxrss)"
    command = [SIC, "ground", tmp_path / "long.png", "click Edit in the Order 1480 row", "--json"]
    answer, kilobytes = subprocess.check_output([sys.executable, "-c", measure, *command], text=True).splitlines()
    assert holds(wanted, json.loads(answer)["point"])
    assert int(kilobytes) * 1024 < 1.5e9
