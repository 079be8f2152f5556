"""CEAF-TF: entity-level precision, recall and F1 of templates."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from ..templates import Template, roles_of
from .matching import Match, align


def precision_recall_f(counts: NDArray[Any]) -> NDArray[np.float64]:
    """Turn (..., 3) counts of hits, predicted and gold into (..., 3) P, R and F1.

    A fourth count, if there is one, gives the hits that count towards recall.
    """
    hits, predicted, gold, *rest = np.moveaxis(counts, -1, 0)
    found = rest[0] if rest else hits
    fractions = [
        (hits, predicted),
        (found, gold),
        (2 * hits * found, hits * gold + found * predicted),
    ]
    return np.stack([part / np.maximum(whole, 1) for part, whole in fractions], axis=-1)


def as_prf(counts: NDArray[np.int64]) -> dict[str, float]:
    """Sum documents' counts into "p", "r" and "f", from 0 to 1."""
    return dict(zip("prf", precision_recall_f(counts.sum(axis=0)).tolist(), strict=True))


@dataclass(frozen=True)
class Scores:
    """CEAF-TF counts for each document and role, and the matching behind them."""

    roles: tuple[str, ...]
    counts: NDArray[np.int64]
    """Shape: (n_docs, n_roles, 3), for hits, predicted and gold."""
    match: Match

    def per_document(self, role: str | None = None) -> NDArray[np.int64]:
        """Return (n_docs, 3) counts for one role, or for all together."""
        if role is None:
            return self.counts.sum(axis=1)
        return self.counts[:, self.roles.index(role)]

    def prf(self, role: str | None = None) -> dict[str, float]:
        """Return "p", "r" and "f" from 0 to 1, for one role or micro-averaged."""
        return as_prf(self.per_document(role))

    def of_documents(self, indices: Sequence[int]) -> Self:
        return replace(self, counts=self.counts[list(indices)])

    def to_json(self) -> dict[str, Any]:
        roles = {role: self.prf(role) for role in self.roles}
        return {"micro": self.prf(), "roles": roles}


def score_templates(
    predicted: Sequence[Template], gold: Sequence[Template], match: Match = "paper"
) -> Scores:
    """Score templates against the gold ones at the same positions."""
    roles = tuple(roles_of([*gold, *predicted]))
    counts = np.zeros((len(gold), len(roles), 3), dtype=np.int64)
    for row, guess, answer in zip(counts, predicted, gold, strict=True):
        for index, role in enumerate(roles):
            ours, theirs = guess.get(role, ()), answer.get(role, ())
            row[index] = len(align(ours, theirs, match)), len(ours), len(theirs)
    return Scores(roles, counts, match)
