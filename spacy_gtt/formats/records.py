"""Convert templates and events to and from JSON values, checking them on the way in."""

from collections.abc import Iterable, Mapping
from typing import Any

from ..errors import InputError
from ..templates import Cats, Document, Entity, Event, Mention, Template

RECORD_KEYS = {"id", "text", "meta", "template", "templates", "cats", "doubt"}
_EVENT_KEYS = ("id", "type", "score", "template", "cats", "meta")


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


def parse_events(value: Any, text: str | None = None) -> tuple[Event, ...]:
    """Read the list that a record holds as `templates`."""
    if not isinstance(value, list | tuple):
        raise InputError(f'"templates" is a list of events, but got {brief(value)}.')
    return tuple(_event(item, text) for item in value)


def parse_cats(value: Any) -> Cats:
    """Read `{choice: value}`. A choice whose value is null or blank was not made."""
    if value is None:
        return {}
    if not isinstance(value, Mapping) or not all(isinstance(v, str | None) for v in value.values()):
        raise InputError(
            f'The key "cats" is reserved for choices, as in {{"Outcome": "foiled"}}, but holds '
            f'{brief(value)}. Move other data into "meta".'
        )
    return {name: chosen for name, chosen in value.items() if chosen and chosen.strip()}


def parse_meta(value: Any) -> dict[str, Any]:
    if value and not isinstance(value, Mapping):
        raise InputError(f'"meta" must be an object, but is {brief(value)}.')
    return dict(value or {})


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
                f"The offsets {start!r} to {end!r} of {brief(string or fields.get('label'))} are "
                "not a part of the text. Give whole numbers with start before end, or neither."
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
    return Mention(string, start, end, _score(score))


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
    record["template"] = _template_to_json(document.template)
    if document.events is not None:
        record["templates"] = [*map(_event_to_json, document.events)]
    if document.cats:
        record["cats"] = dict(document.cats)
    if document.doubt is not None:
        record["doubt"] = round(float(document.doubt), 4)
    return record


def brief(value: Any) -> str:
    shown = repr(value)
    return shown if len(shown) <= 60 else f"{shown[:57]}..."


def _event(value: Any, text: str | None) -> Event:
    if not isinstance(value, Mapping) or "template" not in value:
        raise InputError(
            'An event is {"type": "sale", "template": {"role": [entities]}}, but got '
            f"{brief(value)}."
        )
    kind, id = value.get("type"), value.get("id")
    if not isinstance(kind, str | None) or type(id) not in (str, int, type(None)):
        raise InputError(f"An event's type and id are strings, but are {kind!r} and {id!r}.")
    others = {key: item for key, item in value.items() if key not in _EVENT_KEYS}
    return Event(
        parse_template(value["template"], text),
        kind if kind and kind.strip() else None,
        _score(value.get("score")),
        parse_cats(value.get("cats")),
        None if id is None else str(id),
        parse_meta(value.get("meta")) | others,
    )


def _score(value: Any) -> float | None:
    if value is not None and (type(value) not in (int, float) or not 0 <= value <= 1):
        raise InputError(f"A score is a number from 0 to 1, but got {brief(value)}.")
    return value


def _entity(value: Any, text: str | None) -> Entity:
    mentions = value if isinstance(value, list | tuple) else [value]
    if not mentions:
        raise InputError("An entity needs a mention, but got []. Remove it.")
    return tuple(parse_mention(mention, text) for mention in mentions)


def _event_to_json(event: Event) -> dict[str, Any]:
    fields = {
        "id": event.id,
        "type": event.type,
        "score": event.score,
        "template": _template_to_json(event.template),
        "cats": dict(event.cats) or None,
        "meta": dict(event.meta) or None,
    }
    return {key: value for key, value in fields.items() if value is not None or key == "type"}


def _template_to_json(template: Template) -> dict[str, Any]:
    return {role: [*map(_entity_to_json, entities)] for role, entities in template.items()}


def _entity_to_json(entity: Entity) -> Any:
    mentions = [*map(mention_to_json, entity)]
    return mentions[0] if len(mentions) == 1 else mentions


def mention_to_json(mention: Mention) -> dict[str, Any]:
    fields = {key: getattr(mention, key) for key in ("text", "start", "end", "score")}
    return {key: value for key, value in fields.items() if value is not None}
