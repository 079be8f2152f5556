"""Write a document's annotations into a Doc, and read them back.

`doc.spans[key]` has every mention of the merged template, with its role as label and its
entity as `kb_id`. An empty group `{key}:role:{role}` records each role, in order. The rest
is in the group that `details` describes.
"""

from collections.abc import Hashable, Sequence
from copy import deepcopy
from dataclasses import replace
from typing import Any

from spacy.tokens import Doc, Span

from ..templates import Cats, Document, Entity, Event, Mention, Template
from .details import Details, Fit, Part, find_details, format_1_fit, key_of, read_parts, retire
from .spans import Stored, covering, entity_id, read_group

DEFAULT_KEY = "gtt"


def write_document(doc: Doc, document: Document, key: str = DEFAULT_KEY) -> None:
    """Store placed mentions, events and choices. A span takes in each token it touches."""
    others = (details for found, details, _ in find_details(doc) if found != key)
    writer = _Writer(doc, max((item.first + len(item.entities) for item in others), default=0))
    for role, entities in document.template.items():
        for entity in filter(None, entities):
            writer.add(role, entity)
    merged = list(writer.spans)
    events = None if document.events is None else [*map(writer.describe, document.events)]
    details = Details(
        writer.first, writer.fits, events, dict(document.cats), _float(document.doubt)
    )
    clear(doc, key)
    doc.spans[key] = merged
    for role in document.template:
        doc.spans[_role_prefix(key) + role] = []
    doc.spans[details.name(key)] = writer.spans
    kept = {k: v for k, v in doc.cats.items() if _choice(k)[0] not in document.cats}
    doc.cats = kept | dict.fromkeys(_labels(document.cats), 1.0)


def read_document(doc: Doc, key: str = DEFAULT_KEY) -> Document | None:
    """Return what is stored under a key, with exact offsets, or None if nothing is.

    The id and the meta are those in `doc.user_data`, if it has any.
    """
    if key not in doc.spans:
        return None
    reader = Reader(doc, key)
    doubts = [part.details.doubt for part in reader.parts if part.details.doubt is not None]
    return replace(
        plain_document(doc, reader.text),
        template=reader.template(),
        events=reader.events(),
        cats=read_cats(doc, key),
        doubt=max(doubts, default=None),
    )


def plain_document(doc: Doc, text: str) -> Document:
    id, meta = doc.user_data.get("id", ""), doc.user_data.get("meta")
    return Document(str(id), text, meta=meta if isinstance(meta, dict) else {})


def read_cats(doc: Doc, key: str) -> Cats:
    """Read choices from `doc.cats`, or else from the details, since joining drops `cats`."""
    written: dict[str, set[str]] = {}
    labels = set()
    for found, details, _ in find_details(doc):
        labels.update(_labels(details.cats))
        for name, value in details.cats.items() if found == key else ():
            if doc.cats.get(f"{name}={value}", 1) == 1:
                written.setdefault(name, set()).add(value)
    cats = {name: min(values) for name, values in written.items() if len(values) == 1}
    assigned = (_choice(k) for k, score in doc.cats.items() if score == 1 and k not in labels)
    return cats | {name: value for name, value in assigned if name and value}


def clear(doc: Doc, key: str) -> None:
    """Remove everything that was written under a key."""
    retire(doc, key)
    own = (details for found, details, _ in find_details(doc) if found == key)
    labels = {label for details in own for label in _labels(details.cats)}
    doc.cats = {label: score for label, score in doc.cats.items() if label not in labels}
    for name in [name for name in doc.spans if name == key or _is_beside(name, key)]:
        del doc.spans[name]


def is_ours(doc: Doc, key: str) -> bool:
    """Tell a group written by `write_document` from plain labelled spans."""
    return any(_is_beside(name, key) for name in doc.spans)


def to_mention(span: Stored, fit: Fit, text: str) -> Mention:
    start, end = span.start + fit.left, span.end - fit.right
    return Mention(text[start:end], start, end, fit.score)


class _Writer:
    """Numbers entities, and collects their spans."""

    def __init__(self, doc: Doc, first: int) -> None:
        self.doc, self.first = doc, first
        self.spans: list[Span] = []
        self.fits: list[list[Fit]] = []
        self._indices: dict[tuple[str, Entity], int] = {}

    def add(self, role: str, entity: Entity) -> int:
        index, fits = len(self.fits), []
        for mention in entity:
            assert mention.start is not None and mention.end is not None
            id = entity_id(self.first + index)
            span = covering(self.doc, mention.start, mention.end, role, id)
            margins = int(mention.start - span.start_char), int(span.end_char - mention.end)
            self.spans.append(span)
            fits.append(Fit(_float(mention.score), *margins))
        self.fits.append(fits)
        return self._indices.setdefault((role, entity), index)

    def describe(self, event: Event) -> dict[str, Any]:
        """Give an event's fields. It shares the entities that have been added already."""
        template = {
            role: [self._index(role, entity) for entity in entities if entity]
            for role, entities in event.template.items()
        }
        fields: dict[str, Any] = {"type": event.type, "score": _float(event.score), "id": event.id}
        fields |= {"cats": dict(event.cats) or None, "meta": dict(event.meta) or None}
        return {"template": template} | {k: v for k, v in fields.items() if v is not None}

    def _index(self, role: str, entity: Entity) -> int:
        index = self._indices.get((role, entity))
        return self.add(role, entity) if index is None else index


class Reader:
    """Reads what is under one key, and gives back the span of any entity that it read."""

    def __init__(self, doc: Doc, key: str) -> None:
        self.doc, self.key, self.text = doc, key, doc.text
        self.parts = read_parts(doc, key)
        self._sources: dict[tuple[str, Entity], Stored] = {}

    def template(self) -> Template:
        """Read the spans themselves, so that a user's changes to them count."""
        known: dict[tuple[int, int, str], list[tuple[int, Fit]]] = {}
        for number, (details, spans) in enumerate(self.parts):
            for span, fit in zip(spans, details.fits, strict=True):
                known.setdefault((span.start, span.end, span.kb_id), []).append((number, fit))
        prefix = _role_prefix(self.key)
        roles: dict[str, dict[Hashable, list[tuple[Stored, Fit]]]] = {
            name.removeprefix(prefix): {} for name in self.doc.spans if name.startswith(prefix)
        }
        for span in read_group(self.doc.spans[self.key]):
            waiting = known.get((span.start, span.end, span.kb_id))
            number, fit = waiting.pop(0) if waiting else (0, format_1_fit(span.kb_id))
            entity = (number, span.kb_id or self.text[span.start : span.end].casefold())
            roles.setdefault(span.label, {}).setdefault(entity, []).append((span, fit))
        return {role: tuple(map(self._entity, found.values())) for role, found in roles.items()}

    def events(self) -> tuple[Event, ...] | None:
        if all(part.details.events is None for part in self.parts):
            return None
        return tuple(event for part in self.parts for event in self._events(part))

    def spans(self, template: Template) -> dict[str, list[Span]]:
        """Give each entity as its first mention, on the Doc's present tokens."""
        return {
            role: [covering(self.doc, *self._sources[role, entity]) for entity in entities]
            for role, entities in template.items()
        }

    def _events(self, part: Part) -> Sequence[Event]:
        details, spans = part
        entities = [
            self._entity([(spans[index], details.fits[index]) for index in indices])
            for indices in details.mentions.values()
        ]
        described = deepcopy(details.events)
        if described is None:
            # A template that was joined to documents with events is one more event.
            roles: dict[str, list[int]] = {}
            for index, indices in enumerate(details.mentions.values()):
                roles.setdefault(spans[indices[0]].label, []).append(index)
            described = [{"template": roles, "cats": dict(details.cats)}] if roles else []
        return [
            Event(
                {role: tuple(entities[i] for i in own) for role, own in fields["template"].items()},
                **{name: value for name, value in fields.items() if name != "template"},
            )
            for fields in described
        ]

    def _entity(self, pairs: Sequence[tuple[Stored, Fit]]) -> Entity:
        entity = tuple(to_mention(span, fit, self.text) for span, fit in pairs)
        first = min((span for span, _ in pairs), key=lambda span: span.start)
        self._sources.setdefault((first.label, entity), first)
        return entity


def _role_prefix(key: str) -> str:
    return f"{key}:role:"


def _is_beside(name: str, key: str) -> bool:
    return name.startswith(_role_prefix(key)) or key_of(name) == key


def _labels(cats: Cats) -> list[str]:
    return [f"{name}={value}" for name, value in cats.items()]


def _choice(label: object) -> tuple[str, str]:
    """Split a label of `doc.cats` into a choice and its value, or else give two blanks."""
    name, sign, value = str(label).partition("=")
    return (name, value) if sign else ("", "")


def _float(value: float | None) -> float | None:
    return None if value is None else float(value)
