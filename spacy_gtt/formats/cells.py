"""Entities and other values as the cells of a spreadsheet."""

import json
import re
from typing import Any

from ..templates import Entity, Mention
from ..words import find_all, split_words

_FORMULA = re.compile(r"'*(?:[\t\r]|\s*[=+\-@])")
_NUMBER = re.compile(r"[+-]?\d+(?:[.,]\d+)?")


def to_cell(value: Any) -> str:
    """Write a value so that a spreadsheet shows it and never runs it."""
    if value is None:
        return ""
    cell = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    return f"'{cell}" if _FORMULA.match(cell) and not _NUMBER.fullmatch(cell) else cell


def from_cell(cell: str) -> str:
    """Undo `to_cell`'s escape."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def join_entities(entities: tuple[Entity, ...]) -> str:
    """Put each entity on its own line, with " / " between its different mentions."""
    return "\n".join(
        " / ".join(dict.fromkeys(" ".join(mention.text.split()) for mention in entity))
        for entity in entities
    )


def split_entities(cell: str, text: str) -> tuple[Entity, ...]:
    """Read a role's cell. A string that stands in the text as it is stays whole."""

    def split(string: str, separator: str) -> list[str]:
        parts = [string] if find_all(text, string) else re.split(separator, string)
        return [part.strip() for part in parts if part.strip()]

    def split_commas(string: str) -> list[str]:
        parts = split(string, ", ")
        return parts if all(find_all(text, part) for part in parts) else [string]

    names = [
        name
        for line in cell.splitlines()
        if split_words(line) or line.strip(" -\u2013\u2014")  # A dash means "none".
        for part in split(line, "[|;]")
        for name in split_commas(part)
    ]
    return tuple(tuple(map(Mention, split(name, " / "))) for name in names)
