"""A table as a grid of cells, whichever file holds it: its header, and its rows by column."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from typing import NamedTuple

from ..errors import InputError, listed
from .json_values import to_json
from .options import Wanted
from .reading import Reject
from .rows import column_key

HEAD_ROWS = 30
"""How far down a header is looked for."""

_EVENT_NUMBER = re.compile(r"\s*(\d+(\.0)?|event)?\s*")


class MissingColumn(InputError):
    """A table lacks a column that an option names."""


class Line(NamedTuple):
    origin: str
    cells: Sequence[str]


@dataclass(frozen=True)
class Grid:
    name: str
    header: Sequence[str]
    lines: Iterable[Line | Reject]
    is_ours: bool = False
    """Whether the file has the marks of our own writer."""


@dataclass(frozen=True)
class Record:
    """A row, without its id and text among its cells. Both are empty where it has none."""

    origin: str
    id: str
    text: str
    cells: dict[str, str]


@dataclass(frozen=True)
class Layout:
    """The columns that have a meaning of their own, by their names in the header."""

    id: str | None
    text: str | None
    type: str | None
    has_events: bool
    has_our_events: bool

    @classmethod
    def of(cls, grid: Grid, head: Iterable[Line | Reject], wanted: Wanted) -> "Layout":
        """Find the columns. `head` has the first rows, which tell our own table of events."""
        header = [column.strip() for column in grid.header]
        keys = Counter(column_key(column) for column in header if column)
        if twice := sorted(key for key, count in keys.items() if count > 1):
            raise InputError(f"{grid.name} has two columns named {listed(twice)}. Rename one.")
        # A spreadsheet program drops our marks when it saves, but keeps the columns.
        numbers = (cell for line in head if isinstance(line, Line) for cell in line.cells[1:2])
        has_our_events = (
            header[:2] == ["id", "event"]
            and {"type", "text"} <= {*header}
            and all(map(_EVENT_NUMBER.fullmatch, numbers))
        )

        def find(given: str | None, usual: str) -> str | None:
            if given and given != usual and not (grid.is_ours or has_our_events):
                return require_column(header, given, grid.name)
            return find_column(header, given or usual) or find_column(header, usual)

        text = find_column(header, wanted.text_column)
        if text is None and wanted.text:
            text = find(wanted.text_column, "text")
        has_events = has_our_events or wanted.row_per_event or bool(wanted.type_column)
        kind = find(wanted.type_column, "type") if has_events else None
        id = "id" if has_our_events else find(wanted.id_column, "id")
        return cls(id, text or find_column(header, "text"), kind, has_events, has_our_events)


def find_column(columns: Iterable[str], name: str) -> str | None:
    return next((c for c in columns if c and column_key(c) == column_key(name)), None)


def require_column(columns: Sequence[str], name: str, table: str) -> str:
    if (found := find_column(columns, name)) is None:
        shown = listed(filter(None, columns), 30)
        raise MissingColumn(f"{table} has no column {name!r}. Its columns: {shown}.")
    return found


def find_header(rows: Sequence[Sequence[str]], wanted: Wanted, is_ours: bool) -> int | None:
    """Find the first row that names the text's column. The rows above it are titles."""
    marks = {column_key(wanted.text_column), *(["text"] if is_ours else [])}
    if not wanted.text:
        marks.add(column_key(wanted.id_column or "id"))
    filled = [
        (index, keys) for index, row in enumerate(rows) if (keys := {*map(column_key, row)} - {""})
    ]
    for (index, keys), (_, below) in zip(filled, [*filled[1:], (0, set[str]())], strict=False):
        is_title = len(keys) == 1 and len(below) > 2 and marks & below
        if marks & keys and not is_title:
            return index
    return None


def no_header(name: str, beginning: str, wanted: Wanted) -> MissingColumn:
    if not beginning:
        return MissingColumn(f"{name} is empty. Export it again.")
    return MissingColumn(
        f"{name} has no column {wanted.text_column!r}; it begins with {beginning[:200]!r}. "
        "Name the column with the texts with --text-column."
    )


def records_of(grid: Grid, layout: Layout) -> Iterator[Record | Reject]:
    """Name each row's cells. Blank rows are skipped, and so is the header of a joined file."""
    header = [column.strip() for column in grid.header]
    names = {column_key(column): column for column in header if column}
    for line in grid.lines:
        if isinstance(line, Reject):
            yield line
            continue
        filled = [cell for cell in line.cells if cell.strip()]
        if len(filled) == len(names) > 1 and {*map(column_key, filled)} == names.keys():
            header = [names.get(column_key(cell), "") for cell in line.cells]
        elif any(cell.strip() for cell in line.cells[len(header) :]):
            error = (
                f"the row has {len(line.cells)} cells and the header {len(header)}. Put quotes "
                "around cells that hold the delimiter."
            )
            yield Reject(line.origin, error, to_json(line.cells))
        elif filled not in ([], ["```"]):  # A table copied from Markdown ends in its fence.
            pairs = enumerate(zip_longest(header, line.cells, fillvalue=""), 1)
            cells = {
                name or f"column {i}": cell for i, (name, cell) in pairs if name or cell.strip()
            }
            id, text = cells.pop(layout.id or "", ""), cells.pop(layout.text or "", "")
            yield Record(line.origin, id.strip(), text, cells)
