"""The paper's Table 4, and how far it can be trusted."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import combinations
from statistics import fmean
from typing import Any

from tabulate import tabulate

from nativegap.building.review import Review
from nativegap.scoring.answers import Score, official_score

_ROWS = {
    "verified": "automatic against verified (Table 4)",
    "blind": "automatic against blind",
    "both_open": "on items done both ways: against open",
    "both_blind": "on items done both ways: against blind",
}


def annotation_quality(review: Review) -> dict[str, dict[str, Any]]:
    """EM, F1 and n for each comparison that the decisions allow."""
    scores: dict[str, list[Score]] = {name: [] for name in _ROWS}
    between: dict[str, list[Score]] = defaultdict(list)
    for item in review.items:
        current, final = review.current(item), review.final(item)
        if final and final.answer:
            scores["verified"].append(_score(item.automatic_text, final.answer))
        marked = {d.blind: _score(item.automatic_text, d.answer) for d in current if d.answer}
        if True in marked:
            scores["blind"].append(marked[True])
        if len(marked) == 2:
            scores["both_open"].append(marked[False])
            scores["both_blind"].append(marked[True])
        decided = sorted((d for d in current if d.action != "flag"), key=lambda d: d.reviewer)
        for one, other in combinations(decided, 2):
            if one.blind == other.blind:
                name = f"{one.reviewer} against {other.reviewer}{', blind' * one.blind}"
                same = one.answer == other.answer  # which includes that both rejected it
                between[name].append(Score(100, 100) if same else _score(one.answer, other.answer))
    return {name: _means(own) for name, own in (scores | between).items() if own}


def quality_table(quality: dict[str, dict[str, Any]]) -> str:
    if not quality:
        return "No answer has been accepted yet."
    rows = [[_ROWS.get(name, name), *means.values()] for name, means in quality.items()]
    table = tabulate(rows, ["Spans", "EM", "F1", "n"], "github", floatfmt=".2f")
    if "both_open" in quality:
        lift = quality["both_open"]["exact_match"] - quality["both_blind"]["exact_match"]
        table += f"\n\nShowing the automatic span changed its EM by {lift:+.2f}."
    return table


def _score(answer: str | None, reference: str | None) -> Score:
    return official_score(answer, [reference]) if answer and reference else Score(0, 0)


def _means(scores: Sequence[Score]) -> dict[str, Any]:
    exact, f1 = zip(*scores, strict=True)
    return {"exact_match": fmean(exact), "f1": fmean(f1), "n": len(scores)}
