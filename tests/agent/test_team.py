"""Two servers behind nginx with TLS, sharing one PostgreSQL: the set-up of docs/team.md."""

import os
import shutil
import ssl
import subprocess
import tempfile
from contextlib import ExitStack
from pathlib import Path

import pytest
from support import ROOT, TOKEN, ask, await_port, free_port, sic, sic_server
from websockets.sync.client import connect

POSTGRES = next(Path("/usr/lib/postgresql").glob("*/bin"), None)
pytestmark = pytest.mark.skipif(
    not (POSTGRES and (POSTGRES / "initdb").exists() and shutil.which("nginx")),
    reason="needs Debian's postgresql and nginx",
)


@pytest.fixture
def database():
    user = "postgres" if os.geteuid() == 0 else None
    with tempfile.TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, user)
        port = free_port()

        def run(program, *arguments):
            subprocess.run(
                [POSTGRES / program, "-D", f"{folder}/data", *arguments],
                user=user,
                cwd=folder,
                check=True,
                stdout=subprocess.DEVNULL,
            )

        run("initdb", "-U", "sic", "-A", "trust", "-E", "UTF8", "--no-sync")
        run("pg_ctl", "-o", f"-p {port} -k {folder} -h 127.0.0.1", "-l", f"{folder}/log", "start")
        yield f"postgresql://sic@127.0.0.1:{port}/postgres"
        run("pg_ctl", "-m", "immediate", "stop")


def test_a_team_shares_one_store(database, demo, tmp_path):
    key, certificate, port = tmp_path / "sic.key", tmp_path / "sic.crt", free_port()
    subprocess.run(
        ["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=localhost", "-addext", "subjectAltName=DNS:localhost", "-keyout", key, "-out", certificate],
        check=True, capture_output=True,
    )  # fmt: skip
    with ExitStack() as stack:
        servers = [stack.enter_context(sic_server(tmp_path / name, SIC_DATABASE=database)) for name in "ab"]
        site = (
            (ROOT / "examples/nginx.conf")
            .read_text()
            .replace("/etc/ssl/sic", str(tmp_path))
            .replace("listen 443", f"listen 127.0.0.1:{port}")
        )
        for default, server in zip(("127.0.0.1:8765", "127.0.0.1:8766"), servers, strict=True):
            site = site.replace(default, server.url.removeprefix("ws://"))
        (tmp_path / "nginx.conf").write_text(
            f"daemon off; pid {tmp_path}/pid; events {{}} http {{ access_log off; {site} }}"
        )
        nginx = stack.enter_context(subprocess.Popen(["nginx", "-c", tmp_path / "nginx.conf", "-e", "stderr"]))
        stack.callback(nginx.terminate)
        await_port(port)

        def record(sentence):
            with connect(
                f"wss://localhost:{port}", ssl=ssl.create_default_context(cafile=certificate), proxy=None
            ) as client:
                ask(client, type="hello", token=TOKEN)
                return ask(client, type="ground", image=demo[0], instruction=sentence)["record"]

        assert record("click Orders") == record("click Orders") == 1
        servers[0].process.kill()
        servers[0].process.wait()
        assert [record("click Help"), record("click Catalogue")] == [2, 3]
    environment = os.environ | {"SIC_DATABASE": database}
    assert "Exported 3 records" in sic("export", tmp_path / "out", "--all", env=environment).stdout
    assert [path.read_bytes() for path in (tmp_path / "out/images").iterdir()] == [demo[0]]
    assert "Deleted 3" in sic("data", "delete", "--older-than", 0, "--yes", env=environment).stdout
    assert "0 screenshots" in sic("data", "usage", env=environment).stdout
