"""The report's tables, in no particular format."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

Cell = str | int | float | None


class Interval(str):
    """Text that this program made of numbers, as opposed to a user's text."""


@dataclass(frozen=True)
class Table:
    name: str
    title: str
    columns: list[str]
    rows: list[list[Cell]]
    note: str = ""

    def is_numeric(self, column: int) -> bool:
        return all(isinstance(row[column], Interval | int | float | None) for row in self.rows)

    def texts(self) -> list[list[str]]:
        return [
            ["" if c is None else f"{c:.2f}" if isinstance(c, float) else str(c) for c in row]
            for row in self.rows
        ]


def tables_of(values: Mapping[str, Any]) -> list[Table]:
    return [table for table in _all_tables(values) if table.rows]


def _gap(difference: Mapping[str, float] | None) -> list[Cell]:
    if difference is None:
        return [None, None]
    return [difference["difference"], Interval("[{low:.1f}, {high:.1f}]".format(**difference))]


def _p_value(difference: Mapping[str, float]) -> Interval:
    p_value = difference["adjusted_p_value"]
    return Interval("<0.001" if p_value < 0.001 else f"{p_value:.3f}")


def _all_tables(values: Mapping[str, Any]) -> Iterator[Table]:
    gaps = [
        ([g["system"], f"{g['translated']['name']} vs {g['native']['name']}"], g)
        for g in values["gaps"]
    ]
    pair, interval = ["System", "Translated vs native"], "95% interval"
    yield Table(
        "scores",
        "Scores",
        ["System", "Set", "Origin", "n", "Seeds", "EM", "F1", "Language-aware F1"],
        [
            [
                row[k]
                for k in (
                    "system",
                    "set",
                    "origin",
                    "n",
                    "seeds",
                    "exact_match",
                    "f1",
                    "language_f1",
                )
            ]
            for row in values["scores"]
        ],
    )
    yield Table(
        "gaps",
        "Gaps",
        [
            *pair,
            "EM gap",
            "EM interval",
            "F1 gap",
            "F1 interval",
            "Adjusted p",
            "Detectable",
            "Verdict",
        ],
        [
            [
                *names,
                *_gap(g["exact_match"]),
                *_gap(g["f1"]),
                _p_value(g["f1"]),
                g["f1"]["detectable"],
                g["verdict"],
            ]
            for names, g in gaps
        ],
        "Translated minus native. The 95% intervals resample whole articles, and seeds where "
        "there are several. Verdicts use Holm's adjustment over all rows. Detectable is the "
        "smallest F1 gap that sets like these would find four times in five.",
    )
    yield Table(
        "references",
        "With reference counts matched",
        [*pair, "References", "Raw F1 gap", "Matched F1 gap", interval, "Matched verdict"],
        [
            [
                *names,
                Interval(f"{g['translated']['references']:.1f} vs {g['native']['references']:.1f}"),
                *(g["f1"]["difference"], *_gap(g["matched_f1"]), g["matched_verdict"]),
            ]
            for names, g in gaps
        ],
        "Extra references alone raise F1. Matched scores each answer against one reference at a "
        "time and averages. That can over-correct, where a set's only reference was its best.",
    )
    describes = "This describes the gap and does not prove a cause. Intervals are not adjusted."
    yield Table(
        "reweighted",
        "After reweighting",
        [*pair, "Made alike in", "Effective n", "Native n", "F1 gap", interval],
        [
            [*names, row["feature"], round(row["effective_n"]), row["native_n"], *_gap(row["f1"])]
            for names, g in gaps
            for row in g["reweighted"]
        ],
        f"The translated set is weighted to have the native set's mix of questions. {describes}",
    )
    yield Table(
        "slices",
        "By slice",
        [*pair, "Feature", "Slice", "Translated n", "Native n", "F1 gap", interval],
        [
            [
                *names,
                *(row[k] for k in ("feature", "slice", "translated_n", "native_n")),
                *_gap(row["f1"]),
            ]
            for names, g in gaps
            for row in g["slices"]
        ],
        describes,
    )
    yield Table(
        "diagnostics",
        "Where the points go",
        ["System", "Set", "F1", "Round-trip F1", "F1 on the original", "Back-translation chrF"],
        [
            [
                row["system"],
                row["set"],
                row["f1"],
                *map(found.get, ("round_trip_f1", "original_f1", "chrf")),
            ]
            for row in values["scores"]
            if (found := row["diagnostics"])
        ],
        "Round trip: the gold answers carried into the translation and back, which is what the "
        "aligner would leave of a perfect reader's score.",
    )
    yield Table(
        "paired",
        "Paired tests",
        ["On", "First", "Second", "n", "EM difference", "F1 difference", interval, "Adjusted p"],
        [
            [
                t["on"],
                t["first"],
                t["second"],
                t["n"],
                t["exact_match"]["difference"],
                *_gap(t["f1"]),
                _p_value(t["f1"]),
            ]
            for t in values["paired_tests"]
        ],
        "First minus second on the same questions, with Holm's adjustment over all rows.",
    )
    yield Table(
        "published",
        "Beside the published figures",
        ["Table", "Set", "System", "EM", "F1", "Published EM", "Published F1"],
        [list(row.values()) for row in values["published"]],
        "Published by Kuulmets and Fishel (2023), whose Table 1 quotes Käver (2021). They used "
        "XLM-R and, in Tables 2 to 4, Google's translations and SimAlign.",
    )
    yield Table(
        "training",
        "Training runs",
        ["Model", "Seed", "Stopped by", "At step", "Best step", "Validation loss"],
        [
            [t["name"], t["seed"], *t["stop"].values(), t["best_step"], t["validation_loss"]]
            for t in values["training"]
        ],
    )
