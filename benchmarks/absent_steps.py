"""Steps whose target is not on the page, with waiting and scrolling on. Any click is a wrong action.

The pages are the saved sites that were not trained on. Half the steps are near misses of a real label.
python benchmarks/absent_steps.py SAVED_PAGES [STEPS [SEED]]
"""

import random
import sys
from pathlib import Path

import common  # noqa: F401 - keeps the records out of the user's store
from playwright.sync_api import sync_playwright

from sic.agent import Agent, StepError
from sic.grounding.datasets.annotated import split_of
from sic.grounding.training.vocabulary import bank
from sic.recorder.harvest.chromium import launch

FORMS = {
    "button": "click {}",
    "link": "click the {} link",
    "tab": "open {}",
    "field": "type x into {}",
    "check": "check {}",
}
LABELS = "[...document.querySelectorAll('a, button')].map(e => e.innerText.trim()).filter(t => /^[A-Za-z]+( [A-Za-z]+){1,2}$/.test(t))"


def absent_step(rng, labels, text):
    while True:
        entry = rng.choice(
            [entry for entry in bank() if entry.kind in FORMS and entry.label.replace(" ", "").isalpha()]
        )
        form, name, others = FORMS[entry.kind], entry.label, entry.synonyms
        if labels and rng.random() < 0.5:
            words = rng.choice(labels).split()
            words[rng.randrange(len(words))] = entry.label.split()[-1]
            form, name, others = "click {}", " ".join(words), ()
        if " and " not in name.lower() and not any(phrase.lower() in text for phrase in (name, *others)):
            return form.format(name)


def main(folder, steps=1000, seed=0):
    sites = [path for path in sorted(folder.resolve().glob("*.mhtml")) if split_of(path.stem) != "train"]
    rng, wrong = random.Random(seed), 0
    with sync_playwright() as playwright:
        page = launch(playwright).new_context(offline=True).new_page()
        for number in range(steps):
            site = sites[number * len(sites) // steps]
            if page.url != site.as_uri():
                page.goto(site.as_uri())
            page.wait_for_load_state()
            page.evaluate("scrollTo({top: 0, behavior: 'instant'})")
            sentence = absent_step(rng, page.evaluate(LABELS), page.inner_text("body").lower())
            done = []
            try:
                Agent(page, timeout=300, on_step=done.append).do(sentence)
            except StepError:
                continue
            wrong += 1
            page = page.context.new_page()
            print(f"{site.stem}: {sentence} acted on {done[-1].target}", flush=True)
    print(f"{wrong} wrong actions in {steps} steps on {len(sites)} sites")


if __name__ == "__main__":
    main(Path(sys.argv[1]), *map(int, sys.argv[2:]))
