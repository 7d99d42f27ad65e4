"""The variance of a mean when items come in clusters, as questions come in articles."""

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

_RESAMPLES = 4000


class Variance(NamedTuple):
    value: float
    degrees_of_freedom: float


@dataclass(frozen=True)
class Sample:
    """Scores [seed, item], each item's cluster as a whole number, and each item's weight."""

    scores: np.ndarray
    clusters: np.ndarray
    weights: np.ndarray

    @classmethod
    def of(cls, scores: object, clusters: object) -> "Sample":
        numbers = np.unique(np.asarray(clusters), return_inverse=True)[1]
        return cls(np.atleast_2d(np.asarray(scores, float)), numbers, np.ones(len(numbers)))

    def weighted(self, weights: np.ndarray) -> "Sample":
        """Items of weight 0, or False, are left out."""
        kept = weights > 0
        return Sample(self.scores[:, kept], self.clusters[kept], weights[kept].astype(float))

    def __len__(self) -> int:
        return len(self.clusters)

    @property
    def seed_means(self) -> np.ndarray:
        return self.scores @ self.weights / self.weights.sum()

    def variance(self) -> Variance:
        """From resampling whole clusters, corrected for there being few of them."""
        sizes = np.bincount(self.clusters, self.weights)
        totals = np.bincount(self.clusters, self.weights * self.scores.mean(axis=0))[sizes > 0]
        sizes = sizes[sizes > 0]
        if len(sizes) < 2:
            return Variance(np.inf, 1)
        sums = _draws(len(sizes)) @ np.column_stack([totals, sizes])
        # Clusters of unequal size tell less than their number suggests.
        count = sizes.sum() ** 2 / (sizes**2).sum()
        spread = np.var(sums[:, 0] / sums[:, 1])
        return Variance(float(spread * count / (count - 1)), float(count - 1))


@lru_cache(maxsize=32)
def _draws(clusters: int) -> np.ndarray:
    """How often each resample holds each cluster. Seeded, so that a report never changes."""
    resamples = min(_RESAMPLES, 20_000_000 // clusters)
    drawn = np.random.default_rng(0).integers(clusters, size=(resamples, clusters))
    drawn += clusters * np.arange(resamples)[:, None]
    return np.bincount(drawn.ravel(), minlength=drawn.size).reshape(drawn.shape).astype(float)
