"""Dropout that is quick on a CPU, where PyTorch draws each unit's fate by itself on one core."""

from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from torch.overrides import TorchFunctionMode


class BulkDropout(TorchFunctionMode):
    """Inside this context, dropout takes 16 random bits a unit, drawn all at once."""

    def __init__(self, seed: int) -> None:
        super().__init__()
        self._bits = np.random.SFC64(seed)

    def __torch_function__(
        self, function: Callable[..., Any], _types: Any, arguments: Any = (), options: Any = None
    ) -> Any:
        chosen = self._dropout if function is torch.nn.functional.dropout else function
        return chosen(*arguments, **(options or {}))

    def _dropout(self, values: torch.Tensor, p: float, training: bool, **_: Any) -> torch.Tensor:
        if not training or not 0 < p < 1:
            return torch.nn.functional.dropout(values, p, training)
        draws = self._bits.random_raw(-(-values.numel() // 4)).view(np.uint16)[: values.numel()]
        factors = np.multiply(draws >= round(p * 2**16), 1 / (1 - p), dtype=np.float32)
        return values * torch.from_numpy(factors).view(values.shape).to(values.dtype)
