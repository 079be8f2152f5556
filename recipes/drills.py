"""Endless practice in what the corpora seldom show: several events of a type, or none."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from random import Random

from .corpora import Record
from .running import endless
from .stories import digest

_LONGEST_PART = 220


def several(records: Sequence[Record], random: Random) -> Iterator[Record]:
    """Repeat the records that have more than one event of a type."""
    types = ([event.type for event in record.document.as_events] for record in records)
    pairs = zip(records, types, strict=True)
    return endless([record for record, own in pairs if len(own) > len(set(own))], random)


def joined(records: Sequence[Record], random: Random) -> Iterator[Record]:
    """Join two or three short texts that have the same type of event, and ask for that type."""
    of_type: dict[str, list[Record]] = defaultdict(list)
    for record in records:
        if record.types and len(record.document.text) <= _LONGEST_PART:
            for event in record.document.as_events:
                if event.type and sum(map(bool, event.template.values())) > 1:
                    of_type[event.type].append(record)
    for type in endless([type for type, own in of_type.items() if len(own) >= 8], random):
        parts = random.sample(of_type[type], random.choice([2, 2, 3]))
        texts = {part.document.text: part.document for part in parts}
        document, first = digest([*texts.values()], " "), parts[0]
        events = [event for event in document.as_events if event.type == type]
        roles = first.roles_of[type]
        filled = [role for role in roles if any(event.template.get(role) for event in events)]
        asked = list(dict.fromkeys([*filled, random.choice(roles)]))
        yield Record(
            document.with_events(events, roles),
            first.wordings,
            {type: first.types[type]},
            {type: asked},
        )


def unrelated(records: Sequence[Record], random: Random) -> Iterator[Record]:
    """Ask one record's text for another's events. Every record must have a subject of its own."""
    while True:
        asking, other = random.sample(records, 2)
        if len(other.document.text) <= 3 * _LONGEST_PART:
            types = {type: [type] for type in asking.types}
            yield replace(asking, document=other.document.with_events([], ()), types=types)
