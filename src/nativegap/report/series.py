"""Runs gathered into series: one system on one set, with a run for each seed."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from statistics import fmean
from typing import Any

import numpy as np

from nativegap.runs.folder import Run, signature_of
from nativegap.scoring.answers import official_score
from nativegap.stats.resampling import Sample

_METRICS = ("exact_match", "f1", "language_f1", "matched_f1")


@dataclass(eq=False)
class Series:
    name: str
    runs: dict[int | None, Run]

    @property
    def record(self) -> dict[str, Any]:
        return next(iter(self.runs.values())).record

    @property
    def system(self) -> dict[str, Any]:
        return dict(self.record["system"])

    @property
    def card(self) -> dict[str, Any]:
        return dict(self.record["dataset"])

    @property
    def dataset(self) -> str:
        return f"{self.card['name']} ({self.card['language']})"

    @cached_property
    def items(self) -> list[dict[str, Any]]:
        return _scored_items(next(iter(self.runs.values())))

    def mean(self, metric: str) -> float:
        return fmean(run.metrics[metric] for run in self.runs.values())

    def overlap(self, kind: str) -> int:
        """Questions that it shares with the model's training or validation data, where known."""
        parts = self.record.get("training_overlap")
        return max(int(part[kind]) for part in parts.values()) if isinstance(parts, dict) else 0

    def sample(self, metric: str, seeds: Sequence[int | None] | None = None) -> Sample:
        rows = [self._scores[seed][_METRICS.index(metric)] for seed in seeds or self.runs]
        return Sample(np.array(rows), self._articles, np.ones(len(self.items)))

    @cached_property
    def _articles(self) -> np.ndarray:
        return np.unique([item["article"] for item in self.items], return_inverse=True)[1]

    @cached_property
    def _scores(self) -> dict[int | None, np.ndarray]:
        """For each seed, [metric, question]."""
        return {
            seed: np.array(
                [
                    [*(item[m] for m in _METRICS[:3]), _matched_f1(item)]
                    for item in _scored_items(run)
                ]
            ).T
            for seed, run in self.runs.items()
        }


def _scored_items(run: Run) -> list[dict[str, Any]]:
    return sorted((item for item in run.items if "f1" in item), key=lambda item: item["id"])


def _matched_f1(item: Mapping[str, Any]) -> float:
    """The F1 to expect if the question had only one of its references."""
    if len(set(item["answers"])) == 1 or not item["f1"]:
        return float(item["f1"])
    return fmean(_single_f1(item["prediction"], answer) for answer in item["answers"])


@lru_cache(maxsize=2**17)
def _single_f1(prediction: str, answer: str) -> float:
    return official_score(prediction, [answer]).f1


def gather_series(runs: Sequence[Run]) -> tuple[list[Series], list[str]]:
    """The series of the scored runs, and a note on each run that a newer one displaces."""
    found: dict[tuple[Any, ...], Series] = {}
    notes = []
    for run in runs:
        if "system" not in run.record:
            continue
        if not run.metrics["n"]:
            notes.append(f"{run.record['name']} has no gold answers, so it has no score.")
            continue
        system, card = run.record["system"], run.record["dataset"]
        key = system["key"], card["digest"], card["language"], card["origin"]
        own = found.setdefault(key, Series(system["name"], {})).runs
        seed = system.get("seed")
        if seed in own:
            older, run = sorted([own[seed], run], key=lambda each: each.record["created"])
            if older.record["signature"] != run.record["signature"]:
                notes.append(
                    f"{older.folder} is left out: {run.folder} is a newer run of the same system, "
                    "set and seed. To keep both, give them different systems or seeds."
                )
        own[seed] = run
    series = list(found.values())
    _tell_namesakes_apart(series)
    return series, notes


def differing_settings(series: Sequence[Series]) -> list[str]:
    """For each series, the settings in which not all of them agree."""
    parts = [signature_of(each.system["settings"]).split("|") for each in series]
    shared = set(parts[0]).intersection(*parts)
    return [
        ", ".join(_brief(part) for part in own if part not in shared and "predictions:" not in part)
        for own in parts
    ]


def _brief(setting: str) -> str:
    key, _, value = setting.partition(":")
    model = value.split("/")[-1].split("@")[0] if "/" in value else value
    return f"{key}={model}"


def _tell_namesakes_apart(series: Sequence[Series]) -> None:
    namesakes: dict[tuple[str, str], list[Series]] = defaultdict(list)
    for each in series:
        namesakes[each.name, each.card["language"]].append(each)
    for group in namesakes.values():
        if len({each.system["key"] for each in group}) > 1:
            for each, settings in zip(group, differing_settings(group), strict=True):
                each.name += f" [{settings}]"
