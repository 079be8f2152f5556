"""Tune the factors on stopping, and calibrate confidences, on held-out documents."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from ..decoding.drafts import Draft, Filler, Form
from ..metrics.ceaf import Scores, score_templates
from ..metrics.events import have_events, judge_events, score_events
from ..metrics.matching import Match
from ..metrics.verdicts import judge
from ..schema import Schema
from ..templates import Document
from .calibration import Calibration, Tuned
from .extractor import Extractor

_Powers = tuple[int, int]
"""The powers of two by which the config's [SEP] factor and event factor are multiplied."""
# Events are slow to decode at low factors, so their search starts with few pairs.
_FIRST_POWERS = [(power, 0) for power in range(-3, 4)]
_FIRST_EVENT_POWERS = [(-1, 0), (0, 0), (1, 0), (2, 0), (0, -1), (1, -1), (1, 1)]


@dataclass(frozen=True)
class Tuning:
    """The scores at each [SEP] factor tried, and whether each span was right at the best."""

    curve: dict[float, Scores]
    sep_factor: float
    outcomes: list[tuple[float, bool]]
    event_factor: float | None = None

    @property
    def scores(self) -> Scores:
        return self.curve[self.sep_factor]


def score(predicted: Sequence[Document], gold: Sequence[Document], match: Match) -> Scores:
    """Score events if both sides have them, and otherwise the merged templates."""
    if have_events(predicted, gold):
        return score_events(predicted, gold, match)
    return score_templates([d.template for d in predicted], [d.template for d in gold], match)


def tune(
    extractor: Extractor,
    documents: Sequence[Document],
    match: Match,
    precision: str,
    schemas: Sequence[Schema] | None = None,
    keep_sep_factor: bool = False,
) -> Tuning:
    """Set the extractor's factors to those with the best F1, and calibrate it there.

    `schemas` gives each document its own, in place of the model's.
    """
    base, asked = extractor.recipe.decoding, schemas or [extractor.schema] * len(documents)
    if keep_sep_factor:
        base = replace(base, sep_factor=extractor.decoding().sep_factor)
    has_events = any(schema.events for schema in asked)
    drafts: dict[_Powers, list[Draft]] = {}

    def fill(powers: _Powers) -> list[Document]:
        filled = map(extractor.fill, documents, drafts[powers], asked)
        return [*map(as_annotated, filled, documents)]

    def try_out(tried: list[_Powers]) -> list[Scores]:
        decodings = [
            replace(base, sep_factor=base.sep_factor * 2**a, event_factor=base.event_factor * 2**b)
            for a, b in tried
        ]
        found = extractor.decode(documents, decodings, asked, precision)
        drafts.update(zip(tried, found, strict=True))
        return [score(fill(powers), documents, match) for powers in tried]

    best, scores = _climb(try_out, not keep_sep_factor, has_events)
    sep_factor, event_factor = base.sep_factor * 2 ** best[0], base.event_factor * 2 ** best[1]
    fillers, events = _outcomes(drafts[best], fill(best), documents, match)
    calibration = Calibration.fit(fillers)
    extractor.tuned = Tuned(
        sep_factor, calibration, event_factor if has_events else None, Calibration.fit(events)
    )
    return Tuning(
        {base.sep_factor * 2**a: scores[a, b] for a, b in sorted(scores) if b == best[1]},
        sep_factor,
        [(calibration(filler), right) for filler, right in fillers],
        extractor.tuned.event_factor,
    )


def _climb(
    try_out: Callable[[list[_Powers]], list[Scores]], moves_sep: bool, moves_event: bool
) -> tuple[_Powers, dict[_Powers, Scores]]:
    scores: dict[_Powers, Scores] = {}
    around = _FIRST_EVENT_POWERS if moves_event else _FIRST_POWERS
    while tried := [
        (a, b)
        for a, b in around
        if (a, b) not in scores and (moves_sep or not a) and (moves_event or not b)
    ]:
        scores.update(zip(tried, try_out(tried), strict=True))
        # Small dev sets tie often, so ties go to the factors nearest the config's.
        best = max(scores, key=lambda pair: (scores[pair].prf()["f"], -sum(map(abs, pair))))
        a, b = best
        around = [(a - 1, b), (a + 1, b), (a, b - 1), (a, b + 1)]
    return best, scores


def as_annotated(predicted: Document, gold: Document) -> Document:
    """Leave out the roles that the gold document says nothing about, unless it names none."""
    known = gold.template or predicted.template
    return predicted.map_templates(lambda own: {r: own[r] for r in own if r in known})


def _outcomes(
    drafts: Sequence[Draft], predicted: Sequence[Document], gold: Sequence[Document], match: Match
) -> tuple[list[tuple[Filler, bool]], list[tuple[Form, bool]]]:
    """A filler is right if it is in its role, and an event if half of it is in its partner."""
    fillers, events = [], []
    for draft, ours, theirs in zip(drafts, predicted, gold, strict=True):
        found = {(f.role, f.start, f.end): f for form in draft.forms for f in form.fillers}
        for verdict in judge(ours.template, theirs.template, match):
            if verdict.kind != "missed":
                [mention] = verdict.entity
                assert mention.start is not None and mention.end is not None
                fillers.append(
                    (found[verdict.role, mention.start, mention.end], verdict.kind == "right")
                )
        if ours.events is not None and theirs.events is not None:
            pairs = zip(draft.forms, judge_events(ours, theirs, match), strict=True)
            events += [(form, 2 * item.hits >= max(item.size, 1)) for form, item in pairs]
    return fillers, events
