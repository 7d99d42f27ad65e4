"""Questions with their answers, and the sets that they come in."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

import regex

from nativegap.storage import digest
from nativegap.text.span import Span

Origin = Literal["native", "human_translated", "machine_translated"]


@dataclass(frozen=True, slots=True)
class Answer:
    text: str
    start: int | None

    def span_in(self, context: str) -> Span | None:
        """Where the answer is, without its padding; None if it is not at its offset."""
        if self.start is None or self.start < 0:
            return None
        for text in (self.text, self.text.strip()):
            if context.startswith(text, self.start):
                return Span(self.start, self.start + len(text)).trimmed(context)
        return None


@dataclass(frozen=True, slots=True)
class Example:
    """One question. Its `id` is unique in its set: the second row of id `x` is `x#2`."""

    id: str
    article: str
    context: str
    question: str
    answers: tuple[Answer, ...]

    @property
    def original_id(self) -> str:
        return regex.sub(r"#\d+$", "", self.id)

    @property
    def gold_span(self) -> Span | None:
        """The first answer that is at its offset."""
        return next(filter(None, (answer.span_in(self.context) for answer in self.answers)), None)


@dataclass(frozen=True)
class Card:
    """What a set is. `digest` covers its content, whatever file format it came in."""

    name: str
    language: str
    origin: Origin | None = None
    licence: str | None = None
    split: str | None = None
    digest: str = ""
    questions: int = 0
    # Counts of what was unusual in the file, and how a translated set was made.
    notes: dict[str, int] = field(default_factory=dict)
    translation: dict[str, Any] | None = None


@dataclass(frozen=True)
class Dataset:
    card: Card
    examples: tuple[Example, ...]

    @classmethod
    def of(cls, card: Card, examples: Sequence[Example]) -> "Dataset":
        """A set whose card's digest and size are those of these examples."""
        rows = sorted(
            digest([e.id, e.context, e.question, [(a.text, a.start) for a in e.answers]])
            for e in examples
        )
        return cls(replace(card, digest=digest(rows), questions=len(rows)), tuple(examples))

    def __iter__(self) -> Iterator[Example]:
        return iter(self.examples)

    def __len__(self) -> int:
        return len(self.examples)

    def sample(self, size: int, seed: int) -> "Dataset":
        """A draw by id, so that parallel sets keep the same questions."""
        drawn = sorted(self, key=lambda example: digest([seed, example.id]))[:size]
        kept = {example.id for example in drawn}
        return Dataset.of(self.card, [example for example in self if example.id in kept])
