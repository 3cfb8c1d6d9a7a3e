"""Makes the steps' pictures small, on a thread of its own, so that a test does not wait for its report."""

import base64
import io
import logging
import threading
import uuid
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from PIL import Image

from sic.agent.reports.results import Shot, Step

if TYPE_CHECKING:
    from sic.agent.finding.camera import Picture
    from sic.agent.steps.results import StepResult

# Base64 adds a third, and a step's markup most of a kilobyte, so a step costs under 15 kB.
BYTES_FOR_EACH_STEP = 10_000
USUAL_BYTES, FAILURE_BYTES = 9_000, 60_000
USUAL_WIDTH, FAILURE_WIDTH, MAX_HEIGHT = 960, 1440, 2400
MAX_WAITING = 24
log = logging.getLogger("sic")


class Album:
    """Turns results into the report's steps. Their pictures follow, through `take`."""

    def __init__(self) -> None:
        self._thread = ThreadPoolExecutor(1, "sic-report")
        self._room = threading.Semaphore(MAX_WAITING)
        self._ready: dict[str, Shot] = {}
        self._names: WeakKeyDictionary[Picture, str] = WeakKeyDictionary()
        self._allowed = self._spent = 0

    def step(self, result: StepResult) -> Step:
        self._allowed += BYTES_FOR_EACH_STEP
        return Step(
            words=result.words,
            seconds=result.seconds,
            error=result.error,
            url=result.url,
            target=str(result.target) if result.target else None,
            box=[float(edge) for edge in result.target.bbox] if result.target else None,
            candidates=[[float(edge) for edge in candidate.bbox] for candidate in result.candidates],
            picture=self._keep(result.picture, is_failure=bool(result.error)) if result.picture else None,
        )

    def take(self, wait: bool = False) -> dict[str, Shot]:
        """The pictures that were finished since the last call."""
        if wait:
            self._thread.submit(lambda: None).result()
        return {name: self._ready.pop(name) for name in list(self._ready)}

    def _keep(self, picture: Picture, is_failure: bool) -> str:
        is_new = picture not in self._names
        name = self._names.setdefault(picture, uuid.uuid4().hex)
        if is_new or is_failure:
            self._room.acquire()
            self._thread.submit(self._shrink, name, picture, is_failure, self._allowed)
        return name

    def _shrink(self, name: str, picture: Picture, is_failure: bool, allowed: int) -> None:
        try:
            image = Image.open(io.BytesIO(picture.masked())).convert("RGB")
            # A failure's picture is the one that is studied, so it gets what the other steps left over.
            limit = min(FAILURE_BYTES, allowed - self._spent) if is_failure else USUAL_BYTES
            data = _within(image, FAILURE_WIDTH if is_failure else USUAL_WIDTH, limit)
            self._spent += len(data)
            self._ready[name] = Shot(
                url=f"data:image/webp;base64,{base64.b64encode(data).decode()}",
                width=round(image.width / picture.scale),
                height=round(image.height / picture.scale),
            )
        except Exception:
            log.exception("A picture is left out of the report.")
        finally:
            self._room.release()


def _within(image: Image.Image, width: int, limit: int) -> bytes:
    """As large as fits in so many bytes."""
    scale = min(1, width / image.width, MAX_HEIGHT / image.height)
    while True:
        size = max(round(image.width * scale), 1), max(round(image.height * scale), 1)
        buffer = io.BytesIO()
        image.resize(size, Image.Resampling.HAMMING).save(buffer, "WEBP", quality=35, method=2)
        if buffer.tell() <= limit or max(size) <= 64:
            return buffer.getvalue()
        scale *= 0.95 * (limit / buffer.tell()) ** 0.6
