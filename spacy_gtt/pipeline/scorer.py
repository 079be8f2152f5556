"""Scores for Docs: the component's scorer, and `ceaf_tf`."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from spacy.tokens import Doc
from spacy.training import Example

from ..errors import InputError
from ..formats.records import parse_template
from ..metrics.ceaf import score_templates
from ..metrics.events import have_events, score_events
from ..metrics.matching import Match
from ..templates import Document
from .export import require_document
from .storage import DEFAULT_KEY, read_document

Scored = Doc | Iterable[Doc | Mapping[str, Any]]


@dataclass(frozen=True)
class TemplateScorer:
    """Scores annotated examples, under the keys that `spacy evaluate` prints."""

    match: Match

    def __call__(
        self, examples: Iterable[Example], *, spans_key: str = DEFAULT_KEY, **_: Any
    ) -> dict[str, Any]:
        predicted, gold = [], []
        # The default score weights name the default key, whatever the component's is. So
        # that key repeats the scores, unless another component fills it.
        keys = {spans_key, DEFAULT_KEY}
        for example in examples:
            if DEFAULT_KEY in example.predicted.spans:
                keys = {spans_key}
            if (answer := read_document(example.reference, spans_key)) is not None:
                predicted.append(read_document(example.predicted, spans_key) or Document(""))
                gold.append(answer)
        result = _score(predicted, gold, self.match)
        tables = {"spans": result} | ({"events": result["events"]} if "events" in result else {})
        return {
            f"{kind}_{key}_{name}": value if gold else None
            for key in sorted(keys)
            for kind, scores in tables.items()
            for name, value in (scores["micro"] | {"per_type": scores["roles"]}).items()
        }


def create_scorer(match: Match = "paper") -> TemplateScorer:
    """Build `spacy_gtt.ceaf_tf_scorer.v1`."""
    return TemplateScorer(match)


def ceaf_tf(
    predicted: Scored, gold: Scored, match: Match = "paper", key: str = DEFAULT_KEY
) -> dict[str, Any]:
    """Score predicted Docs or templates against gold ones, paired by position.

    A template maps roles to lists of entities. An entity is a mention or a list of
    coreferent mentions, and a mention is a string, a Span or an object with "text". Give a
    gold Doc itself, because `doc._.template` has only the first mention of each entity.

    Returns `{"micro": {"p", "r", "f"}, "roles": {role: {"p", "r", "f"}}}`, from 0 to 1. If
    both sides are Docs with events, "events" has the same for the events.
    """
    ours, theirs = _documents(predicted, key, "Predicted"), _documents(gold, key, "Gold")
    if len(ours) != len(theirs):
        raise InputError(
            f"There are {len(ours)} predicted templates and {len(theirs)} gold "
            "ones. Give one of each for every document, in the same order."
        )
    return _score(ours, theirs, match)


def _documents(items: Scored, key: str, side: str) -> list[Document]:
    return [
        require_document(item, key, f"{side} Doc {number}")
        if isinstance(item, Doc)
        else Document("", template=parse_template(item))
        for number, item in enumerate([items] if isinstance(items, Doc) else items, 1)
    ]


def _score(predicted: Sequence[Document], gold: Sequence[Document], match: Match) -> dict[str, Any]:
    ours, theirs = ([item.template for item in side] for side in (predicted, gold))
    result = score_templates(ours, theirs, match).to_json()
    if have_events(predicted, gold):
        result["events"] = score_events(predicted, gold, match).to_json()
    return result
