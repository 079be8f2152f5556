"""What a model is asked for: roles, event types and choices."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Self

from .errors import InputError, listed
from .templates import Document, roles_of

MAX_ROLES = 500
UNTYPED = "event"
"""The type under which a model learns events that have none."""

_WORD_BREAK = re.compile(r"_+|(?<=[a-z])(?=[A-Z][a-z]|[A-Z]{2})|(?<=[A-Z]{2})(?=[A-Z][a-z]{2})")


def spell(name: str) -> str:
    """Read a name as words: "PRICE_EUR" gives "price eur", and "companyName" "company name"."""
    return " ".join(_WORD_BREAK.sub(" ", name).lower().split()) or name


@dataclass(frozen=True)
class Schema:
    """Roles, in the order in which they are filled, and how they group into events."""

    roles: Mapping[str, str] = field(default_factory=dict)
    """Each role's wording: the words by which the model is asked for it."""
    events: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """The roles of each event type. Without any, a text has one template."""
    choices: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """The values of each choice, which is made for every event or else for the text."""

    def __post_init__(self) -> None:
        if len(self.roles) > MAX_ROLES:
            raise InputError(
                f"A schema may have {MAX_ROLES} roles, but this one has {len(self.roles)}. "
                "Keep the roles that you need, or use several models."
            )

    @classmethod
    def parse(cls, roles: Any = None, events: Any = None) -> Self:
        """Check the settings `roles` and `events`. Beside events, `roles` gives wordings."""
        wordings = {} if roles is None else _parse_roles(roles, "roles")
        if events is None:
            return cls(wordings)
        if not isinstance(events, Mapping) or not events:
            raise InputError(
                'events maps each type to its roles, as in {"sale": ["buyer", "price"]}, '
                f"but is {events!r}."
            )
        _check_names(events, "event type", "events")
        types = {name: _parse_roles(own, f"the event {name!r}") for name, own in events.items()}
        merged = {role: spell(role) for own in types.values() for role in own}
        if unused := [role for role in wordings if role not in merged]:
            raise InputError(
                f"The roles {listed(unused)} belong to no event. Add them to an event, "
                "or give either roles or events."
            )
        given = [pair for own in (*types.values(), wordings) for pair in own.items()]
        worded: dict[str, str] = {}
        for role, wording in given:
            if wording != spell(role) and worded.setdefault(role, wording) != wording:
                raise InputError(
                    f"The role {role!r} is worded both {worded[role]!r} and {wording!r}. "
                    "Give it one wording, or use two names."
                )
        return cls(merged | worded, {name: tuple(own) for name, own in types.items()})

    @classmethod
    def of(cls, documents: Sequence[Document]) -> Self:
        """Collect the roles, types and choices of annotated documents."""
        roles = roles_of(document.template for document in documents)
        events = [event for document in documents for event in document.events or ()]
        types: dict[str, set[str]] = {}
        for event in events:
            filled = (role for role, entities in event.template.items() if entities)
            types.setdefault(event.type or UNTYPED, set()).update(filled)
        choices: dict[str, dict[str, None]] = {}
        for name, value in (pair for document in documents for pair in document.all_cats):
            choices.setdefault(name, {})[value] = None
        return cls(
            {role: spell(role) for role in roles},
            {name: tuple(r for r in roles if r in own or not own) for name, own in types.items()},
            {name: tuple(values) for name, values in choices.items()},
        )

    def adding(self, roles: Iterable[str]) -> "Schema":
        """Add those roles that are new, to every event type too."""
        new = {role: spell(role) for role in roles if role not in self.roles}
        events = {name: (*own, *new) for name, own in self.events.items()}
        return Schema({**self.roles, **new}, events, self.choices)

    def worded(self, wordings: Mapping[str, str]) -> "Schema":
        """Take these wordings for the roles that have only their spelt names."""
        roles = {
            role: wordings.get(role, wording) if wording == spell(role) else wording
            for role, wording in self.roles.items()
        }
        return Schema(roles, self.events, self.choices)

    def only(self, roles: Iterable[str]) -> "Schema":
        """Keep these roles, and the event types that have one of them."""
        kept = set(roles)
        events = {name: tuple(r for r in own if r in kept) for name, own in self.events.items()}
        return Schema(
            {role: wording for role, wording in self.roles.items() if role in kept},
            {name: own for name, own in events.items() if own},
            self.choices,
        )


def _parse_roles(value: Any, where: str) -> dict[str, str]:
    if not isinstance(value, Mapping | list | tuple) or not value:
        raise InputError(
            f'Give {where} a list of names, as in ["buyer", "price"], or a wording for each, '
            f'as in {{"Price": "amount paid"}}. It has {value!r}.'
        )
    _check_names(value, "role", where)
    if not isinstance(value, Mapping):
        return {role: spell(role) for role in value}
    for role, wording in value.items():
        if not isinstance(wording, str) or not wording.strip():
            raise InputError(f"The role {role!r} needs words as its wording, but has {wording!r}.")
    return dict(value)


def _check_names(names: Iterable[Any], kind: str, where: str) -> None:
    seen = set()
    for name in names:
        if not isinstance(name, str) or not name.strip():
            raise InputError(f"Every {kind} in {where} needs a name, but one is {name!r}.")
        if name in seen:
            raise InputError(f"The {kind} {name!r} stands twice in {where}. Remove one.")
        seen.add(name)
