"""A cold `nativegap project` of a whole XQuAD language against the simalign package, each as a
whole process; and how the span aligner's time grows with a paragraph's length.

    python benchmarks/projection_speed.py DATA_DIR [LANGUAGE]
"""

import sys
import tempfile
import time
from pathlib import Path

from parallel_spans import english_and
from processes import run_python

from nativegap import SpanQuery, load_aligner
from nativegap.text.span import Span


def whole_processes(data_dir: Path, language: str, scratch: Path) -> None:
    source, target = (data_dir / "xquad" / f"xquad.{each}.json" for each in ("en", language))
    cache = f"cache_dir={scratch}"
    fetch = "fetch", "translate", "target_language=en", f"output_dir={scratch}"
    converting = run_python("-m", "nativegap", *fetch, cache)
    ours = run_python(
        *("-m", "nativegap", "project", f"source={source}", f"target={target}", cache),
        *("source_language=en", f"target_language={language}", f"hydra.run.dir={scratch}/run"),
    )
    peer = run_python(
        Path(__file__).with_name("simalign_package.py"), source, target, scratch / "peer.json"
    )
    for name, usage in (("conversion, once", converting), ("span", ours), ("simalign", peer)):
        print(f"{name}: {usage}", flush=True)
    with_conversion = peer.seconds / (ours.seconds + converting.seconds)
    print(f"ratio: {peer.seconds / ours.seconds:.2f}, or {with_conversion:.2f} with the conversion")


def growth(data_dir: Path, language: str, scratch: Path) -> None:
    """Real paragraphs run together, with the answer in the last of them."""
    aligner = load_aligner("span", cache_dir=scratch)
    aligner.project([SpanQuery("a", "a", Span(0, 1))])
    last_of_each = {a.context: (a, b) for a, b in english_and(data_dir, language, "test")}
    for characters in (3000, 6000, 12000, 24000):
        source = target = ""
        for english, other in last_of_each.values():
            span = english.gold_span.shifted(len(source))
            source, target = f"{source}{english.context} ", f"{target}{other.context} "
            if len(source) >= characters:
                break
        started = time.perf_counter()
        (found,) = aligner.project([SpanQuery(source, target, span)])
        seconds = time.perf_counter() - started
        outcome = f"{found.span.of(target)!r} for {other.answers[0].text!r}"
        print(f"{len(source)} characters: {seconds:.1f} s, {outcome}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        for measure in (whole_processes, growth):
            measure(Path(sys.argv[1]), [*sys.argv, "de"][2], Path(folder))
