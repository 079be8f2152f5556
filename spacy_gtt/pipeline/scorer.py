"""CEAF-TF as the component's scorer."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from spacy.training import Example

from ..metrics.ceaf import score_templates
from ..metrics.matching import Match
from .extensions import DEFAULT_KEY, read_template


@dataclass(frozen=True)
class TemplateScorer:
    """Scores annotated examples, under the keys that `spacy evaluate` prints."""

    match: Match

    def __call__(
        self, examples: Iterable[Example], *, spans_key: str = DEFAULT_KEY, **_: Any
    ) -> dict[str, Any]:
        predicted, gold = [], []
        for example in examples:
            if (answer := read_template(example.reference, spans_key)) is not None:
                predicted.append(read_template(example.predicted, spans_key) or {})
                gold.append(answer)
        scores = score_templates(predicted, gold, self.match).to_json()
        values = scores["micro"] | {"per_type": scores["roles"]}
        return {
            f"spans_{spans_key}_{name}": value if gold else None for name, value in values.items()
        }


def create_scorer(match: Match = "paper") -> TemplateScorer:
    """Build `spacy_gtt.ceaf_tf_scorer.v1`."""
    return TemplateScorer(match)
