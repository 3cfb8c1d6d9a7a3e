"""Answers one request. There is no I/O with the client here."""

import logging
from typing import Any

from pydantic import ValidationError

from sic.agent.finding.service import Service
from sic.agent.server.messages import REQUESTS, Ground, Judge, Keep, Read
from sic.grounding.errors import SicError, first_problem
from sic.grounding.language.instruction import Instruction
from sic.grounding.screen import Answer, Proposal, Target
from sic.recorder.store.records import Capture
from sic.recorder.store.tables import Status

Message = dict[str, Any]
log = logging.getLogger("sic")


def error(code: str, message: str) -> Message:
    return {"type": "error", "code": code, "message": message}


def error_for(problem: Exception) -> Message:
    if isinstance(problem, ValidationError):
        return error("bad_request", first_problem(problem))
    if isinstance(problem, SicError):
        return error(problem.code, str(problem))
    log.error("A request failed.", exc_info=problem)
    return error("internal", "The server failed on this request. Its log has the cause.")


def answer(service: Service, message: Message) -> Message:
    match request := REQUESTS.validate_python(message):
        case Ground():
            instruction = Instruction.parse(request.instruction)
            capture = Capture(request.image, "server", request.url, request.scale)
            proposals = [Proposal(one.category, one.text, one.bbox) for one in request.proposals]
            found = service.ground(capture, instruction, request.within, request.acting, request.method, proposals)
            record = service.record(capture, instruction, found) if request.record else None
            candidates = [candidate.as_json() for candidate in found.candidates]
            return {"type": "result", **found.as_json(), "candidates": candidates, "record": record}
        case Read():
            elements = service.read(Capture(request.image, "server", scale=request.scale))
            return {"type": "screen", "elements": [element.as_json() for element in elements]}
        case Keep():
            best = Target(request.bbox or (0, 0, 0, 0), request.confidence, request.category or "")
            given = Answer(request.method, [best], None if request.bbox else request.reason or "absent")
            capture = Capture(request.image, "agent", request.url, request.scale)
            record = service.record(capture, Instruction.parse(request.instruction), given, request.verified)
            return {"type": "recorded", "record": record}
        case Judge():
            if not service.settings.record:
                raise SicError("no_record", "This server was started without recording.")
            return {
                "type": "recorded",
                "record": service.store.judge(
                    request.record, Status(request.status), request.bbox, request.instruction
                ).id,
            }
