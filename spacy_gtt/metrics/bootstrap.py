"""Intervals and significance, by resampling documents."""

import numpy as np
from numpy.typing import NDArray

from .ceaf import precision_recall_f

N_RESAMPLES = 10_000
_DRAWS_AT_ONCE = 2_000_000


def resample(counts: NDArray[np.int64], seed: int = 0) -> NDArray[np.float64]:
    """Turn (n_docs, ..., 3) counts into (N_RESAMPLES, ..., 3) P, R and F1.

    The same seed draws the same documents, which pairs two systems.
    """
    n_docs = len(counts)
    generator = np.random.default_rng(seed)
    at_once = max(1, _DRAWS_AT_ONCE // n_docs)
    totals = []
    for done in range(0, N_RESAMPLES, at_once):
        size = min(at_once, N_RESAMPLES - done)
        weights = generator.multinomial(n_docs, np.full(n_docs, 1 / n_docs), size)
        totals.append(np.tensordot(weights.astype(float), counts.astype(float), 1))
    return precision_recall_f(np.concatenate(totals))


def interval(samples: NDArray[np.float64]) -> NDArray[np.float64]:
    """Return the ends of the central 95% of (N_RESAMPLES, ...) samples, as (..., 2)."""
    return np.moveaxis(np.percentile(samples, [2.5, 97.5], axis=0), 0, -1)


def paired_test(ours: NDArray[np.int64], theirs: NDArray[np.int64]) -> dict[str, dict[str, float]]:
    """Test our gain in P, R and F1, given two systems' (n_docs, 3) counts.

    Following Berg-Kirkpatrick et al. (2012), the p-value is the share of resamples
    whose gain is at least twice the observed one.
    """
    gains = precision_recall_f(ours.sum(0)) - precision_recall_f(theirs.sum(0))
    samples = resample(ours) - resample(theirs)
    p_values = (samples >= 2 * gains).mean(axis=0)
    rows = np.column_stack([gains, interval(samples), p_values]).tolist()
    return {
        name: dict(zip(("gain", "low", "high", "p_value"), row, strict=True))
        for name, row in zip("prf", rows, strict=True)
    }
