"""What a reader must do."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

from nativegap.text.span import Span


class Question(NamedTuple):
    """All that a reader is shown. It never holds a gold answer."""

    text: str
    context: str


class Candidate(NamedTuple):
    span: Span
    probability: float


@dataclass(frozen=True)
class Translated:
    """What the model saw and answered in its own language."""

    question: str
    context: str
    span: Span | None
    alignment_confidence: float | None = None


@dataclass(frozen=True)
class Reading:
    """A span of the question's own paragraph, or the reason why there is none."""

    span: Span | None
    confidence: float = 0.0
    failure: str | None = None
    flags: tuple[str, ...] = ()
    candidates: tuple[Candidate, ...] = ()
    translated: Translated | None = None


class Reader(Protocol):
    """Questions to spans."""

    @abstractmethod
    def signature(self) -> Mapping[str, Any]:
        """All that changes the answers, as JSON values."""

    @abstractmethod
    def read(self, questions: Sequence[Question]) -> list[Reading]:
        """One reading for each question, in order."""
