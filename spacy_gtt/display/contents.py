"""The data that the review page's script reads.

A document's `work` is the part that can be edited. Its `extras`, and an event's, are the
other fields of its record. They stay JSON text, which the download repeats unchanged,
because JavaScript would round their large integers.
"""

import hashlib
import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from ..formats.records import mention_to_json
from ..metrics.matching import Match
from ..metrics.pairing import pair_by_id
from ..templates import Cats, Document, Mention, roles_of
from ..words import place_loosely
from .cards import KINDS, Card, judged_cards, plain_cards


def page_contents(
    documents: Sequence[Document], gold: Sequence[Document] | None, match: Match
) -> dict[str, Any]:
    """Describe documents, judged against the gold ones with the same ids if given."""
    everything = [*documents, *(gold or ())]
    events = [event for document in everything for event in document.events or ()]
    roles = roles_of([item.template for item in everything] + [item.template for item in events])
    if gold is None:
        shown = [(document, plain_cards(document)) for document in documents]
    else:
        shown = [
            (ours, judged_cards(ours, theirs, match)) for ours, theirs in _pairs(documents, gold)
        ]
    kinds = {filler.kind for _, cards in shown for card in cards for filler in card.fillers}
    return {
        "roles": roles,
        "types": list(dict.fromkeys(event.type for event in events if event.type)),
        "choices": _choices(document.cats for document in everything),
        "eventChoices": _choices(event.cats for event in events),
        "kinds": [kind for kind in KINDS if kind in kinds],
        "documents": [_document(document, cards, roles) for document, cards in shown],
    }


def _pairs(
    documents: Sequence[Document], gold: Sequence[Document]
) -> Iterator[tuple[Document, Document]]:
    """Pair by id. Among predictions of events, a document without one predicts none."""
    has_events = any(document.events is not None for document in documents)
    for ours, theirs in zip(pair_by_id(documents, gold), gold, strict=True):
        events = ours.as_events if has_events else None
        yield replace(ours, text=ours.text or theirs.text, events=events), theirs


def _choices(made: Iterable[Cats]) -> list[dict[str, Any]]:
    values: dict[str, set[str]] = {}
    for cats in made:
        for name, value in cats.items():
            values.setdefault(name, set()).add(value)
    return [{"name": name, "values": sorted(own)} for name, own in values.items()]


def _document(document: Document, cards: Sequence[Card], roles: Sequence[str]) -> dict[str, Any]:
    work = {
        "checked": False,
        "hasEvents": document.events is not None,
        "cats": list(document.cats.items()),
        "events": [_event(card, document.text) for card in cards],
    }
    # The browser keeps edits under this key, so they never land on another text or guess.
    digest = hashlib.sha256(json.dumps([document.id, document.text, roles, work]).encode())
    return {
        "key": f"spacy-gtt:{digest.hexdigest()[:24]}",
        "id": document.id,
        "text": document.text,
        "doubt": _doubt(document, cards),
        "extras": _extras({"meta": dict(document.meta) or None, "doubt": document.doubt}),
        "work": work,
    }


def _event(card: Card, text: str) -> dict[str, Any]:
    event = card.event
    return {
        "type": event.type,
        "score": event.score,
        "kind": card.kind,
        "cats": list(event.cats.items()),
        "extras": _extras({"id": event.id, "meta": dict(event.meta) or None}),
        "fillers": [
            {"role": role, "kind": kind, "mentions": [_mention(item, text) for item in entity]}
            for role, entity, kind in card.fillers
        ],
    }


def _mention(mention: Mention, text: str) -> dict[str, Any]:
    """Keep the string that was judged, with the offsets at which the text has it, if any."""
    placed = place_loosely(text, mention)
    start, end = (placed.start, placed.end) if placed else (None, None)
    return mention_to_json(replace(mention, start=start, end=end))


def _extras(fields: Mapping[str, Any]) -> list[tuple[str, str]]:
    given = {key: value for key, value in fields.items() if value is not None}
    return [(key, json.dumps(value, default=str)) for key, value in given.items()]


def _doubt(document: Document, cards: Sequence[Card]) -> float | None:
    """Return the model's doubt, or else what its weakest score lacks."""
    if document.doubt is not None:
        return document.doubt
    scores = [card.event.score for card in cards if card.kind != "missed"]
    fillers = (filler for card in cards for filler in card.fillers if filler.kind != "missed")
    scores += [mention.score for filler in fillers for mention in filler.entity]
    return max((1 - score for score in scores if score is not None), default=None)
