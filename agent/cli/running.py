"""sic serve, token, extension and mcp."""

from pathlib import Path
from typing import Annotated, Literal

import typer

app = typer.Typer()
DEFAULT_PORT = 8765


@app.command()
def serve(
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 picks a free one.")] = DEFAULT_PORT,
    record: Annotated[bool, typer.Option(help="Store each answer as training data.")] = True,
) -> None:
    """Answer over a websocket on 127.0.0.1."""
    import asyncio
    import signal
    from contextlib import suppress

    from sic.agent.finding.service import Service
    from sic.agent.server.listener import Server
    from sic.grounding.settings import Settings
    from sic.recorder.store.home import token

    settings = Settings.load()
    service = Service(settings.model_copy(update={"record": record and settings.record}))
    service.grounder.load()
    recording = f"Recording to {service.store.database.name}." if service.settings.record else "Not recording."

    async def until_stopped() -> None:
        stop = asyncio.Event()
        with suppress(NotImplementedError):  # Windows has only Ctrl+C, which asyncio handles
            for number in (signal.SIGINT, signal.SIGTERM):
                asyncio.get_running_loop().add_signal_handler(number, stop.set)
        async with Server(service, token(settings)).running(port) as bound:
            print(f"Listening on ws://127.0.0.1:{bound}\n{recording} `sic token` prints the token.", flush=True)
            await stop.wait()

    asyncio.run(until_stopped())


@app.command("token")
def print_token() -> None:
    """Print the token that clients need."""
    from sic.grounding.settings import Settings
    from sic.recorder.store.home import token

    print(token(Settings.load()))


@app.command()
def extension(path: Annotated[bool, typer.Option("--path", help="Print only the extension's folder.")] = False) -> None:
    """Explain how to load and pair the browser extension."""
    from importlib.resources import files

    folder = Path(str(files("sic.extension") / "manifest.json")).resolve().parent
    print(
        folder
        if path
        else f"""1. Run `sic serve`, and leave it running.
2. Open chrome://extensions or edge://extensions, and turn on Developer mode.
3. Choose "Load unpacked", and pick this folder:
     {folder}
4. Click SIC in the toolbar, or press Alt+Shift+S.
5. Paste what `sic token` prints into Token, and press Connect. This is needed once."""
    )


@app.command()
def mcp(
    folder: Annotated[
        Path, typer.Option(exists=True, file_okay=False, help="Where it may upload from and save to.")
    ] = Path(),
    base_url: Annotated[str | None, typer.Option(help='What "open /path" starts from.')] = None,
    browser: Annotated[Literal["chromium", "firefox", "webkit"], typer.Option()] = "chromium",
    headed: Annotated[bool, typer.Option("--headed", help="Show the browser.")] = False,
) -> None:
    """Serve SIC to a coding assistant, over standard input and output."""
    from sic.agent.assistants.session import Session
    from sic.agent.assistants.tools import serve

    serve(Session(folder, base_url, browser, headed))
