"""Running an encoder: in int8 on CTranslate2 where it can, otherwise on PyTorch."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import tokenizers

from nativegap.errors import UserError
from nativegap.models.batching import batches_by_length
from nativegap.models.conversion import converted
from nativegap.models.hardware import (
    Device,
    Precision,
    ctranslate2_threads,
    resolve_device,
    worker_count,
)
from nativegap.models.pretrained import Pretrained
from nativegap.models.tokens import ModelInput, Tokenizer, window_starts

_CTRANSLATE2_ARCHITECTURES = {"bert", "distilbert", "roberta", "xlm-roberta", "camembert"}


def max_positions(config: dict[str, Any]) -> int:
    """The longest input that a model takes. The RoBERTa family keeps two positions back."""
    positions = int(config.get("max_position_embeddings", 512))
    reserving = ("roberta", "camembert", "mpnet", "longformer", "xmod", "data2vec", "luke")
    return positions - 2 * any(name in config.get("model_type", "") for name in reserving)


def uses_type_ids(config: dict[str, Any]) -> bool:
    return int(config.get("type_vocab_size", 0)) > 1


def padded(rows: Sequence[Sequence[int]], filler: int) -> np.ndarray:
    matrix = np.full((len(rows), max(map(len, rows))), filler, dtype=np.int64)
    for index, row in enumerate(rows):
        matrix[index, : len(row)] = row
    return matrix


def batch_arrays(inputs: Sequence[ModelInput], config: dict[str, Any]) -> dict[str, np.ndarray]:
    """The arguments of a transformers model for one batch."""
    arrays = {
        "input_ids": padded([each.ids for each in inputs], config.get("pad_token_id") or 0),
        "attention_mask": padded([[1] * len(each.ids) for each in inputs], 0),
    }
    if uses_type_ids(config):
        arrays["token_type_ids"] = padded([each.type_ids for each in inputs], 0)
    return arrays


class Encoder:
    """Gives a vector for each token: the hidden state after `layers` layers or, with
    `layers=None`, the start and end logits of a question-answering model.

    Nothing is loaded until it is needed.
    """

    def __init__(
        self,
        model: Pretrained,
        layers: int | None,
        device: Device,
        precision: Precision,
        cache_dir: str | None,
    ) -> None:
        self.model, self.layers, self.cache_dir = model, layers, cache_dir
        self.device = resolve_device(device)
        can_quantize = self.device == "cpu" and (
            model.config.get("model_type") in _CTRANSLATE2_ARCHITECTURES
        )
        if precision == "int8" and not can_quantize:
            raise UserError(
                f'"{model.name}" cannot run in int8 on {self.device}. Leave its precision at auto.'
            )
        automatic = "int8" if can_quantize else "float32"
        self.precision = automatic if precision == "auto" else precision

    def signature(self) -> dict[str, Any]:
        depth = {} if self.layers is None else {"layer": self.layers}
        return {"model": self.model.fingerprint, **depth, "precision": self.precision}

    @cached_property
    def tokenizer(self) -> Tokenizer:
        if self.precision == "int8":  # spares the seconds that importing transformers takes
            return Tokenizer(tokenizers.Tokenizer.from_file(str(self._folder / "tokenizer.json")))
        return self._original_tokenizer()

    def encode(self, inputs: Sequence[ModelInput]) -> list[np.ndarray]:
        """An array [tokens, width] for each input."""
        lengths = [len(each.ids) for each in inputs]
        outputs: dict[int, np.ndarray] = {}
        # A CPU is fastest on batches that stay in its own cache.
        batches = list(batches_by_length(lengths, 512 if self.device == "cpu" else 16384))
        with ThreadPoolExecutor(worker_count("cpu") if self.precision == "int8" else 1) as workers:
            results = workers.map(self._forward, ([inputs[i] for i in each] for each in batches))
            for batch, vectors in zip(batches, results, strict=True):
                outputs |= {i: vectors[row, : lengths[i]] for row, i in enumerate(batch)}
        return [outputs[index] for index in range(len(inputs))]

    def embed(self, texts: Sequence[np.ndarray]) -> list[np.ndarray]:
        """Vectors for token ids of any length. Where windows overlap, each gives its half."""
        size = min(512, max_positions(self.model.config)) - self.tokenizer.special_count(1)
        margin = size // 16
        starts = [window_starts(len(ids), size, 2 * margin) for ids in texts]
        inputs = [
            self.tokenizer.assemble(ids[start : start + size])
            for ids, own_starts in zip(texts, starts, strict=True)
            for start in own_starts
        ]
        outputs = zip(inputs, self.encode(inputs), strict=True)
        embedded = []
        for ids, own_starts in zip(texts, starts, strict=True):
            parts = []
            for start, (window, vectors) in zip(own_starts, outputs, strict=False):
                first = margin if start else 0
                end = len(ids) - start if start == own_starts[-1] else size - margin
                parts.append(vectors[window.text_start + first : window.text_start + end])
            embedded.append(np.concatenate(parts))
        return embedded

    @cached_property
    def _forward(self) -> Callable[[Sequence[ModelInput]], np.ndarray]:
        return self._on_ctranslate2() if self.precision == "int8" else self._on_torch()

    def _on_torch(self) -> Callable[[Sequence[ModelInput]], np.ndarray]:
        import torch

        network = self._network().to(self.device, getattr(torch, self.precision))

        @torch.inference_mode()
        def forward(inputs: Sequence[ModelInput]) -> np.ndarray:
            arrays = batch_arrays(inputs, self.model.config)
            output = network(**{k: torch.from_numpy(v).to(self.device) for k, v in arrays.items()})
            if self.layers is None:
                vectors = torch.stack([output.start_logits, output.end_logits], dim=-1)
            else:
                vectors = output.last_hidden_state
            return vectors.float().cpu().numpy()

        return forward

    def _on_ctranslate2(self) -> Callable[[Sequence[ModelInput]], np.ndarray]:
        import ctranslate2

        engine = ctranslate2.Encoder(
            str(self._folder), compute_type="int8", **ctranslate2_threads("cpu")
        )
        head = dict(np.load(self._folder / "head.npz")) if self.layers is None else None
        typed = uses_type_ids(self.model.config)

        def forward(inputs: Sequence[ModelInput]) -> np.ndarray:
            output = engine.forward_batch(
                [each.ids for each in inputs],
                token_type_ids=[each.type_ids for each in inputs] if typed else None,
            )
            vectors = np.array(output.last_hidden_state)
            return vectors if head is None else vectors @ head["weight"].T + head["bias"]

        return forward

    @cached_property
    def _folder(self) -> Path:
        def add_tokenizer_and_head(folder: Path) -> None:
            self._original_tokenizer().backend.save(str(folder / "tokenizer.json"), pretty=False)
            if self.layers is None:
                head = self._network().qa_outputs.state_dict()
                np.savez(folder / "head.npz", weight=head["weight"], bias=head["bias"])

        return converted(self.model, "int8", self.cache_dir, self.layers, add_tokenizer_and_head)

    def _original_tokenizer(self) -> Tokenizer:
        return Tokenizer.from_transformers(self.model.tokenizer())

    def _network(self) -> Any:
        from transformers import AutoModel, AutoModelForQuestionAnswering

        if self.layers is not None:
            return self.model.network(AutoModel, dtype="float32", num_hidden_layers=self.layers)
        network, loading = self.model.network(
            AutoModelForQuestionAnswering, dtype="float32", output_loading_info=True
        )
        if any("qa_outputs" in key for key in loading["missing_keys"]):
            raise UserError(
                f'"{self.model.name}" has not been trained to answer questions, so it would '
                f"answer at random. Train it first: nativegap train model.name={self.model.name}"
            )
        return network
