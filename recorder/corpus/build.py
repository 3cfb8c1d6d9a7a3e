"""Harvests the corpus into one folder, carrying on from wherever it stopped."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Protocol

from playwright.sync_api import Error as BrowserError
from playwright.sync_api import sync_playwright

from sic.grounding.datasets.annotated import SPLITS, AnnotatedScreen, annotated_images, split_of
from sic.recorder.harvest.chromium import launch
from sic.recorder.harvest.expressions import write_rows
from sic.recorder.harvest.harvester import Harvested, Harvester

FEWEST_ITEMS = 6
# A new tab is slow to open, and an old one grows.
SOURCES_PER_TAB = 40


class Source(Protocol):
    @property
    def name(self) -> str: ...

    def harvest(self, harvester: Harvester) -> Iterator[Harvested]: ...


def build(sources: Sequence[Source], folder: Path) -> None:
    done = folder / "done"
    done.mkdir(parents=True, exist_ok=True)
    waiting = [source for source in sources if not (done / source.name).exists()]
    with sync_playwright() as playwright:
        context = launch(playwright).new_context(offline=True, no_viewport=True)
        context.set_default_timeout(20_000)
        for first in range(0, len(waiting), SOURCES_PER_TAB):
            with context.new_page() as page:
                harvester = Harvester(page)
                for source in waiting[first : first + SOURCES_PER_TAB]:
                    try:
                        _save_views(source, harvester, folder)
                        (done / source.name).touch()
                    except BrowserError as error:
                        print(f"{source.name}: {error.message.splitlines()[0]}", flush=True)
            print(f"harvested {min(first + SOURCES_PER_TAB, len(waiting))}/{len(waiting)}", flush=True)


def _save_views(source: Source, harvester: Harvester, folder: Path) -> None:
    for view, harvested in enumerate(source.harvest(harvester)):
        if len(harvested.screen.items) >= FEWEST_ITEMS:
            harvested.save(folder / f"{source.name}-{view}.png")


def write_labelled_sets(folder: Path) -> None:
    """Writes train.jsonl, val.jsonl and test.jsonl for the annotated screens in `folder`."""
    with ExitStack() as stack:
        files = {
            split: stack.enter_context((folder / f"{split}.jsonl").open("w", encoding="utf-8")) for split in SPLITS
        }
        for image in annotated_images(folder):
            screen = AnnotatedScreen.load(image)
            rows = write_rows(screen, image.name)
            files[split_of(screen.source, validation=0.15)].writelines(row.as_line() for row in rows)
