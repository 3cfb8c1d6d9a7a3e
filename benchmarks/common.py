"""Benchmarks start the same real servers as the tests, in a data folder of their own."""

import os
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))
_scratch = tempfile.TemporaryDirectory()
SCRATCH = Path(_scratch.name)
os.environ["SIC_HOME"] = str(SCRATCH / "home")
os.environ["ORT_DISABLE_TELEMETRY"] = "1"


def seconds(call, *arguments, **options):
    start = time.perf_counter()
    call(*arguments, **options)
    return time.perf_counter() - start


@contextmanager
def reported(page, *arguments, **options):
    """An agent as the pytest fixture makes it: recording, and with pictures for the report."""
    from sic.agent import Agent
    from sic.agent.reports.pictures import Album

    album = Album()
    yield Agent(page, *arguments, on_step=album.step, **options)
    album.take(wait=True)


def spread(times):
    median, slow = np.percentile(times, [50, 95]) * 1000
    return f"median {median:.0f} ms, 95th percentile {slow:.0f} ms"


def measured(*arguments):
    start, process = (
        time.perf_counter(),
        subprocess.Popen([Path(sys.executable).with_name("sic"), *arguments], stdout=subprocess.DEVNULL),
    )
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    return f"{time.perf_counter() - start:.1f} s, {usage.ru_maxrss / 1024:.0f} MB"
