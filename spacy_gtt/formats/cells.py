"""Entities and other values as the cells of a spreadsheet."""

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date, datetime, time
from typing import Any

from ..templates import Entity, Mention
from ..words import find_all
from .json_values import to_json

_FORMULA = re.compile(r"'*(?:[\t\r]|\s*[=+\-@])")
_NUMBER = re.compile(r"[+-]?\d+(?:[.,]\d+)?")
_PADDED = re.compile(r"\d+\.0")
_NO_SCORE = "-"


@dataclass
class Quotes:
    """Counts the values of a column, and those that stand in their texts."""

    found: int = 0
    total: int = 0

    def add(self, cell: str, text: str) -> None:
        for first, *_ in split_entities(cell, text):
            self.found += not text or bool(find_all(text, first.text))
            self.total += 1

    @property
    def is_role(self) -> bool:
        return 2 * self.found >= self.total


def as_text(value: Any) -> str:
    """Spell a value as a spreadsheet would show it."""
    if isinstance(value, datetime) and value.time() == time() and not value.tzinfo:
        value = value.date()
    if value is None or isinstance(value, str | date | time):
        return "" if value is None else str(value)
    shown = to_json(value)
    return "" if shown == "null" else shown


def to_cell(value: Any) -> str:
    """Write a value so that a spreadsheet shows it and never runs it."""
    cell = as_text(value)
    return f"'{cell}" if _FORMULA.match(cell) and not _NUMBER.fullmatch(cell) else cell


def from_cell(cell: str) -> str:
    """Undo `to_cell`'s escape."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def join_entities(entities: Iterable[Entity]) -> str:
    """Put each entity on its own line, with " / " between its different mentions."""
    return "\n".join(
        " / ".join(dict.fromkeys(" ".join(mention.text.split()) for mention in entity))
        for entity in entities
    )


def split_entities(cell: str, text: str) -> tuple[Entity, ...]:
    """Read a role's cell. A string that stands in the text as it is stays whole."""

    def split(string: str, separator: str) -> list[str]:
        parts = re.split(separator, string)
        if len(parts) > 1 and find_all(text, string):
            parts = [string]
        return [part.strip() for part in parts if part.strip()]

    def split_commas(string: str) -> list[str]:
        parts = split(string, ", ")
        return parts if len(parts) > 1 and all(find_all(text, p) for p in parts) else [string]

    def as_typed(name: str) -> str:
        """pandas writes 26 as 26.0 once its column has a gap."""
        is_padded = _PADDED.fullmatch(name) and not find_all(text, name)
        return name[:-2] if is_padded and find_all(text, name[:-2]) else name

    names = [
        as_typed(name)
        for line in cell.splitlines()
        if line.strip(" -\u2013\u2014")  # A dash means "none".
        for part in split(line, "[|;]")
        for name in split_commas(part)
    ]
    return tuple(tuple(map(Mention, split(name, " / "))) for name in names)


def join_scores(entities: Iterable[Entity]) -> str | float | None:
    """Put each entity's score on the line that `join_entities` gives it."""
    scores = [first.score for first, *_ in entities]
    if len(scores) == 1 or all(score is None for score in scores):
        return next(iter(scores), None)
    return "\n".join(_NO_SCORE if score is None else str(score) for score in scores)


def with_scores(entities: tuple[Entity, ...], cell: str) -> tuple[Entity, ...]:
    """Give entities the scores of a cell, unless they no longer pair off."""
    scores = [*map(parse_score, cell.splitlines())]
    if len(scores) != len(entities):
        return entities
    pairs = zip(entities, scores, strict=True)
    return tuple(tuple(replace(m, score=score) for m in entity) for entity, score in pairs)


def parse_score(cell: str) -> float | None:
    with suppress(ValueError):
        if 0 <= (score := float(cell.replace(",", "."))) <= 1:
            return score
    return None
