"""Writes trained models into a bundle."""

import shutil
import warnings
from pathlib import Path

import numpy as np
import onnx
import torch
from torch import Tensor, nn

from sic.grounding.bundle import MANIFEST, Manifest, digest, encoder_files
from sic.grounding.encoder import TextEncoder
from sic.grounding.language.words import words_of
from sic.grounding.perception.ocr import rapidocr_recogniser
from sic.grounding.training.icon_sets import drawings


def start_bundle(base: Path, folder: Path) -> None:
    """A new bundle begins as a copy of `base`, whose other parts it keeps."""
    if not (folder / MANIFEST).exists():
        shutil.copytree(base, folder, dirs_exist_ok=True)


def seal(folder: Path, name: str, encoder: Path | None = None) -> None:
    files = {path.name: digest(path) for path in sorted(folder.iterdir()) if path.suffix in (".onnx", ".npz", ".pt")}
    borrowed = {path.name: digest(path) for path in (*encoder_files(encoder), rapidocr_recogniser())}
    manifest = Manifest(name=name, files=files, borrowed=borrowed)
    (folder / MANIFEST).write_text(manifest.model_dump_json(indent=2) + "\n", encoding="utf-8")


def export(
    model: nn.Module,
    path: Path,
    example: dict[str, Tensor],
    free_axes: dict[str, list[int]],
    metadata: dict[str, str] | None = None,
) -> None:
    """Writes PATH.onnx to run, and PATH.pt to train on from."""
    model.eval()
    torch.save(
        {
            name: t.half() if t.is_floating_point() and "running" not in name else t
            for name, t in model.state_dict().items()
        },
        path.with_suffix(".pt"),
    )
    file = str(path.with_suffix(".onnx"))
    axes = {name: {axis: f"{name}{axis}" for axis in free} for name, free in free_axes.items()}
    with warnings.catch_warnings(action="ignore"):
        # The tracing exporter writes no source paths into the file.
        torch.onnx.export(
            model,
            tuple(example.values()),
            file,
            input_names=list(example),
            dynamic_axes=axes,
            opset_version=17,
            dynamo=False,
        )
    graph = onnx.load(file)
    onnx.helper.set_model_props(graph, metadata or {})
    onnx.save(graph, file)


def export_icon_phrases(folder: Path, encoder: TextEncoder) -> None:
    phrases = [
        (number, text)
        for number, concept in enumerate(drawings())
        for text in dict.fromkeys([concept.name, *concept.looks, f"{concept.looks[0]} icon", *concept.functions])
    ]
    concepts, texts = zip(*phrases, strict=True)
    vectors = np.stack([embedded.whole for embedded in encoder.embed([words_of(text) for text in texts])])
    np.savez_compressed(folder / "icon-phrases.npz", texts=texts, concepts=concepts, vectors=vectors)
