"""The difference of two mean scores, with its interval, its test and its power."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import stdtr, stdtrit

from nativegap.stats.resampling import Sample, Variance

LEVEL = 0.05
POWER = 0.8
_WIDEST = 100.0  # scores run from 0 to 100


@dataclass(frozen=True)
class Difference:
    difference: float
    low: float
    high: float
    p_value: float
    # The smallest true difference that samples like these would find four times in five.
    detectable: float
    # How many times as many clusters the observed difference would need; None if none would do.
    growth_needed: float | None


def independent_difference(first: Sample, second: Sample) -> Difference:
    """First minus second, on different items. Their rows are the same seeds, in the same order."""
    by_seed = first.seed_means - second.seed_means
    return _difference(float(by_seed.mean()), [first.variance(), second.variance()], [by_seed])


def paired_difference(first: Sample, second: Sample, same_seeds: bool = False) -> Difference:
    """First minus second, on the same items."""
    by_item = first.scores.mean(axis=0) - second.scores.mean(axis=0)
    gaps = Sample(by_item[None], first.clusters, first.weights)
    means = [first.seed_means, second.seed_means]
    by_seed = [means[0] - means[1]] if same_seeds else means
    return _difference(float(gaps.seed_means[0]), [gaps.variance()], by_seed)


def _difference(value: float, of_items: list[Variance], by_seed: list[np.ndarray]) -> Difference:
    of_seeds = [Sample.of(own, range(len(own))).variance() for own in by_seed if len(own) > 1]
    parts = of_items + of_seeds
    variance = sum(part.value for part in parts)
    if not np.isfinite(variance):
        return Difference(value, -_WIDEST, _WIDEST, 1.0, _WIDEST, None)
    if variance < 1e-18:
        return Difference(value, value, value, float(abs(value) < 1e-9), 0.0, None)
    # Welch and Satterthwaite's degrees of freedom for a sum of variances.
    freedom = variance**2 / sum(part.value**2 / part.degrees_of_freedom for part in parts)
    error, critical = variance**0.5, float(stdtrit(freedom, 1 - LEVEL / 2))
    reach = critical + float(stdtrit(freedom, POWER))
    # More items shrink only the items' part of the variance.
    allowed = (value / reach) ** 2 - sum(part.value for part in of_seeds)
    return Difference(
        difference=value,
        low=max(-_WIDEST, value - critical * error),
        high=min(_WIDEST, value + critical * error),
        p_value=float(2 * stdtr(freedom, -abs(value) / error)),
        detectable=min(_WIDEST, reach * error),
        growth_needed=sum(part.value for part in of_items) / allowed if allowed > 1e-9 else None,
    )


def holm(p_values: Sequence[float]) -> list[float]:
    """P-values adjusted so that the chance of any false finding in the family stays at LEVEL."""
    order = np.argsort(p_values)
    scaled = np.asarray(p_values)[order] * np.arange(len(order), 0, -1)
    return list(np.maximum.accumulate(scaled).clip(max=1)[np.argsort(order)].tolist())
