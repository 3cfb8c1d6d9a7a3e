import base64
import json
import signal
import subprocess
import sys
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import ROOT, TOKEN, ask, claiming_size, plain_png, sic_server, stored, stored_images
from websockets import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from sic.agent.server.listener import MAX_MESSAGE, MAX_WAITING
from sic.grounding.boxes import holds


def test_an_answer_is_recorded_before_it_is_sent(server, demo):
    with server.client() as client:
        found = ask(client, type="ground", id=7, image=demo[0], instruction="type hunter2 in the name field")
        by_ocr = ask(client, type="ground", id="b", image=demo[0], instruction="click Download invoice", method="ocr")
    assert (found["id"], found["found"], found["method"], found["category"]) == (7, True, "direct", "text_field")
    assert holds(demo[1]["#name"], found["point"])
    assert (by_ocr["id"], by_ocr["found"], by_ocr["bbox"], by_ocr["reason"], by_ocr["method"]) == (
        "b",
        False,
        None,
        "absent",
        "ocr",
    )
    records = {record.id: record for record in stored(server.home)}
    record = records[found["record"]]
    assert (record.instruction, list(record.bbox), record.status) == (
        "type {value} in the name field",
        found["bbox"],
        "predicted",
    )
    assert records[by_ocr["record"]].refusal == "absent"
    assert stored_images(server.home).count(demo[0]) == 1
    assert not any(b"hunter2" in path.read_bytes() for path in server.home.iterdir())


def test_bad_input_names_its_cause_and_the_connection_goes_on(server, demo):
    good = {"type": "ground", "id": 1, "image": demo[0], "instruction": "click Send request"}
    cases = [
        ({"image": b""}, "bad_image", "empty"),
        ({"image": demo[0][:2000]}, "bad_image", "cut short"),
        ({"image": b"GIF89a" * 9}, "bad_image", "PNG, JPEG or WebP"),
        ({"image": "%%%"}, "bad_image", "base64"),
        ({"image": claiming_size(5000, 5000)}, "image_too_large", "limit"),
        ({"image": claiming_size(90_000, 90_000)}, "image_too_large", "limit"),
        ({"instruction": "  "}, "bad_instruction", "blank"),
        ({"instruction": 5}, "bad_request", "instruction"),
        ({"method": "magic"}, "bad_request", "method"),
        ({"method": "vlm"}, "bad_setting", "vlm_url"),
        ({"scale": 0}, "bad_request", "scale"),
        ({"type": "dance"}, "bad_request", "dance"),
    ]
    with server.client() as client:
        for change, code, cause in cases:
            reply = ask(client, **good | change)
            assert (reply["type"], reply["id"], reply["code"], cause in reply["message"]) == ("error", 1, code, True), (
                reply
            )
        for text in ('{"type": ', "[1]", b"\x89PNG", "[" * 100_000):
            client.send(text)
            assert json.loads(client.recv())["code"] == "bad_json"
        assert ask(client, **good)["found"]


def test_any_json_gets_a_clean_reply(server):
    values = st.recursive(
        st.none()
        | st.booleans()
        | st.integers()
        | st.floats(allow_nan=False, allow_infinity=False)
        | st.text(max_size=8),
        lambda inner: st.lists(inner, max_size=4),
        max_leaves=5,
    )
    image = st.just(base64.b64encode(plain_png(size=(8, 8))).decode())
    fields = dict.fromkeys(
        ["instruction", "scale", "within", "url", "record", "bbox", "confidence", "steps", "format"], values
    )
    optional = fields | {"image": image | values, "status": st.just("corrected"), "method": st.just("ocr")}
    with server.client() as client:

        @given(
            st.fixed_dictionaries(
                {"type": st.sampled_from(["ground", "read", "record", "judge", "script"]) | values}, optional=optional
            )
        )
        def check(message):
            assert ask(client, **message).get("code") != "internal"

        check()


@pytest.mark.parametrize(
    "hello", [{"type": "hello", "token": "wröng"}, {"type": "hello"}, {"type": "ground", "token": TOKEN}]
)
def test_the_token_is_needed(server, hello):
    with connect(server.url, proxy=None) as client:
        assert ask(client, **hello)["code"] == "unauthorized"
        with pytest.raises(ConnectionClosed):
            client.recv(10)


@pytest.mark.parametrize("origin", ["https://example.com", "http://127.0.0.1:8000", "null"])
def test_web_pages_are_refused(server, origin):
    with pytest.raises(InvalidStatus, match="403"):
        connect(server.url, origin=origin, proxy=None)


def test_an_oversized_message_closes_only_its_connection(server):
    with server.client() as client, pytest.raises(ConnectionClosed):
        client.send("x" * (MAX_MESSAGE + 1))
        client.recv(10)
    with urllib.request.urlopen(server.url.replace("ws:", "http:") + "/health") as health:
        assert health.read() == b"ok\n"


def test_32_clients_are_served_beside_a_silent_one_and_a_flood_gets_busy(server, demo):
    with ExitStack() as stack:
        stack.enter_context(connect(server.url, proxy=None))
        clients = [stack.enter_context(server.client()) for _ in range(MAX_WAITING + 30)]
        with ThreadPoolExecutor(32) as pool:
            replies = pool.map(
                lambda client: ask(client, type="ground", image=demo[0], instruction="click Orders"), clients[:32]
            )
            assert [reply["found"] for reply in replies] == [True] * 32
        slow = [base64.b64encode(plain_png(shade, (2000, 1400))).decode() for shade in range(3)]
        for number, client in enumerate(clients):
            client.send(json.dumps({"type": "read", "image": slow[min(number, 2)]}))
        replies = [json.loads(client.recv(60)) for client in clients]
    assert {reply.get("code", reply["type"]) for reply in replies} == {"screen", "busy"}


def test_no_record_stores_nothing_and_sigterm_finishes_what_is_in_flight(tmp_path, demo):
    with sic_server(tmp_path / "home", "--no-record") as server, server.client() as client:
        client.send(
            json.dumps({"type": "ground", "image": base64.b64encode(demo[0]).decode(), "instruction": "click Orders"})
        )
        client.ping().wait(10)
        server.process.send_signal(signal.SIGTERM)
        reply = json.loads(client.recv(30))
        assert (reply["found"], reply["record"], server.process.wait(30)) == (True, None, 0)
    assert not (tmp_path / "home").exists()


def test_the_demo(tmp_path):
    done = subprocess.run(
        [sys.executable, ROOT / "examples/demo/demo.py", tmp_path], capture_output=True, text=True, check=True
    )
    assert "Thank you, john." in done.stdout
    assert "Delete account: absent" in done.stdout
    assert (tmp_path / "boxes.png").is_file()
    assert len(stored(tmp_path / "home")) == 5
