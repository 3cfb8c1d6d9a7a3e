"""Runs ONNX models."""

import os
from pathlib import Path
from typing import Any

from numpy.typing import NDArray

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read once, when the library loads

import onnxruntime


def thread_count() -> int:
    """SIC_THREADS, else this worker's share of the cores. With 0, onnxruntime takes one for each physical core."""
    if chosen := os.environ.get("SIC_THREADS"):
        return int(chosen)
    workers = int(os.environ.get("SIC_WORKERS") or os.environ.get("PYTEST_XDIST_WORKER_COUNT") or 1)
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return max(cores // workers, 1) if workers > 1 else 0


class Model:
    def __init__(self, path: Path) -> None:
        options = onnxruntime.SessionOptions()
        # Models run in turn, so one that spins while idle takes cores from the next.
        options.add_session_config_entry("session.force_spinning_stop", "1")
        options.intra_op_num_threads = thread_count()
        # An arena would keep the memory of the largest screenshot for good.
        options.enable_cpu_mem_arena = False
        options.enable_mem_pattern = False
        available = onnxruntime.get_available_providers()
        providers = [p for p in ("CUDAExecutionProvider", "CPUExecutionProvider") if p in available]
        self._session = onnxruntime.InferenceSession(path, options, providers=providers)
        self._inputs = [argument.name for argument in self._session.get_inputs()]
        self.metadata: dict[str, str] = self._session.get_modelmeta().custom_metadata_map

    def __call__(self, *inputs: NDArray[Any]) -> list[NDArray[Any]]:
        return list(self._session.run(None, dict(zip(self._inputs, inputs, strict=True))))
