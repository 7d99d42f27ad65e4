"""What a translator must do."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any, Protocol


class Translator(Protocol):
    """Texts to texts. Subclass this, and load the back end in `translate`, not before."""

    # Results are cached after each call, so this is the most work that a crash can lose.
    characters_per_call: int = 20_000
    texts_per_call: int = 1024

    @abstractmethod
    def signature(self, source: str, target: str) -> Mapping[str, Any]:
        """All that changes the output, as JSON values: it is the cache key.

        Raise `UserError` here for a language pair that is not supported.
        """

    @abstractmethod
    def translate(self, texts: Sequence[str], source: str, target: str) -> list[str]:
        """One translation for each text, in order."""

    def approve(self, texts: Sequence[str]) -> None:
        """See all of a job's uncached texts before any is sent; raise to refuse the job."""
        return
