"""A folder of models that were trained together, and the hashes that say so."""

import hashlib
from functools import cached_property
from pathlib import Path

from pydantic import BaseModel, ValidationError

from sic.grounding.errors import SicError
from sic.grounding.runtime import Model

FORMAT = 1
MANIFEST = "bundle.json"
ENCODER = "Xenova/all-MiniLM-L6-v2"
ENCODER_FILES = ("onnx/model.onnx", "tokenizer.json")


class Manifest(BaseModel):
    format: int = FORMAT
    name: str
    files: dict[str, str]
    """SHA-256 of each file in the folder."""
    borrowed: dict[str, str]
    """SHA-256 of the text encoder's and the OCR's files, which come from elsewhere."""


def digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def encoder_files(folder: Path | None = None) -> list[Path]:
    """From `folder`, or else from the Hugging Face cache, which is filled on first use."""
    if folder:
        return [folder / name for name in ENCODER_FILES]
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    cached = [try_to_load_from_cache(ENCODER, name) for name in ENCODER_FILES]
    try:
        return [
            Path(path if isinstance(path, str) else hf_hub_download(ENCODER, name))
            for name, path in zip(ENCODER_FILES, cached, strict=True)
        ]
    except Exception as error:  # the hub's client raises its HTTP library's errors, too
        advice = "Run `sic fetch` where there is a network, or set `encoder` to a folder."
        raise SicError("no_encoder", f"Could not download {ENCODER}: {error}\n{advice}") from error


class Bundle:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        try:
            self.manifest = Manifest.model_validate_json((folder / MANIFEST).read_bytes())
        except OSError, ValidationError:
            raise SicError("bad_bundle", f"{folder} has no readable {MANIFEST}.") from None
        if self.manifest.format != FORMAT:
            raise SicError("bad_bundle", f"The bundle in {folder} needs another release of SIC.")

    @cached_property
    def version(self) -> str:
        contents = "".join(sorted(self.manifest.files.values()))
        return f"{self.manifest.name}-{hashlib.sha256(contents.encode()).hexdigest()[:8]}"

    def file(self, name: str) -> Path:
        return self._checked(self.folder / name, self.manifest.files.get(name))

    def model(self, name: str) -> Model:
        return Model(self.file(f"{name}.onnx"))

    def borrow(self, path: Path) -> Path:
        return self._checked(path, self.manifest.borrowed.get(path.name))

    def _checked(self, path: Path, expected: str | None) -> Path:
        if not path.is_file():
            raise SicError("bad_bundle", f"The model file {path} is missing.")
        if digest(path) != expected:
            raise SicError("bad_bundle", f"{path} is not the file that the bundle {self.version} was trained with.")
        return path
