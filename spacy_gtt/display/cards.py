"""A document's events as the review page shows them, with their verdicts against gold."""

from dataclasses import dataclass, field
from typing import NamedTuple, get_args

from ..metrics.events import EventVerdict, distinct_events, judge_events
from ..metrics.matching import Answers, Match
from ..metrics.verdicts import Kind, judge
from ..templates import Document, Entity, Event, Template

KINDS = (*get_args(Kind), "wrong event")


class Filler(NamedTuple):
    role: str
    entity: Entity
    kind: str | None = None


@dataclass(frozen=True)
class Card:
    """An event, whose fillers include those that only the gold file has."""

    event: Event
    fillers: list[Filler] = field(default_factory=list)
    kind: str | None = None


def plain_cards(document: Document) -> list[Card]:
    """Make a card for each event, or one for the template of a document without events."""
    return [Card(event, _fillers(event.template)) for event in _events(document)]


def judged_cards(ours: Document, theirs: Document, match: Match) -> list[Card]:
    """Judge event by event if both sides have events, and else by the merged templates."""
    if ours.events is None or theirs.events is None:
        return _by_template(ours, theirs, match)
    verdicts = judge_events(ours, theirs, match)
    anywhere: dict[str, list[Entity]] = {}
    for event in theirs.events:
        for role, entities in event.template.items():
            anywhere.setdefault(role, []).extend(entities)
    answers = {role: Answers(entities, match) for role, entities in anywhere.items()}
    paired = {verdict.gold_index for verdict in verdicts}
    missed = [event for index, event in distinct_events(theirs).items() if index not in paired]
    return [
        *(_by_event(verdict, answers, match) for verdict in verdicts),
        *(Card(event, _fillers(event.template, "missed"), "missed") for event in missed),
    ]


def _fillers(template: Template, kind: str | None = None) -> list[Filler]:
    return [Filler(role, entity, kind) for role, own in template.items() for entity in own]


def _events(document: Document) -> list[Event]:
    """List the events. What stands in the merged template alone becomes one more."""
    if document.events is None:
        return [Event(document.template)]
    known = {
        (role, mention.text.casefold())
        for event in document.events
        for role, entity, _ in _fillers(event.template)
        for mention in entity
    }
    rest = {
        role: tuple(e for e in own if all((role, m.text.casefold()) not in known for m in e))
        for role, own in document.template.items()
    }
    return [*document.events, *([Event(rest)] if any(rest.values()) else [])]


def _by_template(ours: Document, theirs: Document, match: Match) -> list[Card]:
    verdicts = [
        Filler(v.role, v.entity, v.kind) for v in judge(ours.template, theirs.template, match)
    ]
    if ours.events is None:
        return [Card(Event(ours.template), verdicts)]
    # An entity that recurs in a later event is judged once, as it is scored once.
    kinds = {(role, entity): kind for role, entity, kind in verdicts if kind != "missed"}
    cards = [
        Card(card.event, [f._replace(kind=kinds.pop(f[:2], None)) for f in card.fillers])
        for card in plain_cards(ours)
    ]
    missed = [filler for filler in verdicts if filler.kind == "missed"]
    return [*cards, Card(Event({}), missed, "missed")] if missed else cards


def _by_event(verdict: EventVerdict, answers: dict[str, Answers], match: Match) -> Card:
    ours, theirs = verdict.event.template, verdict.gold.template if verdict.gold else {}
    errors = {(v.role, v.entity): v.kind for v in judge(ours, theirs, match) if v.kind != "missed"}

    def kind(role: str, index: int, entity: Entity) -> str:
        if (role, index) in verdict.right:
            return "right"
        if role in answers and answers[role].matching(entity):
            return "wrong event"
        return errors[role, entity]

    fillers = [
        Filler(role, entity, kind(role, index, entity))
        for role, entities in ours.items()
        for index, entity in enumerate(entities)
    ]
    fillers += [
        Filler(role, entity, "missed")
        for role, entities in theirs.items()
        for index, entity in enumerate(entities)
        if (role, index) not in verdict.found
    ]
    return Card(verdict.event, fillers, "matched" if verdict.gold else "spurious")
