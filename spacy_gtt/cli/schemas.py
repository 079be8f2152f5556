"""The schema that `--roles`, `--event` and `--schema` describe."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import srsly

from ..errors import InputError, listed
from ..formats.json_values import is_deeper, parse_json
from ..formats.reading import check_text, open_text
from ..schema import Schema
from .options import split_roles

_MOST_CHARACTERS = 1_000_000
_EXAMPLE = '{"roles": ["buyer", "price"]} or {"events": {"sale": ["buyer", "price"]}}'


def choose_schema(roles: str | None, events: Sequence[str], path: Path | None) -> Schema | None:
    """Return None if no option is given, which leaves the model its own schema."""
    if path and (roles is not None or events):
        raise InputError("--schema already names the roles. Leave out --roles and --event.")
    if path:
        try:
            return _read_schema(path)
        except InputError as error:
            raise InputError(f"{path}: {error}") from None
    if roles is None and not events:
        return None
    if roles is not None and not split_roles(roles):
        raise InputError('--roles names no role. Write it as in --roles "buyer, price".')
    return Schema.parse(split_roles(roles) or None, _parse_events(events) or None)


def _parse_events(options: Sequence[str]) -> dict[str, tuple[str, ...]]:
    events = {}
    for option in options:
        kind, _, roles = map(str.strip, option.partition(":"))
        if not kind or not split_roles(roles):
            raise InputError(
                f'--event takes a type and its roles, as in "sale: buyer, price", not {option!r}.'
            )
        if kind in events:
            raise InputError(f"The event {kind!r} is given twice. Join its roles in one --event.")
        events[kind] = split_roles(roles)
    return events


def _read_schema(path: Path) -> Schema:
    if not path.exists():
        raise InputError("The file does not exist. Check the path.")
    with open_text(path) as file:
        text = file.read(_MOST_CHARACTERS + 1)
    if len(text) > _MOST_CHARACTERS:
        raise InputError(f"A schema may have {_MOST_CHARACTERS:,} characters. Shorten it.")
    check_text(text)
    content = parse_json(text) if path.suffix.lower() == ".json" else _parse_yaml(text)
    if isinstance(content, list):
        content = {"roles": content}
    if not isinstance(content, dict) or not any(content.values()) or is_deeper(content, 3):
        raise InputError(f"A schema is {_EXAMPLE}, as JSON or YAML.")
    if unknown := [key for key in content if key not in ("roles", "events")]:
        raise InputError(f"A schema is {_EXAMPLE}, but this one has {listed(unknown)}.")
    return Schema.parse(content.get("roles"), content.get("events"))


def _parse_yaml(text: str) -> Any:
    try:
        return srsly.yaml_loads(text)
    except ValueError as error:
        raise InputError(" ".join(str(error).split())[:300]) from None
