"""The secrets and files that a side panel has handed over. The server lends none of its own."""

import base64
from pathlib import Path, PureWindowsPath
from tempfile import TemporaryDirectory

from sic.agent.errors import StepError
from sic.agent.secrets import Values
from sic.agent.server.requests import Message
from sic.agent.steps.wording import Wording
from sic.grounding.errors import SicError
from sic.grounding.language import steps
from sic.grounding.language.tokens import NAMED_VALUE


class Lent:
    def __init__(self, values: Values) -> None:
        self._values = values
        self._files: dict[str, Path] = {}
        self._folder: TemporaryDirectory[str] | None = None

    def take(self, secrets: dict[str, str], files: dict[str, str]) -> None:
        """Secrets last as long as the connection, and files until the next sentence."""
        for name, value in secrets.items():
            self._values.remember(name, value)
            self._values.hide(value)
        if self._folder:
            self._folder.cleanup()
        self._files, self._folder = {}, TemporaryDirectory(prefix="sic") if files else None
        for number, (name, content) in enumerate(files.items()):
            assert self._folder
            path = Path(self._folder.name, str(number), PureWindowsPath(name).name.strip(". ") or "file")
            path.parent.mkdir()
            path.write_bytes(base64.b64decode(content))
            self._files[name] = path

    def file(self, name: str) -> Path:
        if name not in self._files:
            raise StepError(f'The panel has not been given the file "{name}". Run the step again.')
        return self._files[name]

    def lacking(self, sentence: str, wording: Wording) -> Message | None:
        """The names of what the sentence needs, and has not been given."""
        try:
            parsed = steps.every_step(wording.parse(sentence))
        except SicError:
            return None
        texts = [sentence, *(value.text for step in parsed for value in steps.values_of(step))]
        read = {step.name for step in parsed if isinstance(step, steps.Remember)}
        names = dict.fromkeys(name for text in texts for name in NAMED_VALUE.findall(text))
        secrets = [name for name in names if name and name not in read and not self._values.knows(name)]
        uploads = (step for step in parsed if isinstance(step, steps.Upload) and not secrets)
        files = dict.fromkeys(self._values.fill(name) for step in uploads for name in step.files)
        missing = [name for name in files if name not in self._files]
        return {"secrets": secrets, "files": missing} if secrets or missing else None
