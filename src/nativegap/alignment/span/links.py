"""Soft links between two passages' tokens. Matrices are [source token, target token]."""

import numpy as np

_SHARPNESS = 2.5


def softmax(scores: np.ndarray, axis: int) -> np.ndarray:
    weights = np.exp((scores - scores.max(axis=axis, keepdims=True)).clip(min=-30))
    return weights / weights.sum(axis=axis, keepdims=True)


def mutual_links(scores: np.ndarray) -> np.ndarray:
    """High where each of two tokens prefers the other."""
    return np.sqrt(softmax(_SHARPNESS * scores, 0) * softmax(_SHARPNESS * scores, 1))


def with_neighbour_support(scores: np.ndarray) -> np.ndarray:
    """Raise a pair whose neighbours link nearby, which tells repeated words apart."""
    supported = scores
    for _ in range(2):
        links = mutual_links(supported)
        rows, columns = scores.shape
        near = _nearness(rows, 1.0) @ links @ _nearness(columns, 1.0)
        wide = _nearness(rows, 6.0) @ links @ _nearness(columns, 6.0)
        supported = scores + 0.6 * near + np.log(0.3 + wide)
    return supported


def _nearness(size: int, reach: float) -> np.ndarray:
    distance = np.abs(
        np.arange(size, dtype=np.float32)[:, None] - np.arange(size, dtype=np.float32)
    )
    return np.exp(((1 - distance) / reach).clip(min=-15)) * (distance > 0)


def exclusive_links(scores: np.ndarray) -> np.ndarray:
    """Sinkhorn's balancing: tokens compete for partners, and a weak one may stay unlinked."""
    weights = np.exp((1.5 * (scores - 2)).clip(-30, 30))
    columns = np.ones(scores.shape[1], dtype=np.float32)
    for _ in range(10):
        rows = 1 / (weights @ columns + 1)
        columns = 1 / (rows @ weights + 1)
    return rows[:, None] * weights * columns
