"""The lessons of general.v1: each asks a few of a record's roles, in changing words."""

from collections.abc import Sequence
from dataclasses import replace
from random import Random

from spacy_gtt.schema import Schema, spell
from spacy_gtt.templates import Document

from .corpora import Record

_ROLE_COUNTS = (2, 4, 6, 8, 8)
_MOST_TYPES = 4
_EVENT_SHARE, _LOWER_CASE_SHARE, _CAPITALISED_SHARE = 0.55, 0.07, 0.08


def ask(record: Record, random: Random, as_events: bool = False) -> tuple[Document, Schema]:
    """Draw a schema for a record. One with events is sometimes asked for a single template."""
    document = record.document
    if random.random() < _LOWER_CASE_SHARE:
        document = lower_case(document)
    if record.types and (as_events or len(record.types) > 2 or random.random() < _EVENT_SHARE):
        return _ask_events(record, document, random)
    # Filled roles are preferred, but some that are absent are always among those asked.
    roles = sorted(
        record.wordings, key=lambda r: random.random() - 0.35 * bool(document.template.get(r))
    )
    roles = roles[: random.choice(_ROLE_COUNTS[2:] if record.types else _ROLE_COUNTS)]
    random.shuffle(roles)
    return document, Schema({role: _word(record.wordings[role], random) for role in roles})


def plain_schema(record: Record) -> Schema:
    """Ask for everything that a record is annotated for, in the plain wordings."""
    return Schema({role: own[0] for role, own in record.wordings.items()}, record.roles_of)


def lower_case(document: Document) -> Document:
    lowered = document.text.lower()
    return replace(document, text=lowered) if len(lowered) == len(document.text) else document


def _ask_events(record: Record, document: Document, random: Random) -> tuple[Document, Schema]:
    present = {event.type for event in document.as_events}
    types = random.sample(list(record.types), len(record.types))
    types = [t for t in types if t in present or random.random() < 0.5][:_MOST_TYPES] or types[:1]
    most = 7 if len(types) < 3 else 4
    names = {name: spell(random.choice(record.types[name])) for name in types}
    roles_of = {
        names[name]: _some(record.roles_of[name], most, random)
        for name in types
        if record.roles_of[name]
    }
    roles = dict.fromkeys(role for own in roles_of.values() for role in own)
    events = [replace(e, type=names[e.type]) for e in document.as_events if e.type in names]
    wordings = {role: _word(record.wordings[role], random) for role in roles}
    return document.with_events(events, roles), Schema(wordings, roles_of)


def _some(roles: Sequence[str], most: int, random: Random) -> list[str]:
    return random.sample(roles, min(most, len(roles)))


def _word(wordings: Sequence[str], random: Random) -> str:
    wording = random.choice(wordings)
    return wording.capitalize() if random.random() < _CAPITALISED_SHARE else wording
