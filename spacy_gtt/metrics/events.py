"""The score for events, of GTT's sequel (Du, Rush and Cardie, NAACL 2021).

Events are paired one to one, within a type, for the most hits. The type counts as one
filler. Within a pair, an entity is a hit if it matches any entity of its role on the other
side, so precision and recall each have their own count of hits.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import linear_sum_assignment

from ..characters import fold
from ..templates import Document, Event, roles_of
from .ceaf import Scores, as_prf
from .matching import Answers, Match

Filler = tuple[str, int]
"""A role, and the index of an entity in it."""


@dataclass(frozen=True)
class EventVerdict:
    """How one predicted event fares."""

    event: Event
    gold_index: int | None = None
    """The place of its partner in the gold document's `as_events`, if it has one."""
    gold: Event | None = None
    right: frozenset[Filler] = frozenset()
    """Its entities that match one of the partner's."""
    found: frozenset[Filler] = frozenset()
    """The partner's entities that one of its own matches."""

    @property
    def has_right_type(self) -> bool:
        return bool(self.event.type and self.gold and self.gold.type)

    @property
    def is_type_judged(self) -> bool:
        """A partner without a type makes the predicted one neither right nor wrong."""
        return bool(self.event.type and (self.gold is None or self.gold.type))

    @property
    def hits(self) -> int:
        """The number of its fillers that are right, counting the type."""
        return len(self.right) + self.has_right_type

    @property
    def size(self) -> int:
        """The number of its fillers, counting the type."""
        return sum(map(len, self.event.template.values())) + self.is_type_judged


@dataclass(frozen=True)
class EventScores(Scores):
    """Counts of the shape (n_docs, n_roles + 1, 4), in which the types follow the roles.

    The four are right predictions, all predictions, all gold fillers and found ones.
    """

    @property
    def types(self) -> NDArray[np.int64]:
        """The (n_docs, 4) counts for the types."""
        return self.counts[:, -1]

    def to_json(self) -> dict[str, Any]:
        return super().to_json() | {"type": as_prf(self.types)}


def have_events(*sides: Sequence[Document]) -> bool:
    """Tell whether each of these collections tells events apart."""
    return all(any(document.events is not None for document in side) for side in sides)


def distinct_events(document: Document) -> dict[int, Event]:
    """Return a document's events by their index, counting identical ones once."""
    first: dict[Hashable, tuple[int, Event]] = {}
    for index, event in enumerate(document.as_events):
        entities = frozenset(
            (role, frozenset(fold(mention.text) for mention in entity))
            for role, entities in event.template.items()
            for entity in entities
        )
        first.setdefault((event.type, entities), (index, event))
    return dict(first.values())


def judge_events(predicted: Document, gold: Document, match: Match = "paper") -> list[EventVerdict]:
    """Judge each of `predicted.as_events`. An untyped event may pair with any type."""
    guesses, distinct = predicted.as_events, distinct_events(gold)
    indices, answers = list(distinct), list(distinct.values())
    right, found = _hits(guesses, answers, match)
    allowed, typed = _compare_types(guesses, answers)
    gains = 2 * typed
    for pair in right:
        gains[pair] += len(right[pair]) + len(found[pair])
    gains *= allowed
    verdicts = [EventVerdict(guess) for guess in guesses]
    for i, j in zip(*linear_sum_assignment(gains, maximize=True), strict=True):
        if gains[i, j]:
            hits = frozenset(right[i, j]), frozenset(found[i, j])
            verdicts[i] = EventVerdict(guesses[i], indices[j], answers[j], *hits)
    return verdicts


def score_events(
    predicted: Sequence[Document],
    gold: Sequence[Document],
    match: Match = "paper",
    roles: Sequence[str] | None = None,
) -> EventScores:
    """Score documents' events against those of the gold documents at the same positions.

    With `roles`, all others are left out. Types count only if the gold events have any.
    """
    if roles is None:
        documents = [*gold, *predicted]
        templates = [event.template for document in documents for event in document.as_events]
        roles = roles_of([*(document.template for document in documents), *templates])
    has_types = any(event.type for document in gold for event in document.as_events)
    rows: dict[str | None, int] = {role: row for row, role in enumerate([*roles, None])}
    counts = np.zeros((len(gold), len(rows), 4), dtype=np.int64)
    for table, *pair in zip(counts, predicted, gold, strict=True):
        ours, theirs = (_narrowed(document, roles, has_types) for document in pair)
        for column, tally in enumerate(_tallies(ours, theirs, match)):
            for role, count in tally.items():
                table[rows[role], column] = count
    return EventScores(tuple(roles), counts, match)


def _narrowed(document: Document, roles: Sequence[str], has_types: bool) -> Document:
    events = tuple(
        Event(
            {role: event.template[role] for role in roles if role in event.template},
            event.type if has_types else None,
        )
        for event in document.as_events
    )
    return replace(document, events=events)


def _tallies(ours: Document, theirs: Document, match: Match) -> list[Counter[str | None]]:
    """Make the four counts of one document by role, with None for the type."""
    right, predicted, gold, found = tallies = [Counter[str | None]() for _ in range(4)]
    for verdict in judge_events(ours, theirs, match):
        for tally, fillers in ((right, verdict.right), (found, verdict.found)):
            tally.update(role for role, _ in fillers)
            tally[None] += verdict.has_right_type
        predicted.update({role: len(filled) for role, filled in verdict.event.template.items()})
        predicted[None] += verdict.is_type_judged
    for event in distinct_events(theirs).values():
        gold.update({role: len(filled) for role, filled in event.template.items()})
        gold[None] += bool(event.type)
    return tallies


_Hits = defaultdict[tuple[int, int], set[Filler]]


def _hits(guesses: Sequence[Event], answers: Sequence[Event], match: Match) -> tuple[_Hits, _Hits]:
    """Find the right and the found fillers of every pair of events that shares one."""
    right, found = _Hits(set), _Hits(set)
    for role in roles_of(answer.template for answer in answers):
        theirs = [
            (j, index, entity)
            for j, answer in enumerate(answers)
            for index, entity in enumerate(answer.template.get(role, ()))
        ]
        lookup = Answers((entity for *_, entity in theirs), match)
        for i, guess in enumerate(guesses):
            for own, entity in enumerate(guess.template.get(role, ())):
                for j, other, _ in (theirs[k] for k in lookup.matching(entity)):
                    right[i, j].add((role, own))
                    found[i, j].add((role, other))
    return right, found


def _compare_types(
    guesses: Sequence[Event], answers: Sequence[Event]
) -> tuple[NDArray[np.bool_], NDArray[np.int64]]:
    """Tell of each pair whether it is allowed, and whether its type is a hit.

    A gold type such as "attack / bombing" takes either.
    """
    names = [fold(answer.type or "") for answer in answers]
    is_untyped = np.array([not name for name in names], dtype=bool)
    agreeing = {
        type: [fold(type) in (name, *name.split(" / ")) for name in names]
        for type in {guess.type for guess in guesses}
        if type
    }
    allowed = np.ones((len(guesses), len(answers)), dtype=bool)
    typed = np.zeros(allowed.shape, dtype=np.int64)
    for i, guess in enumerate(guesses):
        if guess.type:
            typed[i] = agreeing[guess.type]
            allowed[i] = typed[i] | is_untyped
    return allowed, typed
