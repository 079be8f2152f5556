"""Mentions, entities, templates and the documents that carry them."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True, slots=True)
class Mention:
    """A string that names an entity. Offsets count code points; `end` is exclusive."""

    text: str
    start: int | None = None
    end: int | None = None
    score: float | None = None


Entity = tuple[Mention, ...]
"""Coreferent mentions. A predicted entity has exactly one."""

Template = Mapping[str, tuple[Entity, ...]]
"""The entities that fill each role."""


@dataclass(frozen=True, slots=True)
class Document:
    """A text and its template. `origin` says where it was read, for messages."""

    id: str
    text: str = ""
    template: Template = field(default_factory=dict)
    meta: Mapping[str, Any] = field(default_factory=dict)
    origin: str = field(default="", compare=False)

    @property
    def has_entities(self) -> bool:
        return any(self.template.values())

    @property
    def where(self) -> str:
        return self.origin or f"document {self.id!r}"


def roles_of(templates: Iterable[Template]) -> list[str]:
    """List every role once, in order of first appearance."""
    return list(dict.fromkeys(role for template in templates for role in template))


def merge_events(events: Iterable[Template]) -> Template:
    """Merge a document's events into one template.

    An entity is dropped when its strings are a subset or a superset of those of an
    earlier entity in the same role.
    """
    merged: dict[str, list[Entity]] = {}
    for event in events:
        for role, entities in event.items():
            kept = merged.setdefault(role, [])
            for entity in entities:
                if not any(_nested(entity, earlier) for earlier in kept):
                    kept.append(entity)
    return {role: tuple(entities) for role, entities in merged.items()}


def _nested(first: Entity, second: Entity) -> bool:
    one, other = ({mention.text for mention in entity} for entity in (first, second))
    return one <= other or other <= one
