"""Documents as flat rows: one for each event, or one for each filler."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, Literal

from ..errors import InputError
from ..templates import Document, Event
from .cells import join_entities

Column = tuple[str, str]
"""What a column holds, which is one of the kinds below, and its name."""
OWN, ROLE, CATS, META = "own", "role", "cats", "meta"
SCORE = ".score"
"""What follows a role's name in the column of its scores."""

Row = dict[Column, Any]


def document_rows(
    document: Document, per: Literal["event", "filler"] = "event"
) -> list[dict[str, Any]]:
    """Flatten a document. One without events keeps a row, unless `per` is "filler"."""
    if per not in ("event", "filler"):
        raise InputError(f'per is "event" or "filler", but got {per!r}.')
    rows = list(event_rows(document) if per == "event" else _filler_rows(document))
    names = name_columns(column for row in rows for column in row)
    return [{names[column]: value for column, value in row.items()} for row in rows]


def event_rows(document: Document) -> Iterator[Row]:
    """Yield a row for each event, or else one for the document. Every row has every role."""
    for number, event in numbered_events(document):
        roles = {**dict.fromkeys(document.template, ()), **event.template}
        yield {
            **_identify(document, number, event),
            (OWN, "score"): event.score,
            **{(ROLE, role): join_entities(entities) for role, entities in roles.items()},
            **_of_kind(CATS, {**document.cats, **event.cats}),
            **_of_kind(META, {**document.meta, **event.meta}),
            (OWN, "text"): document.text,
        }


def numbered_events(document: Document) -> list[tuple[int | None, Event]]:
    """Count the events from 1. Without any, the template stands in, with no number."""
    if document.events:
        return list(enumerate(document.events, 1))
    return [(None, Event(document.template))]


def name_columns(columns: Iterable[Column]) -> dict[Column, str]:
    """Name each column. One whose name is taken gets its kind in front, as in `meta.text`."""
    names: dict[Column, str] = {}
    taken = set()
    order = [OWN, ROLE, CATS, META]
    for kind, name in sorted(dict.fromkeys(columns), key=lambda column: order.index(column[0])):
        shown = name
        while column_key(shown) in taken:
            shown = f"{kind}.{shown}"
        taken.add(column_key(shown))
        names[kind, name] = shown
    return names


def column_key(name: str) -> str:
    """Return what must be equal for two names to mean one column."""
    return name.strip().casefold()


def _filler_rows(document: Document) -> Iterator[Row]:
    for number, event in numbered_events(document):
        for role, entities in event.template.items():
            for first, *_ in entities:
                found = {key: getattr(first, key) for key in ("text", "start", "end", "score")}
                yield {
                    **_identify(document, number, event),
                    **_of_kind(OWN, {"role": role, **found}),
                    **_of_kind(CATS, {**document.cats, **event.cats}),
                    **_of_kind(META, {**document.meta, **event.meta}),
                }


def _identify(document: Document, number: int | None, event: Event) -> Row:
    own_id = {} if event.id is None else {"event.id": event.id}
    return _of_kind(OWN, {"id": document.id, "event": number, **own_id, "type": event.type})


def _of_kind(kind: str, values: Mapping[str, Any]) -> Row:
    return {(kind, name): value for name, value in values.items()}
