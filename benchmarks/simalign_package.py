"""The peer of the span aligner: the simalign package, as its users would run it.

    python benchmarks/simalign_package.py SOURCE.json TARGET.json OUT.json

mBERT, subword IterMax, distortion 0.5, and one call for each pair of paragraphs.
"""

import sys
from functools import cache
from pathlib import Path

from simalign import SentenceAligner

from nativegap.data.files import DatasetFile
from nativegap.storage import write_json
from nativegap.text.span import Span
from nativegap.text.words import word_spans


class PackageProjector:
    def __init__(self) -> None:
        self.aligner = SentenceAligner(
            "google-bert/bert-base-multilingual-cased", distortion=0.5, matching_methods="i"
        )
        self.links = cache(self._links)

    def _links(self, source: str, target: str) -> list[tuple[Span, Span]]:
        ours, theirs = word_spans(source), word_spans(target)
        links = self.aligner.get_word_aligns(
            [w.of(source) for w in ours], [w.of(target) for w in theirs]
        )
        return [(ours[i], theirs[j]) for i, j in links["itermax"]]

    def project(self, source: str, target: str, span: Span) -> str:
        """The target from the first through the last linked word."""
        linked = [theirs for ours, theirs in self.links(source, target) if ours.overlap(span)]
        return target[min(linked).start : max(linked).end] if linked else ""


if __name__ == "__main__":
    source_file, target_file, out = map(Path, sys.argv[1:])
    projector = PackageProjector()
    pairs = zip(
        *(DatasetFile.read(path).examples for path in (source_file, target_file)), strict=True
    )
    write_json(out, {b.id: projector.project(a.context, b.context, a.gold_span) for a, b in pairs})
