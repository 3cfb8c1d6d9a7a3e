"""The server on a machine that runs out of disk or memory."""

import base64
import json
import random
import resource
import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image
from support import SIC, ask, claiming_size, encoded, plain_png, sic_server, stored
from websockets import ConnectionClosed

from sic.agent.server.listener import MAX_MESSAGE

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
