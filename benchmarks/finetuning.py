"""What harvesting, 50 corrections and `sic finetune` do for a real application, and to a general set.

python benchmarks/finetuning.py LABELS.jsonl
"""

import random
import subprocess
import sys
from collections import Counter
from pathlib import Path

from common import SCRATCH, seconds
from playwright.sync_api import sync_playwright
from support import SIC, ask, sic_server
from trac_app import trac

from sic.grounding.boxes import centre, holds
from sic.grounding.datasets import metrics
from sic.grounding.datasets.labelled import Row, rows_by_image
from sic.grounding.grounder import Grounder
from sic.grounding.settings import Settings
from sic.recorder.harvest import sites
from sic.recorder.harvest.chromium import launch
from sic.recorder.harvest.expressions import write_rows
from sic.recorder.harvest.harvester import Harvester

LEARNT = """ticket/1 ticket/2 ticket/3 ticket/4 newticket query query?owner=ana report report/1 report/3 roadmap timeline
    milestone/milestone1 milestone/milestone1?action=edit search?q=crash wiki/WikiStart wiki/WikiStart?action=edit
    wiki/SandBox wiki/TitleIndex prefs prefs/localization admin/general/basics admin/general/perm
    admin/ticket/components admin/ticket/priority admin/ticket/milestones""".split()
# Other records, other filters, and pages of kinds that were not harvested.
OTHERS = """ticket/11 ticket/17 newticket?type=task&summary=Slow query?priority=minor report/6 roadmap?show=completed
    timeline?authors=sam milestone/milestone3?action=edit search?q=export wiki/CamelCase wiki/SandBox?action=edit
    prefs/userinterface admin/general/logging admin/ticket/resolution admin/ticket/type admin/ticket/versions
    attachment/ticket/5/?action=new""".split()
STEPS = [line.split(" | ") for line in Path(__file__).with_name("trac_steps.txt").read_text().splitlines()]
SCREENS_PER_PAGE, SCREENS_PER_STEP, CORRECTIONS = 3, 3, 50
SHOWN_BOXES = """selectors => selectors.map(selector => {
  const shown = [...document.querySelectorAll(selector)].map(e => e.getBoundingClientRect())
    .filter(r => r.width && r.top >= 0 && r.bottom <= innerHeight);
  return shown.length === 1 ? [shown[0].left, shown[0].top, shown[0].right, shown[0].bottom] : null;
})"""


def labelled(harvester, urls, folder):
    """Each screen's image, with the tester's steps that apply to it and with the harvester's sentences."""
    steps, harvested, uses = [], [], Counter()
    for url in random.Random(0).sample(urls, len(urls)):
        for screen in sites.screens_of(harvester, url, SCREENS_PER_PAGE):
            screen.save(image := folder / f"{len(steps)}.png")
            boxes = harvester.page.evaluate(SHOWN_BOXES, [selector for selector, _ in STEPS])
            shown = {
                text: box for (_, text), box in zip(STEPS, boxes, strict=True) if box and uses[text] < SCREENS_PER_STEP
            }
            uses.update(list(shown))
            steps.append((image, [Row(image=image.name, instruction=text, bbox=box) for text, box in shown.items()]))
            harvested.append((image, [row for row in write_rows(screen.screen, image.name) if not row.equals]))
    return steps, harvested


def correct_misses(steps):
    corrected = set()
    with sic_server(SCRATCH / "home") as server, server.client() as client:
        for image, row in ((image, row) for image, rows in steps for row in rows):
            if len(corrected) < CORRECTIONS and row.instruction not in corrected:
                reply = ask(client, type="ground", image=image.read_bytes(), instruction=row.instruction)
                if not (reply["found"] and holds(row.bbox, centre(reply["bbox"]))):
                    ask(client, type="judge", record=reply["record"], status="corrected", bbox=row.bbox)
                    corrected.add(row.instruction)
    return len(corrected)


def main(labels):
    with trac() as address, sync_playwright() as playwright:
        learnt, others = ([f"{address}/{page}" for page in pages] for pages in (LEARNT, OTHERS))
        harvest = [SIC, "harvest", *learnt, "--screens", str(SCREENS_PER_PAGE)]
        print(f"harvest: {seconds(subprocess.run, harvest, check=True, stdout=subprocess.DEVNULL):.0f} s", flush=True)
        harvester = Harvester(launch(playwright).new_page(no_viewport=True))
        harvester.resize(1280, 720, 1)
        known_steps, _ = labelled(harvester, learnt, SCRATCH / "learnt")
        steps, harvested = labelled(harvester, others, SCRATCH / "others")
    print(f"{len(known_steps)} screens harvested, {correct_misses(known_steps)} misses corrected", flush=True)
    took = seconds(subprocess.run, [SIC, "finetune", "--out", SCRATCH / "bundle"], check=True)
    print(f"finetune: {took / 60:.1f} minutes")
    for name, grounder in (("before", Grounder()), ("after", Grounder(Settings(bundle=SCRATCH / "bundle")))):
        for kind, rows in (("the tester's steps", steps), ("the harvester's sentences", harvested)):
            outcomes = metrics.evaluate(grounder, rows, "direct")
            print(
                f"{name}, {kind} on {len(rows)} other screens: {sum(not o.right for o in outcomes)} errors in {len(outcomes)}"
            )
        general = metrics.evaluate(grounder, rows_by_image(labels).items(), "direct")
        print(f"{name}, {labels.name}: CPV {metrics.cpv(general):.1%}, right {metrics.right(general):.1%}", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
