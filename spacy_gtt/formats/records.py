"""Convert templates to and from JSON values, checking them on the way in."""

from collections.abc import Iterable, Mapping
from typing import Any

from ..errors import InputError
from ..templates import Document, Entity, Mention, Template


def parse_template(value: Any, text: str | None = None) -> Template:
    """Read `{role: [entity]}`. Offsets are checked if the text is given."""
    if not isinstance(value, Mapping):
        raise InputError(f'A template is {{"role": [entities]}}, but got {brief(value)}.')
    template = {}
    for role, entities in value.items():
        check_role(role)
        if entities is not None and not isinstance(entities, list | tuple):
            raise InputError(
                f"The role {role!r} must hold a list of entities, but holds "
                f"{brief(entities)}. Put it in square brackets."
            )
        template[role] = tuple(_entity(item, text) for item in entities or ())
    return template


def check_role(role: Any) -> None:
    if not isinstance(role, str) or not role.strip():
        raise InputError(f"A role needs a name, but got {brief(role)}.")


def parse_mention(value: Any, text: str | None) -> Mention:
    """Read a string, a Span, or an object with text, offsets and a score."""
    fields = value
    if not isinstance(value, Mapping):
        fields = {"text": getattr(value, "text", value)}
    string, start, end, score = map(fields.get, ("text", "start", "end", "score"))
    if (start, end) != (None, None):
        # pandas writes whole numbers as 12.0 once their column has a gap.
        start, end = (int(n) if type(n) is float and n.is_integer() else n for n in (start, end))
        whole = type(start) is int and type(end) is int
        if not whole or not 0 <= start < end <= (end if text is None else len(text)):
            raise InputError(
                f"The offsets {start!r} to {end!r} of {brief(string)} are not a part of "
                "the text. Give whole numbers with start before end, or neither."
            )
        if text is not None and string is None:
            string = text[start:end]
        if text is not None and text[start:end] != string:
            raise InputError(
                f"The offsets {start} to {end} give {brief(text[start:end])}, not "
                f"{brief(string)}. Correct them, or remove them to have it searched for."
            )
    if not isinstance(string, str) or not string.strip():
        raise InputError(
            f'A mention is a string that is not blank, or an object with one as "text", '
            f"but got {brief(value)}."
        )
    if score is not None and (type(score) not in (int, float) or not 0 <= score <= 1):
        raise InputError(f"A score is a number from 0 to 1, but got {brief(score)}.")
    return Mention(string, start, end, score)


def group_spans(spans: Iterable[tuple[str, Mention]]) -> Template:
    """Make a template of labelled mentions. Equal strings in a role are one entity."""
    roles: dict[str, dict[str, list[Mention]]] = {}
    for role, mention in spans:
        check_role(role)
        string = " ".join(mention.text.casefold().split())
        roles.setdefault(role, {}).setdefault(string, []).append(mention)
    return {role: tuple(map(tuple, found.values())) for role, found in roles.items()}


def to_record(document: Document) -> dict[str, Any]:
    """Return a document as it stands on a line of JSON Lines."""
    record: dict[str, Any] = {"id": document.id, "text": document.text}
    if document.meta:
        record["meta"] = dict(document.meta)
    record["template"] = {
        role: [
            _to_json(entity[0]) if len(entity) == 1 else [*map(_to_json, entity)]
            for entity in entities
        ]
        for role, entities in document.template.items()
    }
    return record


def brief(value: Any) -> str:
    shown = repr(value)
    return shown if len(shown) <= 60 else f"{shown[:57]}..."


def _entity(value: Any, text: str | None) -> Entity:
    mentions = value if isinstance(value, list | tuple) else [value]
    if not mentions:
        raise InputError("An entity needs a mention, but got []. Remove it.")
    return tuple(parse_mention(mention, text) for mention in mentions)


def _to_json(mention: Mention) -> dict[str, Any]:
    fields = {key: getattr(mention, key) for key in ("text", "start", "end", "score")}
    return {key: value for key, value in fields.items() if value is not None}
