"""Harvests the user's own pages into the store."""

from collections.abc import Iterator
from pathlib import Path
from urllib.parse import urlsplit

from sic.grounding.errors import SicError
from sic.recorder.harvest.expressions import write_rows
from sic.recorder.harvest.harvester import Harvested, Harvester
from sic.recorder.store.records import Capture, Store, known
from sic.recorder.store.tables import Status

PAGE_FILES = (".html", ".htm", ".xhtml", ".mhtml", ".mht")


def addresses(source: str) -> list[str]:
    """A URL, a file, or each page in a folder."""
    if urlsplit(source).scheme in ("http", "https", "file"):
        return [source]
    path = Path(source).resolve()
    if not path.exists():
        raise SicError("bad_file", f"{source} is neither a file nor an http(s):// address.")
    files = [
        file for file in (sorted(path.rglob("*")) if path.is_dir() else [path]) if file.suffix.lower() in PAGE_FILES
    ]
    if not files:
        raise SicError("bad_file", f"{source} holds no page. Pages end in {', '.join(PAGE_FILES)}.")
    return [file.as_uri() for file in files]


def screens_of(harvester: Harvester, url: str, most: int) -> Iterator[Harvested]:
    """The page from the top down, a window at a time."""
    response = harvester.page.goto(url)
    if response and response.status >= 400:
        raise SicError("bad_page", f"The server answered {response.status}.")
    harvester.open_closed_roots()
    height, position = harvester.page.evaluate("innerHeight"), harvester.scroll_to(0)
    for _ in range(most):
        yield harvester.capture(urlsplit(url).hostname or Path(urlsplit(url).path).stem)
        previous, position = position, harvester.scroll_to(position + height * 0.9)
        if position - previous < 20:
            return


def keep(store: Store, harvested: Harvested, url: str, origin: str = "harvest") -> int:
    """Stores the screen with instructions for it, and returns how many are new."""
    rows = write_rows(harvested.screen, "", every_control=True)
    # A record holds one box, so "several fit" could only be stored as the untrue "none does".
    records = [known(row.instruction, row.bbox, row.category, Status.HARVESTED) for row in rows if not row.equals]
    return store.add(Capture(harvested.png, origin, url, harvested.screen.scale, harvested.screen), records)
