"""A server's memory over many requests, and its records after being killed under load.

python benchmarks/reliability.py LABELS.jsonl [REQUESTS KILLS]
"""

import io
import random
import sqlite3
import sys
import threading
from contextlib import closing, suppress
from itertools import count
from pathlib import Path

from common import SCRATCH
from PIL import Image
from support import ask, encoded, plain_png, sic_server
from websockets import ConnectionClosed

from sic.grounding.datasets.labelled import rows_by_image

REQUESTS_PER_SCREEN = 25


def soak(labels, requests):
    rng, screens = random.Random(0), list(rows_by_image(labels).items())
    instructions = [row.instruction for _, rows in screens for row in rows]
    with sic_server(SCRATCH / "soak") as server, server.client() as client:
        for number in range(requests):
            if number % REQUESTS_PER_SCREEN == 0:
                # Cropped afresh, so that no cache has seen it.
                picture = Image.open(io.BytesIO(rng.choice(screens)[0].read_bytes()))
                image = encoded(picture.crop((rng.randrange(40), rng.randrange(40), *picture.size)), compress_level=1)
            assert (
                ask(client, type="ground", image=image, instruction=f"{rng.choice(instructions)} {number}")["type"]
                == "result"
            )
            if (number + 1) % (requests // 10) == 0:
                status = Path(f"/proc/{server.process.pid}/status").read_text().splitlines()
                print(
                    number + 1,
                    *(" ".join(line.split()) for line in status if line.startswith(("VmRSS", "VmHWM"))),
                    flush=True,
                )


def kill_under_load(kills):
    rng, numbers, acknowledged = random.Random(0), count(), set()
    for _ in range(kills):
        with sic_server(SCRATCH / "killed") as server, server.client() as client, suppress(ConnectionClosed):
            threading.Timer(rng.uniform(0.02, 0.4), server.process.kill).start()
            for number in numbers:
                reply = ask(client, type="ground", image=plain_png(number), instruction=f"click {number}")
                acknowledged.add((reply["record"], f"click {number}"))
    with closing(sqlite3.connect(SCRATCH / "killed/records.sqlite")) as database:
        kept = set(
            database.execute("SELECT id, instruction FROM sic_record JOIN sic_screenshot ON screenshot = sha256")
        )
        check = database.execute("PRAGMA integrity_check").fetchone()[0]
    print(
        f"{kills} kills: {len(acknowledged - kept)} of {len(acknowledged)} acknowledged records lost; integrity {check}"
    )


if __name__ == "__main__":
    requests, kills = map(int, sys.argv[2:] or (10_000, 100))
    soak(Path(sys.argv[1]), requests)
    kill_under_load(kills)
