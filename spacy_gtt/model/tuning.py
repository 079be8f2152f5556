"""Tune the [SEP] factor, and calibrate confidences, on held-out documents."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.optimize import minimize

from ..decoding.state import Filler
from ..metrics.ceaf import Scores, score_templates
from ..metrics.matching import Match
from ..metrics.verdicts import judge
from ..templates import Document
from .extractor import Calibration, Extractor

# The first factors tried are the config's, times two to these powers.
_POWERS = range(-3, 4)
_PRIOR_WEIGHT = 1.0


@dataclass(frozen=True)
class Tuning:
    """The scores at each factor tried, and whether each span was right at the best."""

    curve: dict[float, Scores]
    sep_factor: float
    outcomes: list[tuple[float, bool]]

    @property
    def scores(self) -> Scores:
        return self.curve[self.sep_factor]


def tune(
    extractor: Extractor, documents: Sequence[Document], match: Match, precision: str
) -> Tuning:
    """Set the extractor's factor to the one with the best F1, and calibrate it there."""
    base = extractor.recipe.decoding
    texts, gold = [item.text for item in documents], [item.template for item in documents]
    results: dict[int, list[list[Filler]]] = {}
    scores: dict[int, Scores] = {}
    powers = list(_POWERS)
    while powers:
        decodings = [replace(base, sep_factor=base.sep_factor * 2**power) for power in powers]
        results.update(zip(powers, extractor.decode(texts, decodings, precision), strict=True))
        for power in powers:
            templates = [*map(extractor.to_template, results[power])]
            scores[power] = score_templates(templates, gold, match)
        # Small dev sets tie often, so ties go to the factor nearest the config's.
        best = max(scores, key=lambda power: (scores[power].prf()["f"], -abs(power)))
        # At either end of those tried, a better factor may lie beyond.
        powers = [power for power in (best - 1, best + 1) if power not in scores]
    fillers = [filler for found in results[best] for filler in found]
    right = [
        verdict.kind == "right"
        for found, answer in zip(results[best], gold, strict=True)
        for verdict in judge(extractor.to_template(found), answer, match)
        if verdict.kind != "missed"
    ]
    extractor.sep_factor = base.sep_factor * 2**best
    extractor.calibration = _calibrate(fillers, right)
    return Tuning(
        {base.sep_factor * 2**power: scores[power] for power in sorted(scores)},
        extractor.sep_factor,
        list(zip(map(extractor.calibration, fillers), right, strict=True)),
    )


def _calibrate(fillers: Sequence[Filler], right: Sequence[bool]) -> Calibration:
    """Fit a logistic regression, held near the default where there is little data."""
    default = Calibration()
    prior = np.array([default.go_on, default.share, default.bias])
    evidence = np.array([*map(Calibration.evidence, fillers)]).reshape(-1, len(prior))
    signs = np.where(right, 1.0, -1.0)

    def cost(weights: np.ndarray) -> float:
        misfit = np.logaddexp(0, -signs * (evidence @ weights)).sum()
        return float(misfit + _PRIOR_WEIGHT * np.square(weights - prior).sum())

    # More evidence must never lower a score.
    bounds = [(0.01, None), (0.01, None), (None, None)]
    return Calibration(*minimize(cost, prior, bounds=bounds).x.round(4).tolist())
