"""`doc._.template`, `doc._.templates` and `span._.gtt_score`: annotations as Spans."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from spacy.tokens import Doc, Span

from ..errors import InputError
from ..formats.records import brief, check_role, parse_events
from ..templates import Cats, Document, Entity, Event, Template
from .details import find_details, fit_of
from .storage import (
    DEFAULT_KEY,
    Reader,
    clear,
    read_cats,
    to_mention,
    write_document,
)

SpanTemplate = Mapping[str, Iterable[Span | Sequence[Span]] | None]


class SpanEvent(Mapping[str, list[Span]]):
    """One event: a read-only mapping from its roles to their entities' first mentions."""

    def __init__(self, doc: Doc, event: Event, spans: Mapping[str, list[Span]]) -> None:
        self._doc, self._event, self._spans = doc, event, spans

    @property
    def type(self) -> str | None:
        return self._event.type

    @property
    def score(self) -> float | None:
        """The model's confidence in the event, from 0 to 1."""
        return self._event.score

    @property
    def cats(self) -> Cats:
        """The value of each choice, such as `{"Outcome": "foiled"}`."""
        return dict(self._event.cats)

    def __getitem__(self, role: str) -> list[Span]:
        return list(self._spans[role])

    def __iter__(self) -> Iterator[str]:
        return iter(self._spans)

    def __len__(self) -> int:
        return len(self._spans)

    def __eq__(self, other: object) -> bool:
        if isinstance(other, SpanEvent) and self._event != other._event:
            return False
        return super().__eq__(other)

    def __repr__(self) -> str:
        fields = {"type": self.type, "score": self.score, "cats": self.cats or None}
        shown = [f"{name}={value!r}" for name, value in fields.items() if value is not None]
        return f"Event({', '.join([repr(dict(self)), *shown])})"


def register_extensions() -> None:
    """Register `Doc._.template`, `Doc._.templates` and `Span._.gtt_score`."""
    Doc.set_extension("template", getter=get_template, setter=set_template, force=True)
    Doc.set_extension("templates", getter=get_templates, setter=set_templates, force=True)
    Span.set_extension("gtt_score", getter=_get_score, setter=_refuse_score, force=True)


def get_template(doc: Doc, key: str = DEFAULT_KEY) -> dict[str, list[Span]] | None:
    """Return each role's entities by their first mention, or None if there is no template."""
    if key not in doc.spans:
        return None
    reader = Reader(doc, key)
    return reader.spans(reader.template())


def get_templates(doc: Doc, key: str = DEFAULT_KEY) -> list[SpanEvent] | None:
    """Return the events. A template without any is one untyped event, unless it is empty."""
    if key not in doc.spans:
        return None
    reader = Reader(doc, key)
    document = Document("", "", reader.template(), events=reader.events(), cats=read_cats(doc, key))
    return [SpanEvent(doc, event, reader.spans(event.template)) for event in document.as_events]


def set_template(doc: Doc, template: SpanTemplate | None, key: str = DEFAULT_KEY) -> None:
    """Replace the template, and drop the events. An entity is a Span or a list of them."""
    if template is None:
        clear(doc, key)
        return
    mentions = _parse_template(doc, doc.text, template)
    write_document(doc, Document("", template=mentions, cats=_kept_cats(doc, key)), key)


def set_templates(
    doc: Doc, events: Iterable[Mapping[str, Any]] | None, key: str = DEFAULT_KEY
) -> None:
    """Replace the events, and merge them into the template.

    An event is one of this Doc's, a template, or `{"type": ..., "template": {...}}` as in
    JSON Lines. A template may also name its type, as in `{"type": "sale", "Buyer": [span]}`.
    """
    if events is None:
        clear(doc, key)
        return
    if isinstance(events, Mapping | str) or not isinstance(events, Iterable):
        raise InputError(f"The events are a list, but got {brief(events)}. Write [event].")
    text, events = doc.text, list(events)
    parsed = [_parse_event(doc, text, event) for event in events]
    # Choosing among a Doc's own events leaves its template with every role.
    is_filtered = key in doc.spans and all(isinstance(event, SpanEvent) for event in events)
    roles = Reader(doc, key).template() if is_filtered else ()
    write_document(doc, Document("", cats=_kept_cats(doc, key)).with_events(parsed, roles), key)


def _kept_cats(doc: Doc, key: str) -> Cats:
    """Return the choices that were written under a key, and so belong to no one else."""
    own = {n for found, details, _ in find_details(doc) if found == key for n in details.cats}
    return {name: value for name, value in read_cats(doc, key).items() if name in own}


def _parse_event(doc: Doc, text: str, value: Any) -> Event:
    if isinstance(value, SpanEvent) and value._doc is doc:
        return value._event  # It has every mention, where its Spans are only the first.
    if not isinstance(value, Mapping):
        raise InputError(f"An event is a dict of roles, but got {brief(value)}.")
    if isinstance(value.get("template"), Mapping):
        fields, template = dict(value), value["template"]
    else:
        template = dict(value)
        has_type = isinstance(template.get("type", ()), str | None)
        fields = {"type": template.pop("type")} if has_type else {}
    [event] = parse_events([fields | {"template": {}}])
    return replace(event, template=_parse_template(doc, text, template))


def _parse_template(doc: Doc, text: str, template: Any) -> Template:
    if not isinstance(template, Mapping):
        raise InputError(f"A template is a dict of roles, but got {brief(template)}.")
    mentions = {}
    for role, entities in template.items():
        check_role(role)
        if isinstance(entities, Span | str) or not isinstance(entities, Iterable | None):
            raise InputError(f"The role {role!r} must hold a list. Write [span].")
        mentions[role] = tuple(_parse_entity(doc, text, role, item) for item in entities or ())
    return mentions


def _parse_entity(doc: Doc, text: str, role: str, entity: Any) -> Entity:
    spans = list(entity) if isinstance(entity, list | tuple) and entity else [entity]
    for span in spans:
        if not isinstance(span, Span) or span.doc is not doc or not len(span):
            raise InputError(
                f"An entity of {role!r} must be a Span of this Doc with at least one "
                f"token, or a list of them, but got {brief(entity)}. If char_span gave "
                'None, pass it alignment_mode="expand".'
            )
    return tuple(to_mention(*fit_of(span), text) for span in spans)


def _get_score(span: Span) -> float | None:
    return fit_of(span)[1].score


def _refuse_score(span: Span, value: object) -> None:
    raise AttributeError("gtt_score is the model's confidence, and cannot be assigned.")
