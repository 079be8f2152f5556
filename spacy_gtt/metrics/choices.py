"""The accuracy of choices, whose values are picked and not quoted."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..characters import fold
from ..templates import Cats, Document
from .events import judge_events
from .matching import Match


class ChoiceScore(NamedTuple):
    n_judged: int
    accuracy: float
    commonest: float
    """The accuracy of always giving the commonest gold value."""


def score_choices(
    predicted: Sequence[Document], gold: Sequence[Document], match: Match
) -> dict[str, ChoiceScore]:
    """Score each choice that both sides make, wherever the gold documents give it a value."""
    made = {name for document in predicted for name, _ in document.all_cats}
    if not made:
        return {}
    outcomes: dict[str, list[tuple[str, str]]] = {}
    for documents in zip(predicted, gold, strict=True):
        for ours, theirs in _pair_cats(*documents, match):
            for name in filter(made.__contains__, theirs):
                outcomes.setdefault(name, []).append((fold(ours.get(name, "")), fold(theirs[name])))
    return {name: _score(pairs) for name, pairs in outcomes.items()}


def _pair_cats(predicted: Document, gold: Document, match: Match) -> Iterator[tuple[Cats, Cats]]:
    """An event without a partner is left out, since the score for events counts that mistake."""
    if gold.events is None:
        yield dict(predicted.all_cats), gold.cats
        return
    for verdict in judge_events(predicted, gold, match):
        if verdict.gold is not None:
            yield {**predicted.cats, **verdict.event.cats}, {**gold.cats, **verdict.gold.cats}


def _score(pairs: Sequence[tuple[str, str]]) -> ChoiceScore:
    n_right = sum(ours == theirs for ours, theirs in pairs)
    n_commonest = max(Counter(theirs for _, theirs in pairs).values())
    return ChoiceScore(len(pairs), n_right / len(pairs), n_commonest / len(pairs))
