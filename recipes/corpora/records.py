"""The one shape that every corpus is read into, and how readers build it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

from spacy_gtt.templates import Document, Entity, Event, Mention, Template
from spacy_gtt.words import is_boundary, place_all

Wordings = Mapping[str, Sequence[str]]
"""The ways to ask for each name. The first is the plain one, and repeats are weights."""

Fill = Mapping[str, Iterable[Iterable[Mention | str]]]
"""A template as a reader gathers it, in which a mention may be a bare string."""


@dataclass(frozen=True)
class Record:
    """A labelled document, with the ways to ask for its labels."""

    document: Document
    wordings: Wordings
    """Every role that the document is annotated for, whether anything fills it or not."""
    types: Wordings = field(default_factory=dict)
    """Every event type that it is annotated for."""
    roles_of: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """The roles of each event type."""

    def placed(self) -> Self:
        """Give every mention offsets, and leave out those that the text lacks."""
        return replace(self, document=place_all(self.document)[0])


def template_record(id: str, text: str, wordings: Wordings, fill: Fill) -> Record:
    """Make a record without events, for the roles in `wordings` alone."""
    template = _template(text, {role: fill.get(role, ()) for role in wordings})
    return Record(Document(id, text, template), wordings)


def event_record(
    id: str,
    text: str,
    events: Iterable[tuple[str, Fill]],
    wordings: Wordings,
    types: Wordings,
    roles_of: Mapping[str, Sequence[str]],
) -> Record:
    """Make a record from events, each given as its type and its fillers."""
    typed = [Event(_template(text, fill), type) for type, fill in events]
    return Record(Document(id, text).with_events(typed, wordings), wordings, types, roles_of)


def group_by_string(mentions: Iterable[Mention]) -> list[Entity]:
    """Make one entity of the mentions that differ only in letter case."""
    entities: dict[str, list[Mention]] = {}
    for mention in mentions:
        entities.setdefault(mention.text.lower(), []).append(mention)
    return list(map(tuple, entities.values()))


def _template(text: str, fill: Fill) -> Template:
    def entity(mentions: Iterable[Mention | str]) -> Entity:
        return tuple(dict.fromkeys(_quote(text, m) if isinstance(m, str) else m for m in mentions))

    return {role: tuple(filter(None, map(entity, entities))) for role, entities in fill.items()}


def _quote(text: str, string: str) -> Mention:
    """Make a mention, with the offsets of the first exact copy that splits no word, if any."""
    start = text.find(string) if string.strip() else -1
    while start >= 0:
        end = start + len(string)
        if is_boundary(text, start) and is_boundary(text, end):
            return Mention(string, start, end)
        start = text.find(string, start + 1)
    return Mention(string)
