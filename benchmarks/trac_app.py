"""A Trac project with some tickets in it. Trac is in no training source."""

import json
import random
import subprocess
import venv
from contextlib import contextmanager

from common import SCRATCH
from support import await_port, free_port

ADD_TICKETS = """
import json, sys
from trac.env import Environment
from trac.ticket.model import Ticket
env = Environment(sys.argv[1])
for fields in json.loads(sys.argv[2]):
    ticket = Ticket(env)
    ticket.populate(fields)
    ticket.insert()
    ticket.save_changes("kim", "I can reproduce this.")
"""
FAULTS = ["Crash in", "Slow", "Wrong totals in", "Translate", "Add tests for", "Broken layout of", "Document"]
PARTS = ["the importer", "monthly reports", "the login form", "PDF export", "the scheduler", "user search"]


@contextmanager
def trac():
    tools, project, port, rng = SCRATCH / "trac/bin", SCRATCH / "project", free_port(), random.Random(0)
    venv.create(tools.parent, with_pip=True)
    # Trac 1.6 reads a number that Python 3.14 has dropped.
    (packages,) = tools.parent.glob("lib/python*/site-packages")
    (packages / "trac_sqlite.pth").write_text("import sqlite3; sqlite3.version_info = (2, 6, 0)\n")
    tickets = [
        {
            "summary": (summary := f"{fault} {part}"),
            "description": f"{summary}, seen since the last release.",
            "reporter": rng.choice(["kim", "lee", "sam"]),
            "owner": rng.choice(["ana", "raj"]),
            "status": rng.choice(["new", "assigned"]),
            "type": rng.choice(["defect", "enhancement", "task"]),
            "priority": rng.choice(["critical", "major", "minor"]),
            "milestone": f"milestone{rng.randint(1, 4)}",
            "component": f"component{rng.randint(1, 2)}",
        }
        for fault, part in rng.sample([(fault, part) for fault in FAULTS for part in PARTS], 24)
    ]
    for command in (
        [tools / "pip", "install", "trac==1.6", "setuptools<80"],
        [tools / "trac-admin", project, "initenv", "Ledger", "sqlite:db/trac.db"],
        [tools / "trac-admin", project, "permission", "add", "anonymous", "TRAC_ADMIN"],
        [tools / "python", "-c", ADD_TICKETS, project, json.dumps(tickets)],
    ):
        subprocess.run(command, check=True, capture_output=True)
    command = [tools / "tracd", "-s", "-b", "127.0.0.1", "-p", str(port), project]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            await_port(port)
            yield f"http://127.0.0.1:{port}"
        finally:
            process.kill()
