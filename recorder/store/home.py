"""The data folder, whose files are the user's alone."""

import os
import secrets
import time
from contextlib import suppress
from functools import partial
from pathlib import Path

from sic.grounding.errors import SicError
from sic.grounding.settings import Settings


def private_file(home: Path, name: str, content: str = "") -> Path:
    """Creates the file, unless it is there. Uses no hard link, which exFAT and many shares lack."""
    path = home / name
    try:
        if not path.exists():
            home.mkdir(mode=0o700, parents=True, exist_ok=True)
            with suppress(FileExistsError), open(path, "x", opener=partial(os.open, mode=0o600)) as file:
                file.write(content)
    except OSError as error:
        raise SicError("storage", f"Cannot write to {home}: {error.strerror}.") from error
    return path


def token(settings: Settings) -> str:
    if settings.token:
        return settings.token.get_secret_value()
    path = private_file(settings.home, "token", secrets.token_urlsafe(24))
    if not path.stat().st_size:
        time.sleep(0.5)  # another process may have just created it
    if not (value := path.read_text(encoding="utf-8-sig").strip()):
        raise SicError("bad_setting", f"{path} is empty. Delete it to get a new token.")
    return value


def is_token(offered: object, expected: str) -> bool:
    return isinstance(offered, str) and secrets.compare_digest(offered.encode(errors="replace"), expected.encode())
