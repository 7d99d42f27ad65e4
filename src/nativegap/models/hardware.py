"""Choosing the device and the number format."""

import os
from functools import cache
from typing import Literal

from nativegap.errors import UserError

Device = Literal["auto", "cpu", "cuda", "mps"]
Precision = Literal["auto", "int8", "float16", "bfloat16", "float32"]

_MOST_WORKERS = 4


@cache
def resolve_device(device: Device) -> str:
    if device in ("cpu", "mps"):
        return device
    import ctranslate2  # answers in a tenth of the time that importing torch takes

    if ctranslate2.get_cuda_device_count():
        import torch

        if torch.cuda.is_available():
            return "cuda"
    if device == "cuda":
        raise UserError(
            "device=cuda was asked for, but PyTorch sees no GPU. Install a CUDA build of torch, "
            "or pass device=cpu."
        )
    return "cpu"


def worker_count(device: str) -> int:
    """How many batches CTranslate2 runs side by side. On a CPU that is quicker than all cores
    sharing one batch, but each takes its own memory."""
    if device != "cpu":
        return 1
    cores = _thread_count()
    return max(workers for workers in range(1, _MOST_WORKERS + 1) if cores % workers == 0)


def ctranslate2_threads(device: str) -> dict[str, int]:
    workers = worker_count(device)
    return {"inter_threads": workers, "intra_threads": _thread_count() // workers}


def _thread_count() -> int:
    """The cores given to this job; Slurm and joblib both give fewer than the machine has."""
    if (requested := os.environ.get("OMP_NUM_THREADS", "")).isdigit():
        return max(1, int(requested))
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
