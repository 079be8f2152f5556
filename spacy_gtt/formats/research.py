"""The templates of Du, Rush and Cardie, in which a mention is `[text, offset]`."""

from typing import Any

from ..errors import InputError
from ..templates import Mention, Template, merge_events
from .records import brief, check_role


def parse_research(events: Any, text: str) -> Template:
    """Read a document's events as one template, keeping only offsets that are true."""
    try:
        templates = [
            {
                role: tuple(
                    tuple(_mention(text, *pair) for pair in entity)
                    for entity in entities or ()
                    if entity
                )
                for role, entities in event.items()
                if not isinstance(entities, str)  # The incident's type.
            }
            for event in events
        ]
    except (TypeError, AttributeError):
        raise InputError(
            'In the research format a role is a list of entities, each a list of ["text", '
            f"offset], but got {brief(events)}."
        ) from None
    template = templates[0] if len(templates) == 1 else merge_events(templates)
    for role in template:
        check_role(role)
    return template


def count_stray_offsets(template: Template) -> int:
    """Count the mentions whose offset `parse_research` had to drop."""
    entities = (entity for entities in template.values() for entity in entities)
    return sum(mention.start is None for entity in entities for mention in entity)


def _mention(text: str, string: str, start: int) -> Mention:
    if string.strip() and start >= 0 and text.startswith(string, start):
        return Mention(string, start, start + len(string))
    return Mention(string)
