"""Turn the evidence for a filler or an event into the chance that it is right."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import astuple, dataclass
from typing import Any, Self

import numpy as np

from ..decoding.drafts import Filler, Form

_PRIOR_WEIGHT = 1.0


@dataclass(frozen=True)
class Calibration:
    """The weights of a logistic regression."""

    go_on: float = 0.5
    share: float = 1.0
    bias: float = 0.0

    def __call__(self, item: Filler | Form) -> float:
        logit = self.go_on * item.go_on + self.share * math.log(item.share) + self.bias
        return round(0.5 + 0.5 * math.tanh(logit / 2), 4)

    @classmethod
    def fit(cls, outcomes: Sequence[tuple[Filler | Form, bool]]) -> Self:
        """Fit the weights, held near their defaults where there is little data."""
        from scipy.optimize import minimize

        prior = np.array(astuple(cls()))
        evidence = np.array([(item.go_on, math.log(item.share), 1.0) for item, _ in outcomes])
        signs = np.where([right for _, right in outcomes], 1.0, -1.0)

        def cost(weights: np.ndarray) -> float:
            misfit = np.logaddexp(0, -signs * (evidence.reshape(-1, 3) @ weights)).sum()
            return float(misfit + _PRIOR_WEIGHT * np.square(weights - prior).sum())

        # More evidence must never lower a score.
        bounds = [(0.01, None), (0.01, None), (None, None)]
        return cls(*minimize(cost, prior, bounds=bounds).x.round(4).tolist())


@dataclass(frozen=True)
class Tuned:
    """What was chosen on held-out documents. A factor of None leaves the config's."""

    sep_factor: float | None = None
    calibration: Calibration = Calibration()
    event_factor: float | None = None
    event_calibration: Calibration = Calibration()

    @classmethod
    def parse(cls, saved: Mapping[str, Any]) -> Self:
        """Read the fields back from a mapping that has them among others."""
        return cls(
            saved["sep_factor"],
            Calibration(**saved["calibration"]),
            saved.get("event_factor"),
            Calibration(**saved.get("event_calibration", {})),
        )
