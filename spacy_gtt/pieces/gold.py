"""Find a document's gold entities and events among the pieces of a source."""

from collections.abc import Iterable
from dataclasses import dataclass

from ..schema import UNTYPED
from ..templates import Cats, Document, Entity, Template
from ..words import find_all
from .pointers import MAX_EVENTS, PieceSpan
from .tokenizer import Pieces
from .windows import Source

Places = tuple[PieceSpan, ...]
"""Everywhere that one entity stands."""


@dataclass(frozen=True)
class GoldTemplate:
    """A merged template or an event."""

    roles: dict[int, list[Places]]
    """The entities of each role's cue. Both are in the order in which they are written."""
    cats: Cats
    type: int | None = None
    """The cue of an event's type."""


def find_gold(
    source: Source, document: Document, any_mention: bool
) -> tuple[GoldTemplate, list[GoldTemplate] | None]:
    """Return the merged template, and the events in the order of the text if they are known.

    Whatever the source does not ask for, or does not mention, is left out.
    """
    cues, known = source.cues, dict[Entity, Places]()

    def roles(template: Template, asked: Iterable[str]) -> dict[int, list[Places]]:
        found = {}
        for role in asked:
            for entity in (entities := template.get(role, ())):
                if entity not in known:
                    known[entity] = _places(source.pieces, entity, any_mention)
            found[cues.roles[role]] = sorted(filter(None, map(known.get, entities)))
        return found

    merged = GoldTemplate(roles(document.template, cues.roles), document.cats)
    if not cues.types or (document.events is None and document.has_entities):
        return merged, None
    events: list[GoldTemplate] = []
    for event in document.events or ():
        if (name := event.type or UNTYPED) in cues.types:
            own = roles(event.template, cues.schema.events[name])
            gold = GoldTemplate(own, {**document.cats, **event.cats}, cues.types[name])
            if any(own.values()) and gold not in events:
                events.append(gold)
    return merged, sorted(events, key=_text_order)[:MAX_EVENTS]


def _text_order(event: GoldTemplate) -> list[PieceSpan]:
    """Events often share their first entities, so the one that comes last decides."""
    firsts = (places[0] for entities in event.roles.values() for places in entities)
    return sorted(firsts, reverse=True)


def _places(pieces: Pieces, entity: Entity, any_mention: bool) -> Places:
    """List where an entity stands: everywhere, or only at its first mention."""
    offsets = [(m.start, m.end) for m in entity if m.start is not None and m.end is not None]
    if any_mention:
        # Searching only this source keeps the cost linear in the text's length.
        shift = max(int(pieces.starts[0]) - 1, 0)
        part = pieces.text[shift : pieces.ends[-1] + 1]
        found = (pair for text in {m.text for m in entity} for pair in find_all(part, text))
        offsets += [(start + shift, end + shift) for start, end in found]
    spans = [span for pair in offsets if (span := pieces.covering(*pair))]
    return tuple(sorted(set(spans)) if any_mention else sorted(spans, key=lambda s: s[0])[:1])
