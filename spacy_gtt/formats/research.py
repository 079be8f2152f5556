"""The templates of Du, Rush and Cardie, in which a mention is `[text, offset]`."""

from typing import Any

from ..errors import InputError
from ..templates import Entity, Event, Mention, Template
from .records import brief, check_role

_TYPE = "incident_type"


def parse_research(events: Any, text: str) -> tuple[Event, ...]:
    """Read a document's events, keeping only offsets that are true."""
    try:
        return tuple(Event(_template(event, text), event.get(_TYPE) or None) for event in events)
    except (TypeError, AttributeError):
        raise InputError(
            'In the research format a role is a list of entities, each a list of ["text", '
            f"offset], but got {brief(events)}."
        ) from None


def count_stray_offsets(template: Template) -> int:
    """Count the mentions whose offset `parse_research` had to drop."""
    entities = (entity for entities in template.values() for entity in entities)
    return sum(mention.start is None for entity in entities for mention in entity)


def _template(event: Any, text: str) -> Template:
    template = {
        role: tuple(_entity(text, entity) for entity in entities or () if entity)
        for role, entities in event.items()
        if not isinstance(entities, str)
    }
    for role in template:
        check_role(role)
    return template


def _entity(text: str, value: Any) -> Entity:
    """Read mentions, each `[text, offset]` or, in predictions, a bare string."""
    mentions = [value] if isinstance(value, str) else value
    return tuple(Mention(m) if isinstance(m, str) else _located(text, *m) for m in mentions)


def _located(text: str, string: str, start: int) -> Mention:
    if string.strip() and start >= 0 and text.startswith(string, start):
        return Mention(string, start, start + len(string))
    return Mention(string)
