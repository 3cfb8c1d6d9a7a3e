"""Real servers and processes for the tests."""

import base64
import io
import json
import os
import signal
import socket
import struct
import subprocess
import sys
import threading
import time
import zlib
from contextlib import contextmanager
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from pathlib import Path

from PIL import Image
from sqlmodel import select
from websockets.sync.client import connect

from sic.grounding.settings import Settings
from sic.recorder.harvest.chromium import QUIET_FLAGS, chosen_chromium
from sic.recorder.store.records import Store
from sic.recorder.store.tables import Record, Screenshot

ROOT = Path(__file__).parent.parent
DEMO_PAGE = ROOT / "examples/demo/page.html"
SIC = str(Path(sys.executable).with_name("sic"))
TOKEN = "a-token-for-tests"
STYLE = """<!doctype html><meta charset=utf-8><style>body{font:15px/1.6 sans-serif;margin:24px}
button,input,select,textarea{font:inherit;margin:5px}button{padding:5px 14px}td,th{padding:4px 16px;text-align:left}</style>
<script>clicks=[];addEventListener('click',e=>clicks.push(e.composedPath()[0].id))</script>"""


class _Quiet(BaseHTTPRequestHandler):
    def reply(self, body, kind, status=200):
        self.send_response(status)
        self.send_header("Content-Type", kind)
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *_):
        pass


class ThreadedServer(ThreadingHTTPServer):
    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class Site(ThreadedServer):
    """Serves pages on loopback. Its two host names are two origins."""

    def __init__(self):
        pages = self.pages = {}
        self._numbers = count()

        class Handler(_Quiet):
            def do_GET(self):
                html, delay = pages.get(self.path.partition("?")[0], (None, 0))
                time.sleep(delay)
                self.reply(html or "Not found", "text/html", 200 if html else 404)

        super().__init__(("127.0.0.1", 0), Handler)

    def add(self, html, host="127.0.0.1", delay=0, style=STYLE):
        path = f"/{next(self._numbers)}"
        self.pages[path] = style + html, delay
        return f"http://{host}:{self.server_port}{path}"


class FakeModel(ThreadedServer):
    """An OpenAI-compatible service that gives the replies it is handed. A number is an HTTP error, and bytes are a whole body."""

    def __init__(self, *replies):
        requests, waiting = [], list(replies)

        class Handler(_Quiet):
            def do_POST(self):
                requests.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
                reply = waiting.pop(0) if len(waiting) > 1 else waiting[0]
                reply = reply(requests[-1]) if callable(reply) else reply
                if isinstance(reply, int):
                    return self.reply("{}", "application/json", reply)
                if isinstance(reply, bytes):
                    return self.reply(reply.decode(), "application/json")
                content = reply if isinstance(reply, str) else json.dumps(reply)
                self.reply(json.dumps({"choices": [{"message": {"content": content}}]}), "application/json")

        super().__init__(("127.0.0.1", 0), Handler)
        self.requests, self.url = requests, f"http://127.0.0.1:{self.server_port}/v1"


@dataclass
class Served:
    url: str
    home: Path
    process: subprocess.Popen

    @contextmanager
    def client(self):
        with connect(self.url, max_size=None, proxy=None) as websocket:
            assert ask(websocket, type="hello", token=TOKEN)["type"] == "ready"
            yield websocket


@contextmanager
def sic_server(home, *options, port=0, **environment):
    environment = os.environ | {"SIC_HOME": str(home), "SIC_TOKEN": TOKEN} | environment
    command = [SIC, "serve", "--port", str(port), *options]
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield Served(process.stdout.readline().split()[-1], home, process)
        finally:
            process.kill()


@contextmanager
def django_admin(bug=""):
    port = free_port()
    command = [sys.executable, ROOT / "examples/django_admin/manage.py", str(port)]
    with subprocess.Popen(
        command,
        env=os.environ | {"SHOP_BUG": bug},
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        preexec_fn=hear_ctrl_c,
    ) as process:
        try:
            await_port(port)
            yield f"http://127.0.0.1:{port}"
        finally:
            process.send_signal(2)


class Panel:
    """The extension's side panel."""

    def __init__(self, page):
        self.page, self.status = page, page.get_by_role("status")

    @classmethod
    @contextmanager
    def launched(cls, playwright, flags=(), no_viewport=True, **options):
        folder = sic("extension", "--path").stdout.strip()
        flags = [
            *QUIET_FLAGS,
            *flags,
            f"--disable-extensions-except={folder}",
            f"--load-extension={folder}",
            "--window-size=800,640",
        ]
        browser = {"executable_path": chosen_chromium()} if chosen_chromium() else {"channel": "chromium"}
        with playwright.chromium.launch_persistent_context(
            "", args=flags, no_viewport=no_viewport, **browser, **options
        ) as context:
            worker = (context.service_workers or [context.wait_for_event("serviceworker")])[0]
            context.pages[0].goto(worker.url.replace("worker.js", "panel.html"))
            yield cls(context.pages[0])

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def pair(self, url, token):
        self.page.locator("#pairing").evaluate("pairing => pairing.open = true")
        self.page.get_by_label("Server").fill(url)
        self.page.get_by_label("Token").fill(token)
        self.button("Connect").click()

    def open(self, url):
        tab = self.page.context.new_page()
        tab.goto(url)
        return tab

    def do(self, sentence, key="Enter"):
        self.page.get_by_label("Do this").fill(sentence)
        self.page.get_by_label("Do this").press(key)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def await_port(port):
    for _ in range(600):
        with socket.socket() as attempt:
            if attempt.connect_ex(("127.0.0.1", port)) == 0:
                return
        time.sleep(0.05)
    raise TimeoutError(f"nothing listens on {port}")


def ask(websocket, **message):
    if isinstance(message.get("image"), bytes):
        message["image"] = base64.b64encode(message["image"]).decode()
    websocket.send(json.dumps(message))
    return json.loads(websocket.recv(60))


def sic(*arguments, **options):
    return subprocess.run([SIC, *map(str, arguments)], capture_output=True, text=True, check=False, **options)


def encoded(image, format_="PNG", **options):
    buffer = io.BytesIO()
    image.save(buffer, format_, **options)
    return buffer.getvalue()


def plain_png(shade=0, size=(200, 100)):
    return encoded(Image.new("RGB", size, (shade % 256, shade // 256, 90)))


def stored(home, table=Record):
    database = Store(Settings().model_copy(update={"home": home})).database
    with database.reading() as session:
        rows = list(session.exec(select(table)))
    database.close()
    return rows


def stored_images(home):
    return [screenshot.data for screenshot in stored(home, Screenshot)]


def claiming_size(width, height):
    png = plain_png()
    header = b"IHDR" + struct.pack(">II", width, height) + png[24:29]
    return png[:12] + header + struct.pack(">I", zlib.crc32(header)) + png[33:]


def hear_ctrl_c():
    """A job in a shell's background ignores it, and so would its children."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)
