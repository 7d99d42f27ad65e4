"""Character spans."""

from typing import NamedTuple, Self


class Span(NamedTuple):
    """A half-open range of code points in a text that is never cleaned after loading."""

    start: int
    end: int

    @property
    def length(self) -> int:
        return self.end - self.start

    def of(self, text: str) -> str:
        return text[self.start : self.end]

    def shifted(self, offset: int) -> Self:
        return type(self)(self.start + offset, self.end + offset)

    def overlap(self, other: "Span") -> int:
        return max(0, min(self.end, other.end) - max(self.start, other.start))

    def trimmed(self, text: str) -> Self:
        """This span without the white space at its edges; empty if it holds nothing else."""
        inside = self.of(text).lstrip()
        start = self.end - len(inside)
        return type(self)(start, start + len(inside.rstrip()))
