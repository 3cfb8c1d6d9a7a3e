"""The data folder, whose files are the user's alone."""

import secrets
import tempfile
from contextlib import suppress
from pathlib import Path

from sic.grounding.errors import SicError
from sic.grounding.settings import Settings


def private_file(home: Path, name: str, content: str = "") -> Path:
    """Creates the file, unless it is there. Of two processes that race, one wins whole."""
    path = home / name
    try:
        if not path.exists():
            home.mkdir(mode=0o700, parents=True, exist_ok=True)
            with tempfile.NamedTemporaryFile("w", dir=home) as draft, suppress(FileExistsError):
                draft.write(content)
                draft.flush()
                path.hardlink_to(draft.name)
    except OSError as error:
        raise SicError("storage", f"Cannot write to {home}: {error.strerror}.") from error
    return path


def token(settings: Settings) -> str:
    if settings.token:
        return settings.token.get_secret_value()
    path = private_file(settings.home, "token", secrets.token_urlsafe(24))
    if not (value := path.read_text(encoding="utf-8-sig").strip()):
        raise SicError("bad_setting", f"{path} is empty. Delete it to get a new token.")
    return value


def is_token(offered: object, expected: str) -> bool:
    return isinstance(offered, str) and secrets.compare_digest(offered.encode(errors="replace"), expected.encode())
