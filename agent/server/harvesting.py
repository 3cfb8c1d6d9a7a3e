"""Labels every control in view of the side panel's tab."""

from typing import Any

from sic.agent.browsers.backend import Frame
from sic.agent.browsers.page import Request
from sic.agent.finding.service import Service
from sic.agent.server.requests import Message
from sic.agent.steps.stage import Stage
from sic.grounding.categories import CONTROLS
from sic.grounding.errors import SicError
from sic.recorder.harvest import sites
from sic.recorder.harvest.harvester import annotate


def harvest(stage: Stage, service: Service) -> Message:
    if not service.settings.record:
        raise SicError("no_record", "This server was started without recording.")
    picture = stage.camera.picture(stage.timer.retry(lambda: stage.page.outline(Request())), is_fresh=True)
    stage.timer.renew()
    items = _survey(stage.page.backend.main_frame())
    items = [item for item in items if not any(any(stage.values.secrets_in(text)) for text in _texts(item))]
    harvested = annotate(picture.masked(), "extension", items, picture.scale)
    controls = sum(item.category in CONTROLS for item in harvested.screen.items)
    return {"controls": controls, "records": sites.keep(service.store, harvested, picture.raw.url or "", "extension")}


def _texts(value: object) -> list[str]:
    inner = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return [value] if isinstance(value, str) else [text for one in inner for text in _texts(one)]


def _survey(frame: Frame) -> list[dict[str, Any]]:
    frame.open_closed_roots()
    items: list[dict[str, Any]] = frame.call("survey")
    for handle in frame.call("frames"):
        if child := frame.child(handle):
            items += frame.call("placeFrameItems", handle, _survey(child))
    return items
