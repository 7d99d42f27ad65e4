"""The report's tables, in no particular format."""

from collections.abc import Callable, Iterator, Mapping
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


Values = Mapping[str, Any]
Row = dict[str, Cell]
_MakeRows = Callable[[Values], Iterator[Row]]

_ONLY_DESCRIBES = "This describes the gap and does not prove a cause. Intervals are not adjusted."
_TABLES: list[tuple[str, str, str, _MakeRows]] = []


def tables_of(values: Values) -> list[Table]:
    """The tables that have rows."""
    return [
        Table(name, title, list(rows[0]), [list(row.values()) for row in rows], note)
        for name, title, note, make_rows in _TABLES
        if (rows := list(make_rows(values)))
    ]


def _table(name: str, title: str, note: str = "") -> Callable[[_MakeRows], None]:
    return lambda make_rows: _TABLES.append((name, title, note, make_rows))


def _pair(gap: Values) -> Row:
    sets = f"{gap['translated']['name']} vs {gap['native']['name']}"
    return {"System": gap["system"], "Translated vs native": sets}


def _difference(values: Values | None, column: str, interval: str = "95% interval") -> Row:
    if values is None:
        return {column: None, interval: None}
    bounds = Interval("[{low:.1f}, {high:.1f}]".format(**values))
    return {column: values["difference"], interval: bounds}


def _p_value(difference: Values) -> Row:
    p_value = difference["adjusted_p_value"]
    return {"Adjusted p": Interval("<0.001" if p_value < 0.001 else f"{p_value:.3f}")}


@_table("scores", "Scores")
def _scores(values: Values) -> Iterator[Row]:
    for row in values["scores"]:
        yield {
            "System": row["system"],
            "Set": row["set"],
            "Origin": row["origin"],
            "n": row["n"],
            "Seeds": row["seeds"],
            "EM": row["exact_match"],
            "F1": row["f1"],
            "Language-aware F1": row["language_f1"],
        }


@_table(
    "gaps",
    "Gaps",
    "Translated minus native. The 95% intervals resample whole articles, and seeds where "
    "there are several. Verdicts use Holm's adjustment over all rows. Detectable is the "
    "smallest F1 gap that sets like these would find four times in five.",
)
def _gaps(values: Values) -> Iterator[Row]:
    for gap in values["gaps"]:
        yield {
            **_pair(gap),
            **_difference(gap["exact_match"], "EM gap", "EM interval"),
            **_difference(gap["f1"], "F1 gap", "F1 interval"),
            **_p_value(gap["f1"]),
            "Detectable": gap["f1"]["detectable"],
            "Verdict": gap["verdict"],
        }


@_table(
    "references",
    "With reference counts matched",
    "Extra references alone raise F1. Matched scores each answer against one reference at a "
    "time and averages. That can over-correct, where a set's only reference was its best.",
)
def _references(values: Values) -> Iterator[Row]:
    for gap in values["gaps"]:
        counts = f"{gap['translated']['references']:.1f} vs {gap['native']['references']:.1f}"
        yield {
            **_pair(gap),
            "References": Interval(counts),
            "Raw F1 gap": gap["f1"]["difference"],
            **_difference(gap["matched_f1"], "Matched F1 gap"),
            "Matched verdict": gap["matched_verdict"],
        }


@_table(
    "reweighted",
    "After reweighting",
    f"The translated set is weighted to have the native set's mix of questions. {_ONLY_DESCRIBES}",
)
def _reweighted(values: Values) -> Iterator[Row]:
    for gap in values["gaps"]:
        for row in gap["reweighted"]:
            yield {
                **_pair(gap),
                "Made alike in": row["feature"],
                "Effective n": round(row["effective_n"]),
                "Native n": row["native_n"],
                **_difference(row["f1"], "F1 gap"),
            }


@_table("slices", "By slice", _ONLY_DESCRIBES)
def _slices(values: Values) -> Iterator[Row]:
    for gap in values["gaps"]:
        for row in gap["slices"]:
            yield {
                **_pair(gap),
                "Feature": row["feature"],
                "Slice": row["slice"],
                "Translated n": row["translated_n"],
                "Native n": row["native_n"],
                **_difference(row["f1"], "F1 gap"),
            }


@_table(
    "diagnostics",
    "Where the points go",
    "Round trip: the gold answers carried into the translation and back, which is what the "
    "aligner would leave of a perfect reader's score.",
)
def _diagnostics(values: Values) -> Iterator[Row]:
    for row in values["scores"]:
        if found := row["diagnostics"]:
            yield {
                "System": row["system"],
                "Set": row["set"],
                "F1": row["f1"],
                "Round-trip F1": found.get("round_trip_f1"),
                "F1 on the original": found.get("original_f1"),
                "Back-translation chrF": found.get("chrf"),
            }


@_table(
    "paired",
    "Paired tests",
    "First minus second on the same questions, with Holm's adjustment over all rows.",
)
def _paired(values: Values) -> Iterator[Row]:
    for test in values["paired_tests"]:
        yield {
            "On": test["on"],
            "First": test["first"],
            "Second": test["second"],
            "n": test["n"],
            "EM difference": test["exact_match"]["difference"],
            **_difference(test["f1"], "F1 difference"),
            **_p_value(test["f1"]),
        }


@_table(
    "published",
    "Beside the published figures",
    "Published by Kuulmets and Fishel (2023), whose Table 1 quotes Käver (2021). They used "
    "XLM-R and, in Tables 2 to 4, Google's translations and SimAlign.",
)
def _published(values: Values) -> Iterator[Row]:
    columns = ["Table", "Set", "System", "EM", "F1", "Published EM", "Published F1"]
    for row in values["published"]:
        yield dict(zip(columns, row.values(), strict=True))


@_table("training", "Training runs")
def _training(values: Values) -> Iterator[Row]:
    for run in values["training"]:
        yield {
            "Model": run["name"],
            "Seed": run["seed"],
            "Stopped by": run["stop"]["reason"],
            "At step": run["stop"]["step"],
            "Best step": run["best_step"],
            "Validation loss": run["validation_loss"],
        }
