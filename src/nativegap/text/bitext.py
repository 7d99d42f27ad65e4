"""A text paired with its translation."""

from dataclasses import dataclass

from nativegap.text.span import Span


@dataclass(frozen=True)
class Bitext:
    """Two texts that say the same. `pairs` holds their matching sentences, where known."""

    source: str
    target: str
    pairs: tuple[tuple[Span, Span], ...] = ()

    def reversed(self) -> "Bitext":
        return Bitext(self.target, self.source, tuple((b, a) for a, b in self.pairs))

    def around(self, span: Span) -> tuple[Span, Span]:
        """The smallest matching stretches of source and target that hold a source span."""
        touched = [pair for pair in self.pairs if pair[0].overlap(span)]
        if not touched:
            return Span(0, len(self.source)), Span(0, len(self.target))
        first, last = touched[0], touched[-1]
        return Span(first[0].start, last[0].end), Span(first[1].start, last[1].end)
