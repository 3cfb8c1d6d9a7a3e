"""Mostly against a fake service: no vision model, and no capable LLM, can run here."""

import base64
import io
import json
import os

import pytest
from PIL import Image
from support import FakeModel, plain_png

from sic.grounding.boxes import holds
from sic.grounding.errors import SicError
from sic.grounding.grounder import Grounder
from sic.grounding.language.instruction import Instruction
from sic.grounding.methods.chat import ask
from sic.grounding.methods.ocr.llm import Wanted
from sic.grounding.settings import Settings

TYPING = Instruction.parse("type hunter2 in the email field")
WANTED = {"type": "text_field", "role": "email"}


def with_llm(model, image):
    return Grounder(Settings(matcher="llm", llm_url=model.url, llm_model="m")).ground(image, TYPING, "ocr")


def email_id(request):
    components = json.loads(request["messages"][1]["content"])["components"]
    return {"id": next(c["id"] for c in components if (c["type"], c["role"]) == ("text_field", "Email"))}


def test_the_llm_picks_from_the_list_and_never_sees_the_value(demo):
    with FakeModel(503, WANTED, "not json", email_id) as model:
        assert holds(demo[1]["#email"], with_llm(model, demo[0]).target.point)
    assert "hunter2" not in json.dumps(model.requests)
    assert "Runner bean" not in model.requests[-1]["messages"][0]["content"]
    assert -1 in model.requests[-1]["response_format"]["json_schema"]["schema"]["properties"]["id"]["enum"]


def test_an_id_outside_the_list_is_an_error(demo):
    with FakeModel(WANTED, {"id": 9999}) as model, pytest.raises(SicError, match="form asked for"):
        with_llm(model, demo[0])


def test_the_llm_may_refuse(demo):
    with FakeModel(WANTED, {"id": -1}) as model:
        assert with_llm(model, demo[0]).refusal == "absent"


def with_vlm(model, coordinates):
    settings = Settings(vlm_url=model.url, vlm_model="m", vlm_coordinates=coordinates)
    return Grounder(settings).ground(plain_png(size=(2000, 1000)), TYPING, "vlm")


def a_quarter_across_what_was_sent(request):
    sent = request["messages"][0]["content"][0]["image_url"]["url"].partition(",")[2]
    width, height = Image.open(io.BytesIO(base64.b64decode(sent))).size
    assert width % 28 == height % 28 == 0
    assert width * height <= 1280 * 28 * 28
    return f'{{"point_2d": [{width // 4}, {height // 2}]}}'


@pytest.mark.parametrize(
    ("coordinates", "reply"),
    [
        ("fractions", "(0.25, 0.5)"),
        ("thousandths", "click(start_box='<|box_start|>(250,500)<|box_end|>')"),
        ("thousandths", '{"bbox_2d": [200, 400, 300, 600]}'),
        ("pixels", "x1=500, y1=500."),
        ("resized", a_quarter_across_what_was_sent),
    ],
)
def test_each_coordinate_convention(coordinates, reply):
    with FakeModel(reply) as model:
        assert with_vlm(model, coordinates).target.point == pytest.approx((500, 500))
    assert "hunter2" not in json.dumps(model.requests)


def test_the_convention_is_never_guessed():
    with FakeModel("(250, 500)") as model:
        with pytest.raises(SicError, match="vlm_coordinates"):
            with_vlm(model, None)
        with pytest.raises(SicError, match="off the image"):
            with_vlm(model, "fractions")


def body(finish_reason="stop", **message):
    return json.dumps({"choices": [{"message": message, "finish_reason": finish_reason}]}).encode()


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (body("length", content='{"id": -1}'), "cut short"),
        (body("length", content="(250, 5"), "cut short"),
        (body("content_filter", content=None), "cut short"),
        (body(content=None, refusal="I will not."), "refused: I will not"),
        (body(content=" "), "empty reply"),
        (b'{"error": {"message": "Out of credit"}}', "Out of credit"),
        (b'{"choices": [{"error": {"message": "Upstream is down"}}]}', "Upstream is down"),
        (b'{"choices": []}', "empty reply"),
        (b"<html>Sign in</html>", "Check the address"),
        ("I'm sorry, I can't help with that.", "gave no point|form asked for"),
    ],
)
def test_less_than_an_answer_is_a_service_error_and_never_absent(reply, cause):
    with FakeModel(reply) as model:
        settings = Settings(llm_url=model.url, llm_model="m")
        for call in (lambda: with_vlm(model, "pixels"), lambda: ask(settings, "Choose.", "data", Wanted)):
            with pytest.raises(SicError, match=cause) as raised:
                call()
            assert raised.value.code == "model_service"


@pytest.mark.parametrize("reply", ["NONE", "None.", "The email field is not visible."])
def test_a_vision_model_may_say_that_nothing_fits(reply):
    with FakeModel(reply) as model:
        assert with_vlm(model, "pixels").refusal == "absent"


def test_nothing_is_sent_that_a_reasoning_model_refuses(demo):
    with FakeModel(WANTED, email_id, "(5, 5)") as model:
        with_llm(model, demo[0])
        with_vlm(model, "pixels")
    assert set().union(*model.requests) == {"model", "messages", "response_format"}


@pytest.mark.skipif(not os.environ.get("TEST_LLM_URL"), reason="set TEST_LLM_URL to a running llama.cpp server")
def test_a_real_server_answers_only_from_the_list(grounder, demo):
    settings = Settings(matcher="llm", llm_url=os.environ["TEST_LLM_URL"], llm_model="local", llm_timeout=120)
    answer = Grounder(settings).ground(demo[0], TYPING, "ocr")
    print(answer)
    assert answer.refusal == "absent" or answer.target.bbox in [e.box for e in grounder.screen(demo[0]).elements]
