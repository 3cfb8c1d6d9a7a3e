"""sic harvest, review, import, export and data."""

import sys
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sic.grounding.errors import SicError

if TYPE_CHECKING:
    from sic.recorder.store.records import Store

app = typer.Typer()
data = typer.Typer(help="See how much is stored, and delete it.", no_args_is_help=True)
app.add_typer(data, name="data")
LoginState = Annotated[
    Path | None, typer.Option(exists=True, dir_okay=False, help="A login saved as Playwright's storage state.")
]


class Format(StrEnum):
    JSONL = "jsonl"
    COCO = "coco"
    YOLO = "yolo"


def open_store() -> Store:
    from sic.grounding.settings import Settings
    from sic.recorder.store.records import Store

    return Store(Settings.load())


@app.command()
def harvest(
    sources: Annotated[list[str], typer.Argument(help="URLs, HTML or MHTML files, or folders of them.")],
    out: Annotated[Path | None, typer.Option(help="Write a folder to train on, and store nothing.")] = None,
    screens: Annotated[int, typer.Option(min=1, help="At most this many from each page.")] = 5,
    width: Annotated[int, typer.Option(min=200, max=3840)] = 1280,
    height: Annotated[int, typer.Option(min=200, max=2160)] = 720,
    scale: Annotated[float, typer.Option(min=0.5, max=3, help="Device pixel ratio.")] = 1,
    state: LoginState = None,
) -> None:
    """Label pages from their DOM, as training data."""
    import hashlib

    from playwright.sync_api import Error as BrowserError
    from playwright.sync_api import sync_playwright

    from sic.recorder.corpus.build import write_labelled_sets
    from sic.recorder.harvest import chromium, sites
    from sic.recorder.harvest.harvester import Harvester

    urls = [url for source in sources for url in sites.addresses(source)]
    store, failures = None if out else open_store(), 0
    with sync_playwright() as playwright:
        harvester = Harvester(
            chromium.launch(playwright).new_page(no_viewport=True, storage_state=chromium.login_state(state))
        )
        harvester.resize(width, height, scale)
        for url in urls:
            try:
                found = list(sites.screens_of(harvester, url, screens))
            except (BrowserError, SicError) as error:
                print(f"sic: {url}: {str(error).splitlines()[0]}", file=sys.stderr)
                failures += 1
                continue
            for harvested in found:
                if out:
                    harvested.save(out / f"{hashlib.sha256(harvested.png).hexdigest()[:20]}.png")
                elif store:
                    sites.keep(store, harvested, harvester.page.url)
            print(f"{url}: {len(found)} screens, {sum(len(h.screen.items) for h in found)} elements")
    if out and failures < len(urls):
        write_labelled_sets(out)
    raise typer.Exit(1 if failures else 0)


@app.command()
def review(
    port: Annotated[int, typer.Option(min=0, max=65535, help="Default: any free one.")] = 0,
    open_browser: Annotated[bool, typer.Option("--open/--no-open")] = True,
) -> None:
    """Confirm and correct records in a local page."""
    import webbrowser
    from urllib.parse import quote

    from sic.grounding.settings import Settings
    from sic.recorder.review import ReviewServer
    from sic.recorder.store.home import token

    with ReviewServer(open_store(), token(Settings.load()), port) as server:
        address = f"http://127.0.0.1:{server.server_port}/#{quote(server.token)}"
        print(f"Reviewing at {address}", flush=True)
        if open_browser:
            webbrowser.open(address)
        server.serve_forever()


@app.command("import")
def import_(
    labels: Annotated[Path, typer.Argument(exists=True, dir_okay=False)],
    images: Annotated[
        Path | None, typer.Option(exists=True, file_okay=False, help="ScreenSpot's image folder.")
    ] = None,
) -> None:
    """Add a labelled set, or one of ScreenSpot's annotation files."""
    from sic.recorder.store.importing import import_file

    read, added = import_file(open_store(), labels, images)
    print(f"Imported {added} of {read} rows." + " The rest were there already." * (added < read))


@app.command()
def export(
    folder: Path,
    format_: Annotated[Format, typer.Option("--format")] = Format.JSONL,
    all_: Annotated[bool, typer.Option("--all", help="Add predictions that nobody has reviewed.")] = False,
) -> None:
    """Write the trusted records as a data set."""
    from sic.recorder import exports

    print(exports.export(open_store(), folder, format_.value, all_))


@data.command()
def usage() -> None:
    """Show disk use, and the records by site and status."""
    from sic.recorder.store import records as store

    with (database := open_store().database).reading() as session:
        screenshots, size = store.usage(session)
        print(f"{database.name}: {screenshots} screenshots, {size / 1e6:.1f} MB")
        for site, status, count in store.census(session):
            print(f"{count:8} {status:10} {site or '(no site)'}")


@data.command()
def delete(
    older_than: Annotated[float | None, typer.Option(min=0, max=36_500, metavar="DAYS")] = None,
    site: Annotated[str | None, typer.Option(help="A host, as `sic data usage` lists it.")] = None,
    status: str | None = None,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask.")] = False,
) -> None:
    """Delete the records that meet every condition given, and their screenshots."""
    from datetime import UTC, datetime, timedelta

    from sic.recorder.store.records import Filter, census
    from sic.recorder.store.tables import Status

    if status and status not in list(Status):
        raise typer.BadParameter(f"must be one of {', '.join(Status)}", param_hint="--status")
    before = None if older_than is None else datetime.now(UTC) - timedelta(older_than)
    if not (conditions := Filter(site, status, before=before).conditions()):
        raise typer.BadParameter("give --older-than, --site or --status. `--older-than 0` is everything.")
    store = open_store()
    with store.database.reading() as session:
        count = sum(count for *_, count in census(session, *conditions))
    if count and not yes:
        typer.confirm(f"Delete {count} records?", abort=True)
    print(f"Deleted {store.delete(*conditions)} records.")
