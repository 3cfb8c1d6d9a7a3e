"""sic serve, token, run and extension."""

from pathlib import Path
from typing import Annotated

import typer

from sic.agent.cli.data import LoginState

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
def run(
    files: Annotated[list[Path], typer.Argument(exists=True, dir_okay=False, help="Step files and .feature files.")],
    base_url: Annotated[str | None, typer.Option(help='What "open /path" is relative to.')] = None,
    timeout: Annotated[float | None, typer.Option(min=0, metavar="MS", help="For each step. Default: 5000.")] = None,
    report: Annotated[Path, typer.Option(dir_okay=False)] = Path("sic-report.html"),
    junit: Annotated[Path | None, typer.Option(dir_okay=False, help="Also write JUnit XML.")] = None,
    state: LoginState = None,
    save_state: Annotated[Path | None, typer.Option(dir_okay=False, help="Save the login for --state.")] = None,
    headed: Annotated[bool, typer.Option("--headed", help="Show the browser.")] = False,
) -> None:
    """Run steps in Chromium. SIC_SECRET_NAME fills {name}. Exits with 1 if a step fails."""
    from playwright.sync_api import sync_playwright

    from sic.agent.reports.report import write_html, write_junit
    from sic.agent.runners.files import Runner, check_wording
    from sic.agent.runners.scenarios import read_scenarios
    from sic.agent.secrets import from_environment
    from sic.grounding.settings import Settings
    from sic.recorder.harvest import chromium

    scenarios = [scenario for file in files for scenario in read_scenarios(file)]
    for scenario in [] if Settings.load().llm_url else scenarios:
        check_wording(scenario)
    with sync_playwright() as playwright:
        runner = Runner(
            chromium.launch(playwright, headed),
            from_environment(),
            base_url,
            timeout,
            chromium.login_state(state),
            save_state,
        )
        results = [runner.run(scenario) for scenario in scenarios]
    write_html(report, results)
    if junit:
        write_junit(junit, results)
    failed = sum(not result["passed"] for result in results)
    print(f"{len(results) - failed} passed, {failed} failed. Report: {report}")
    raise typer.Exit(1 if failed else 0)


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
