"""MiniWoB++, judged by its own reward. Each task's sentence goes unchanged to `do`, and is hidden on the page.

pip install --no-deps miniwob && python benchmarks/miniwob_tasks.py [SEEDS [TASK...]]

The grammar's authors knew the wording of TASKS. With `all` for a task, it runs every task that there is.
"""

import re
import sys
from importlib.util import find_spec
from pathlib import Path

import common  # noqa: F401 - keeps the records out of the user's store
from playwright.sync_api import sync_playwright

from sic.agent import Agent, StepError
from sic.recorder.harvest.chromium import launch

TASKS = """click-button click-link click-checkboxes click-option enter-text enter-password login-user
    choose-list click-tab click-dialog focus-text click-test""".split()
START = """seed => {
  Math.seedrandom(seed);
  core.EPISODE_MAX_TIME = 120000;
  core.startEpisodeReal();
  const sentence = core.getUtterance();
  for (const hidden of document.querySelectorAll('#query, #reward-display, #click-canvas')) hidden.style.visibility = 'hidden';
  return [sentence.utterance ?? sentence, [...document.querySelectorAll('#area button, #area .alink')].map(e => e.textContent)];
}"""


def main(seeds, tasks):
    pages = Path(find_spec("miniwob").origin).parent / "html/miniwob"
    tasks = sorted(path.stem for path in pages.glob("*.html")) if tasks == ["all"] else tasks
    won = played = 0
    with sync_playwright() as playwright:
        page = launch(playwright).new_page(viewport={"width": 320, "height": 240})
        for task in tasks:
            rewards = []
            for seed in range(seeds):
                page.goto((pages / f"{task}.html").as_uri())
                sentence, targets = page.evaluate(START, seed)
                if any(targets.count(name) > 1 for name in re.findall('"(.*?)"', sentence)):
                    continue
                problem = ""
                try:
                    Agent(page, timeout=1500).do(sentence)
                except StepError as error:
                    problem = " ".join(str(error).split())[:260]
                rewards.append(page.evaluate("WOB_DONE_GLOBAL && WOB_RAW_REWARD_GLOBAL == 1"))
                if not rewards[-1]:
                    print(f"  seed {seed}: {sentence} {problem}")
            won, played = won + sum(rewards), played + len(rewards)
            print(f"{task}: {sum(rewards)}/{len(rewards)}", flush=True)
    print(f"all: {won}/{played} = {won / played:.1%}")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 20, sys.argv[2:] or TASKS)
