"""Paired tests: two systems on one set, or one system on two translations of a set."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict
from itertools import combinations, compress
from typing import Any

import numpy as np

from nativegap.report.series import Series
from nativegap.stats.differences import LEVEL, holm, paired_difference

# With more systems on a set, each is compared with the best one only.
_ALL_PAIRS_UP_TO = 6


def paired_tests(series: Sequence[Series]) -> list[dict[str, Any]]:
    by_set: dict[Any, list[Series]] = defaultdict(list)
    by_system: dict[Any, list[Series]] = defaultdict(list)
    for each in sorted(series, key=lambda each: -each.mean("f1")):
        by_set[
            each.card["digest"], each.card["origin"], each.system["method"] == "projection"
        ].append(each)
        if each.card["origin"] in ("human_translated", "machine_translated"):
            by_system[each.system["key"], each.card["language"]].append(each)
    tests = [
        test
        for group in [*by_set.values(), *by_system.values()]
        for first, second in combinations(group, 2)
        if len(group) <= _ALL_PAIRS_UP_TO or first is group[0]
        if (test := _test(first, second))
    ]
    for test, p_value in zip(tests, holm([test["f1"]["p_value"] for test in tests]), strict=True):
        test["f1"]["adjusted_p_value"] = p_value
        test["significant"] = p_value < LEVEL
    return tests


def _are_parallel(first: Series, second: Series, shared: list[np.ndarray]) -> bool:
    """`shared` marks each one's questions that the other has. Items are sorted by id."""
    if first.card["digest"] == second.card["digest"]:
        return True
    if shared[0].sum() < 0.9 * max(map(len, shared)):  # a few ids in common are chance
        return False
    # Unrelated sets can have the same ids, but not the same long and short paragraphs.
    ours, theirs = (
        [len(item["context"]) for item in compress(each.items, own)]
        for each, own in zip((first, second), shared, strict=True)
    )
    return not (np.std(ours) and np.std(theirs)) or bool(np.corrcoef(ours, theirs)[0, 1] > 0.7)


def _test(first: Series, second: Series) -> dict[str, Any] | None:
    ids = [[item["id"] for item in each.items] for each in (first, second)]
    shared = [np.isin(own, other) for own, other in (ids, ids[::-1])]
    one_system = first.system["key"] == second.system["key"]
    seeds = [seed for seed in first.runs if seed in second.runs] if one_system else None
    if seeds == [] or not _are_parallel(first, second, shared):
        return None
    test: dict[str, Any] = {
        "on": first.name if one_system else first.dataset,
        "first": first.dataset if one_system else first.name,
        "second": second.dataset if one_system else second.name,
        "n": int(shared[0].sum()),
    }
    for metric in ("exact_match", "f1"):
        one, other = first.sample(metric, seeds), second.sample(metric, seeds)
        difference = paired_difference(
            one.weighted(shared[0]), other.weighted(shared[1]), one_system
        )
        test[metric] = asdict(difference)
    return test
