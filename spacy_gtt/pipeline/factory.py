"""Register the component. Every spaCy program loads this file, so it stays light."""

from collections.abc import Callable
from typing import Any

from spacy.language import Language
from thinc.api import Model

from ..settings import DEFAULT_ENCODER, FACTORY


@Language.factory(
    FACTORY,
    assigns=["doc.spans", "doc._.template", "doc._.templates", "span._.gtt_score"],
    default_config={
        "spans_key": "gtt",
        "pretrained": "muc4.v1",
        "roles": None,
        "events": None,
        "precision": "auto",
        "sep_factor": None,
        "device": None,
        "model": {"@architectures": "spacy_gtt.GTT.v1", "encoder": DEFAULT_ENCODER},
        "scorer": {"@scorers": "spacy_gtt.ceaf_tf_scorer.v1"},
    },
    default_score_weights={
        "spans_gtt_f": 1.0,
        "spans_gtt_p": 0.0,
        "spans_gtt_r": 0.0,
        "spans_gtt_per_type": None,
    },
)
def make_template_filler(
    nlp: Language,
    name: str,
    model: Model,  # type: ignore[type-arg]
    spans_key: str,
    pretrained: str | None,
    precision: str,
    sep_factor: float | None,
    device: str | None,
    scorer: Callable[..., dict[str, Any]] | None,
    roles: Any = None,
    events: Any = None,
) -> Any:
    from .component import TemplateFiller

    return TemplateFiller(
        nlp.vocab,
        model,
        name,
        spans_key=spans_key,
        pretrained=pretrained,
        precision=precision,
        sep_factor=sep_factor,
        device=device,
        scorer=scorer,
        roles=roles,
        events=events,
    )
