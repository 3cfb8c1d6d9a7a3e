"""The processes that run scenarios. The one that reports holds no browser, so it outlives any of them, and Ctrl+C."""

import multiprocessing
import os
import signal
import traceback
from collections import deque
from collections.abc import Generator
from contextlib import suppress
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess

from sic.agent.reports.results import Failure
from sic.agent.runners.jobs import Ending, Job, News, Options, Stop
from sic.agent.secrets import Values, from_environment
from sic.grounding.errors import SicError


def results(waiting: deque[Job], options: Options, count: int) -> Generator[tuple[Job, News]]:
    """The news of each job as it comes. Jobs may be added to `waiting` meanwhile."""
    count = min(count, len(waiting))
    processes: dict[Connection, BaseProcess] = {}
    busy: dict[Connection, Job] = {}
    try:
        while waiting or busy:
            while waiting and len(busy) < count:
                pipe = next((pipe for pipe in processes if pipe not in busy), None) or _start(processes, options, count)
                busy[pipe] = waiting.popleft()
                with suppress(ConnectionError):  # found out below
                    pipe.send(busy[pipe])
            ready = wait(list(busy))
            for pipe, job in [(pipe, job) for pipe, job in busy.items() if pipe in ready]:
                try:
                    news: News = pipe.recv()
                except EOFError, ConnectionError:
                    lost = processes.pop(pipe)
                    lost.join()
                    news = News(_error(job, f"The worker crashed, with exit code {lost.exitcode}."))
                if isinstance(news.event, Stop):
                    raise SicError(news.event.code, news.event.message)
                if isinstance(news.event, Ending):
                    del busy[pipe]
                yield job, news
    finally:
        for pipe, process in processes.items():
            if pipe in busy:
                process.kill()  # Playwright's driver then closes the browser
            else:
                with suppress(ConnectionError):
                    pipe.send(None)
        for process in processes.values():
            process.join()


def _start(processes: dict[Connection, BaseProcess], options: Options, count: int) -> Connection:
    ours, theirs = multiprocessing.Pipe()
    processes[ours] = multiprocessing.get_context("spawn").Process(target=_work, args=(theirs, options, count))
    processes[ours].start()
    theirs.close()
    return ours


def _error(job: Job, message: str, details: str = "") -> Ending:
    return Ending(Failure(place=str(job.scenario.path), message=message, details=details, step=None), is_error=True)


def _work(pipe: Connection, options: Options, count: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    os.environ["SIC_WORKERS"] = str(count)
    from playwright.sync_api import sync_playwright

    from sic.agent.runners.files import Runner

    parent, scrub = multiprocessing.parent_process(), Values(from_environment()).scrub
    assert parent
    with sync_playwright() as playwright:
        try:
            runner = Runner(playwright, options)
            while parent.sentinel not in wait([pipe, parent.sentinel]) and (job := pipe.recv()):
                try:
                    ending = runner.run(job, lambda step: pipe.send(News(step, runner.album.take())))
                except SicError:
                    raise
                except Exception as error:
                    ending = _error(job, scrub(f"{type(error).__name__}: {error}"), scrub(traceback.format_exc()))
                pipe.send(News(ending, runner.album.take(wait=True)))
        except SicError as error:
            pipe.send(News(Stop(error.code, str(error))))
