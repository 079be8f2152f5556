"""Mentions, entities, templates, events and the documents that carry them."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Self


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


Cats = Mapping[str, str]
"""The value of each choice, such as `{"Outcome": "foiled"}`. It need not quote the text."""


@dataclass(frozen=True, slots=True)
class Event:
    """One thing that happened. `id` and `meta` come from its row of a table, if it has one."""

    template: Template
    type: str | None = None
    score: float | None = None
    cats: Cats = field(default_factory=dict)
    id: str | None = None
    meta: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Document:
    """A text with its events. `origin` says where it was read, for messages."""

    id: str
    text: str = ""
    template: Template = field(default_factory=dict)
    """The events merged. It names every role, even those that nothing fills."""
    meta: Mapping[str, Any] = field(default_factory=dict)
    origin: str = field(default="", compare=False)
    events: tuple[Event, ...] | None = None
    """None if the annotation or the model does not tell events apart."""
    cats: Cats = field(default_factory=dict)
    doubt: float | None = field(default=None, compare=False)
    """From 0 to 1, how close the model's decisions were, counting what it nearly wrote."""

    def with_events(self, events: Iterable[Event], roles: Iterable[str] = ()) -> Self:
        """Replace the events, and derive the template, in which `roles` come first."""
        events = tuple(events)
        template = merge_events([dict.fromkeys(roles, ()), *(event.template for event in events)])
        return replace(self, template=template, events=events)

    def map_templates(self, change: Callable[[Template], Template]) -> Self:
        """Change the merged template and every event's template alike."""
        events = self.events and tuple(
            replace(event, template=change(event.template)) for event in self.events
        )
        return replace(self, template=change(self.template), events=events)

    @property
    def as_events(self) -> tuple[Event, ...]:
        """The events. A template alone counts as one untyped event, unless it is empty."""
        if self.events is not None:
            return self.events
        return (Event(self.template, cats=self.cats),) if self.has_entities else ()

    @property
    def all_cats(self) -> list[tuple[str, str]]:
        """Every choice with its value, whether it is the document's or an event's."""
        own = [self.cats, *(event.cats for event in self.events or ())]
        return [pair for cats in own for pair in cats.items()]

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
    earlier entity in the same role, whatever their letter case.
    """
    merged: dict[str, list[Entity]] = {}
    holding: dict[tuple[str, str], list[set[str]]] = {}
    for event in events:
        for role, entities in event.items():
            kept = merged.setdefault(role, [])
            for entity in entities:
                strings = {mention.text.casefold() for mention in entity}
                near = [holding.setdefault((role, string), []) for string in strings]
                if not any(strings <= old or old <= strings for sets in near for old in sets):
                    kept.append(entity)
                    for sets in near:
                        sets.append(strings)
    return {role: tuple(entities) for role, entities in merged.items()}
