"""The server on a machine that runs out of disk or memory, or whose database is locked."""

import base64
import json
import random
import resource
import sqlite3
import subprocess
import sys
import time
import urllib.request
from contextlib import ExitStack, closing
from pathlib import Path
from urllib.error import HTTPError

import pytest
from PIL import Image
from support import SIC, ask, claiming_size, encoded, plain_png, sic_server, stored
from websockets import ConnectionClosed

from sic.agent.server.listener import MAX_MESSAGE
from sic.recorder.store.records import Capture, known
from sic.recorder.store.tables import Status

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="sets a running process's limits")


def test_a_full_disk_is_named_and_loses_nothing(tmp_path):
    noise = encoded(Image.frombytes("RGB", (300, 300), random.Random(0).randbytes(270_000)))
    with sic_server(tmp_path) as server, server.client() as client:
        first = ask(client, type="ground", image=plain_png(), instruction="click Save")["record"]
        # No file may grow, as on a full disk.
        room = max(path.stat().st_size for path in tmp_path.iterdir())
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (room, resource.RLIM_INFINITY))
        refused = ask(client, type="ground", image=noise, instruction="click Open")
        assert (refused["code"], str(tmp_path) in refused["message"], "disk" in refused["message"]) == (
            "storage",
            True,
            True,
        )
        assert ask(client, type="ground", image=noise, instruction="click Open", record=False)["type"] == "result"
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)
        second = ask(client, type="ground", image=noise, instruction="click Open")["record"]
    assert [(r.id, r.instruction) for r in stored(tmp_path)] == [(first, "click Save"), (second, "click Open")]


@pytest.mark.parametrize("released", [False, True])
def test_deleting_frees_a_disk_with_not_a_byte_to_spare(store, home, tmp_path, released):
    for seed in range(12):
        noise = encoded(Image.frombytes("RGB", (300, 300), random.Random(seed).randbytes(270_000)))
        capture = Capture(noise, "agent", "http://old.test/" if seed < 10 else "http://new.test/")
        store.add(capture, [known("click Save", None, None, Status.PREDICTED)])
    store.database.close()
    if released:
        with closing(sqlite3.connect(home / "records.sqlite")) as connection:
            connection.executescript("""ALTER TABLE sic_record DROP first_box; ALTER TABLE sic_record DROP extra;
                UPDATE sic_version SET version_num = '1'; PRAGMA journal_mode = WAL""")
    (disk := tmp_path / "disk").mkdir()
    script = """mount -t tmpfs -o size=4m tmpfs "$0" && echo mounted && cp "$2"/records.sqlite "$0" || exit
        cat /dev/zero > "$0"/filler
        export SIC_HOME="$0"
        "$1" data usage && "$1" data delete --site old.test --yes && cp "$0"/records.sqlite "$2" """
    done = subprocess.run(["unshare", "-rm", "sh", "-c", script, disk, SIC, home], capture_output=True, text=True)
    if "mounted" not in done.stdout:
        pytest.skip("this machine allows no private mounts")
    assert "Deleted 10 records" in done.stdout, done.stderr
    assert [record.site for record in stored(home)] == ["new.test"] * 2
    assert (home / "records.sqlite").stat().st_size < 700_000


def test_a_locked_database_fails_the_health_check_and_holds_up_only_those_who_record(tmp_path):
    request = {"type": "ground", "image": base64.b64encode(plain_png()).decode(), "instruction": "click Save"}
    with sic_server(tmp_path) as server, ExitStack() as stack:
        health = server.url.replace("ws:", "http:") + "/health"
        looker, *recorders = (stack.enter_context(server.client()) for _ in range(9))
        assert ask(looker, **request, record=False)["type"] == "result"
        with closing(sqlite3.connect(tmp_path / "records.sqlite")) as other_program:
            other_program.execute("BEGIN EXCLUSIVE")
            start = time.monotonic()
            for client in recorders:
                client.send(json.dumps(request))
            with pytest.raises(HTTPError, match="503"):
                urllib.request.urlopen(health)
            assert ask(looker, **request, record=False)["type"] == "result"
            assert ask(looker, type="read", image=plain_png())["type"] == "screen"
            assert time.monotonic() - start < 8
            replies = [json.loads(client.recv(30)) for client in recorders]
            assert {(reply["code"], "locked" in reply["message"]) for reply in replies} == {("storage", True)}
            assert time.monotonic() - start < 19
        assert urllib.request.urlopen(health).status == 200
        assert ask(recorders[0], **request)["record"] == 1


@pytest.mark.parametrize("has_records", [False, True])
def test_a_read_only_disk_is_named(home, has_records):
    home.mkdir()
    if has_records:
        subprocess.run([SIC, "data", "usage"], check=True, capture_output=True)
    # Permissions do not bind root, but a mount does.
    script = 'mount --bind -o ro "$0" "$0" && echo mounted && exec "$1" data delete --older-than 0 --yes'
    done = subprocess.run(["unshare", "-rm", "sh", "-c", script, home, SIC], capture_output=True, text=True)
    if "mounted" not in done.stdout:
        pytest.skip("this machine allows no private mounts")
    assert (done.returncode, done.stderr.count("\n"), str(home) in done.stderr) == (2, 1, True), done.stderr
    assert "read-only" in done.stderr.lower()


def test_what_is_over_a_limit_is_refused_without_the_memory_for_it(tmp_path, demo):
    with sic_server(tmp_path) as server:
        with server.client() as client:
            assert ask(client, type="ground", image=demo[0], instruction="click Orders")["found"]
            status = Path(f"/proc/{server.process.pid}/status").read_text()
            used = int(status.partition("VmData:")[2].split()[0]) * 1024
            resource.prlimit(server.process.pid, resource.RLIMIT_DATA, (used + 40 * 2**20,) * 2)
            assert (
                ask(client, type="ground", image=claiming_size(9000, 9000), instruction="a")["code"]
                == "image_too_large"
            )
            assert ask(client, type="ground", image=demo[0], instruction="a " * 100_000)["code"] == "bad_instruction"
            with pytest.raises(ConnectionClosed) as closed:
                client.send(json.dumps({"type": "ground", "image": base64.b64encode(bytes(MAX_MESSAGE)).decode()}))
                client.recv(10)
            assert closed.value.rcvd is None or closed.value.rcvd.code == 1009
        with server.client() as client:
            assert ask(client, type="ground", image=demo[0], instruction="click Orders")["found"]
