"""What all local translation models share: tokenizing, splitting and CTranslate2."""

import time
from abc import abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import regex
from pydantic import PositiveInt, validate_call

from nativegap.models.batching import batches_for_workers
from nativegap.models.conversion import converted
from nativegap.models.hardware import (
    Device,
    Precision,
    ctranslate2_threads,
    resolve_device,
    worker_count,
)
from nativegap.models.pretrained import Pretrained
from nativegap.text.sentences import split_to_fit
from nativegap.translation.translator import Translator


@dataclass(frozen=True)
class Prompt:
    """How a model is told the direction."""

    text: str = ""
    source_tag: str | None = None
    target_tag: str | None = None


class LocalTranslator(Translator):
    """A Hugging Face sequence-to-sequence model. Subclasses say how it is prompted."""

    characters_per_call = 60_000

    @validate_call
    def __init__(
        self,
        model: str,
        revision: str | None,
        beam_size: PositiveInt,
        max_sentence_tokens: PositiveInt,
        device: Device,
        precision: Precision,
        gpu_precision: Precision,
        cache_dir: str | None,
    ) -> None:
        self.model, self.revision, self.cache_dir = model, revision, cache_dir
        self.beam_size, self.max_sentence_tokens = beam_size, max_sentence_tokens
        self.device = "cuda" if resolve_device(device) == "cuda" else "cpu"
        automatic = gpu_precision if self.device == "cuda" else "int8"
        self.precision = automatic if precision == "auto" else precision
        self._engines: dict[Pretrained, _Engine] = {}

    @abstractmethod
    def prompt(self, source: str, target: str) -> Prompt:
        """Raises `UserError` for a pair that the model does not have."""

    def pretrained(self, source: str, target: str) -> Pretrained:
        return Pretrained(self.model, self.revision)

    def signature(self, source: str, target: str) -> Mapping[str, Any]:
        prompt = self.prompt(source, target)
        return {
            "model": self.pretrained(source, target).fingerprint,
            "prompt": " ".join(filter(None, [prompt.text, prompt.source_tag, prompt.target_tag])),
            "beam": self.beam_size,
            "split": self.max_sentence_tokens,
            "precision": self.precision,
        }

    def translate(self, texts: Sequence[str], source: str, target: str) -> list[str]:
        model = self.pretrained(source, target)
        engine = self._engines.setdefault(model, _Engine(model, self))

        def fits(text: str) -> bool:
            return len(engine.tokens(text)) <= self.max_sentence_tokens

        pieces = [split_to_fit(text, fits) for text in texts]
        flat = [piece.strip() for own in pieces for piece in own]
        translated = iter(engine.translate(flat, self.prompt(source, target)))
        return [" ".join(next(translated) for _ in own).strip() for own in pieces]


@dataclass
class _Engine:
    model: Pretrained
    settings: LocalTranslator

    @cached_property
    def tokenizer(self) -> Any:
        from transformers import AutoTokenizer

        return self.model.load(AutoTokenizer)

    @cached_property
    def _special_token(self) -> regex.Pattern[str]:
        return regex.compile("|".join(map(regex.escape, self.tokenizer.all_special_tokens)))

    @cached_property
    def _runtime(self) -> Any:
        import ctranslate2

        folder = converted(self.model, self.settings.precision, self.settings.cache_dir)
        device = self.settings.device
        # A full queue would block, and hold up Ctrl-C.
        return ctranslate2.Translator(
            str(folder), device, max_queued_batches=-1, **ctranslate2_threads(device)
        )

    def tokens(self, text: str) -> list[str]:
        # A literal "</s>" would end the sentence there.
        plain = self._special_token.sub(lambda found: f"{found[0][0]} {found[0][1:]}", text)
        ids = self.tokenizer.encode(plain, add_special_tokens=False, verbose=False)
        return list(self.tokenizer.convert_ids_to_tokens(ids))

    def translate(self, texts: Sequence[str], prompt: Prompt) -> list[str]:
        tag = [prompt.source_tag] if prompt.source_tag else []
        forced = [prompt.target_tag] if prompt.target_tag else []
        inputs = [tag + self.tokens(prompt.text + t) + [self.tokenizer.eos_token] for t in texts]
        # Only a loop runs this long, and that is flagged. Each text has its own limit so that
        # its translation does not depend on its batch.
        positions = self.model.config.get("max_position_embeddings", 1024)
        limits = [min(3 * len(tokens) + 20, positions - 2) for tokens in inputs]
        device = self.settings.device
        batch_tokens = 4096 if device == "cpu" else 8192
        pending = {}
        for batch in batches_for_workers(
            list(map(len, inputs)), batch_tokens, worker_count(device)
        ):
            results = self._runtime.translate_batch(
                [inputs[index] for index in batch],
                target_prefix=[forced] * len(batch) if forced else None,
                beam_size=self.settings.beam_size,
                max_input_length=0,
                max_decoding_length=limits[batch[0]],
                asynchronous=True,
            )
            pending |= dict(zip(batch, results, strict=True))
        translated = []
        for index, limit in enumerate(limits):
            while not pending[index].done():  # waiting inside CTranslate2 would hold up Ctrl-C
                time.sleep(0.01)
            tokens = pending[index].result().hypotheses[0][len(forced) : limit]
            ids = self.tokenizer.convert_tokens_to_ids(tokens)
            translated.append(self.tokenizer.decode(ids, skip_special_tokens=True))
        return translated
