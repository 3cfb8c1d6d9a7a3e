"""sic run and sic check."""

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sic.agent.cli.data import LoginState
from sic.grounding.errors import SicError

if TYPE_CHECKING:
    from sic.agent.runners.preview import Preview

app = typer.Typer()
Files = Annotated[list[Path], typer.Argument(help="Step files, .feature files, and folders of them.")]
INTERRUPTED = 130


class Engine(StrEnum):
    chromium = "chromium"
    firefox = "firefox"
    webkit = "webkit"


@app.command()
def run(
    files: Files,
    base_url: Annotated[str | None, typer.Option(help='What "open /path" is relative to.')] = None,
    timeout: Annotated[float | None, typer.Option(min=0, metavar="MS", help="For each step. Default: 5000.")] = None,
    tags: Annotated[list[str] | None, typer.Option("--tags", "--tag", help='Such as "@smoke and not @slow".')] = None,
    workers: Annotated[int, typer.Option(min=1, help="How many scenarios run at once.")] = 1,
    retries: Annotated[int, typer.Option(min=0, help="More tries for a scenario that fails.")] = 0,
    browser: Engine = Engine.chromium,
    device: Annotated[str | None, typer.Option(help='One of Playwright\'s, such as "Pixel 7".')] = None,
    headed: Annotated[bool, typer.Option("--headed", help="Show the browser.")] = False,
    report: Annotated[Path, typer.Option(dir_okay=False, help="The HTML report.")] = Path("sic-report.html"),
    junit: Annotated[Path | None, typer.Option(dir_okay=False, help="Also write JUnit XML.")] = None,
    trace: Annotated[Path | None, typer.Option(file_okay=False, help="A folder for Playwright's traces.")] = None,
    state: LoginState = None,
    save_state: Annotated[Path | None, typer.Option(dir_okay=False, help="Save the login for --state.")] = None,
) -> None:
    """Run steps in a browser. SIC_SECRET_NAME fills {name}. Exits with 1 if a step fails."""
    import signal

    from sic.agent.reports.report import write_html, write_junit
    from sic.agent.reports.results import Run
    from sic.agent.runners.batch import Batch
    from sic.agent.runners.jobs import Options
    from sic.agent.runners.scenarios import SUFFIXES
    from sic.recorder.harvest.chromium import login_state

    for output in (report, junit, save_state):
        if output and output.suffix.lower() in SUFFIXES and output.is_file():
            raise SicError("bad_option", f"{output} may hold steps, so it is not written over.")
    results = Run()

    def write_reports() -> None:
        write_html(report, results)
        if junit:
            write_junit(junit, results)

    write_reports()  # whatever happens, the last run's are not taken for this one's
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        previews = _runnable(files, tags or [])
        options = Options(base_url, timeout, browser.value, device, headed, login_state(state), bool(save_state))
        Batch(results, options, min(workers, len(previews)), retries, trace, save_state).go(previews)
        results.stopped = ""
    except KeyboardInterrupt:
        results.stopped = "The run was interrupted."
    except (SicError, OSError) as error:
        results.stopped = f"The run stopped: {error}"
        raise
    finally:
        write_reports()
    counts = {"passed": 0, "failed": 0} | {str(verdict): count for verdict, count in results.counts.items()}
    for outcome in results.outcomes:
        if outcome.verdict in ("failed", "error", "flaky") and len(results.outcomes) > 1:
            print(f"{outcome.verdict.capitalize()}: {outcome.name}")
    print(f"{', '.join(f'{count} {verdict}' for verdict, count in counts.items())}. Report: {report}")
    raise typer.Exit(INTERRUPTED if results.stopped else 1 if counts["failed"] or "error" in counts else 0)


def _runnable(files: list[Path], tags: list[str]) -> list[Preview]:
    """A misspelt step is reported before any step has changed anything."""
    from sic.agent.runners.preview import Preview
    from sic.agent.runners.scenarios import files_in, read_scenarios
    from sic.agent.runners.tags import satisfies
    from sic.agent.secrets import from_environment
    from sic.agent.steps.wording import Wording
    from sic.grounding.settings import Settings

    scenarios = [scenario for file in files_in(files) for scenario in read_scenarios(file)]
    chosen = [scenario for scenario in scenarios if all(satisfies(scenario.tags, wanted) for wanted in tags)]
    if not chosen:
        known = ", ".join(sorted({f"@{tag}" for scenario in scenarios for tag in scenario.tags})) or "none"
        raise SicError("bad_option", f"No scenario has such tags. Their tags are: {known}.")
    settings = Settings.load()
    wording = Wording(settings)
    previews = [Preview(scenario, wording, from_environment()) for scenario in chosen]
    problems = [problem for preview in previews for problem in preview.problems]
    if problems and not settings.llm_url:
        raise SicError("bad_file", problems[0])
    return previews


@app.command()
def check(files: Files) -> None:
    """Show how each sentence is read, without a browser. Exits with 2 if one is not understood."""
    from sic.agent.runners.explaining import explain_line
    from sic.agent.runners.preview import Preview
    from sic.agent.runners.scenarios import files_in, read_scenarios
    from sic.agent.secrets import from_environment
    from sic.agent.steps.wording import Wording
    from sic.grounding.settings import Settings

    settings = Settings.load()
    wording, problems = Wording(settings), list[str]()
    for file in files_in(files):
        try:
            previews = [Preview(scenario, wording, from_environment()) for scenario in read_scenarios(file)]
        except SicError as error:
            problems.append(str(error))
            continue
        for preview in previews:
            print(preview.name)
            unread = "Left to the language model, as a goal." if settings.llm_url else "NOT UNDERSTOOD"
            for line, reading in preview.readings:
                first, *more = [unread] if isinstance(reading, SicError) else explain_line(line, reading)
                print(
                    f"{line.number:5}  {preview.scrub(first)}", *(f"{'':7}{preview.scrub(m)}" for m in more), sep="\n"
                )
            problems += [] if settings.llm_url else preview.problems
    if problems:
        raise SicError("bad_file", _without_repeats(problems))
    print("Every sentence is understood.")


def _without_repeats(problems: list[str]) -> str:
    """Each problem, and then the forms to use, which they share."""
    parts = [problem.partition(" These forms are:") for problem in problems]
    forms = [f"These forms are:{rest}" for _, _, rest in parts if rest]
    return "\n".join(dict.fromkeys([*(first for first, _, _ in parts), *forms]))
