"""What a reader must know before trusting a gap's verdict."""

from collections.abc import Iterator, Mapping
from typing import Any

from nativegap.report.series import Series

_LEFT_OUT = ("unplaced", "below_min_confidence", "unanswerable")


def cautions(gap: Mapping[str, Any], translated: Series, native: Series) -> list[str]:
    return [
        *_about_scoring(gap),
        *_about_set(translated, gap["translated"]),
        *_about_set(native, gap["native"]),
    ]


def _about_scoring(gap: Mapping[str, Any]) -> Iterator[str]:
    raw, matched = gap["f1"]["difference"], gap["matched_f1"]["difference"]
    if gap["matched_verdict"] != gap["verdict"] or raw * matched < 0:
        yield (
            f"Raw and matched disagree: with one reference a question the gap is {matched:+.1f} "
            f"({gap['matched_verdict']}). Matching can over-correct, so read the two together."
        )
    if gap["language_verdict"] != gap["verdict"]:
        yield (
            f"With language-aware scoring the gap is {gap['language_f1']['difference']:+.1f} "
            f"({gap['language_verdict']}), so the verdict turns on spaces, punctuation or articles."
        )


def _about_set(series: Series, side: Mapping[str, Any]) -> Iterator[str]:
    articles, unused = side["articles"], side["seeds_left_out"]
    missing = max(run.record["counts"].get("missing_prediction", 0) for run in series.runs.values())
    left_out = sum(series.card["notes"].get(kind, 0) for kind in _LEFT_OUT)
    history = series.card["translation"] or {}
    verified, whole = history.get("verified", 0), history.get("of", 0)
    by_id, by_text = series.overlap("by_id"), series.overlap("by_text")
    applies = {
        "is model-written, so this is not evidence": side["name"].startswith("sample_"),
        f"has no prediction for {missing} of its {side['n']} questions, which score zero": missing,
        "is machine-translated, and nobody has reviewed its answers": side["unreviewed"],
        f"holds only the {verified} of {whole} questions that were verified": 0 < verified < whole,
        f"leaves out {left_out} questions that have no usable answer": left_out,
        f"has {articles} articles, too few for a dependable interval": articles < 12,
        f"has {by_text} questions on paragraphs of the training data": by_text,
        f"shares {by_id} ids with the training data, as its translation would; row numbers may do "
        "so by chance": by_id > by_text,
        f"has {unused} more seeds, which are left out": unused,
    }
    return (f"{side['name']} {words}." for words, is_so in applies.items() if is_so)
