"""Real widget libraries, served from this folder. `make test` installs them."""

from functools import partial
from http.server import SimpleHTTPRequestHandler
from pathlib import Path

import pytest
from support import ThreadedServer


class Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@pytest.fixture(scope="session")
def libraries():
    with ThreadedServer(("127.0.0.1", 0), partial(Quiet, directory=Path(__file__).parent)) as server:
        yield f"http://127.0.0.1:{server.server_port}"
