"""CSV and TSV files, with a row for each document and a column for each role."""

import csv
import json
import tempfile
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice, zip_longest
from typing import TextIO

from ..errors import InputError, listed, warn
from ..templates import Document, merge_events
from ..words import find_all
from .cells import from_cell, join_entities, split_entities, to_cell
from .options import Wanted

_HEAD_LINES = 30
_META_PREFIX = "meta."


def read_table(lines: Iterable[str], name: str, wanted: Wanted) -> Iterator[Document]:
    """Read texts lazily. Annotations are read at once, since rows may be merged."""
    rows = _rows(iter(lines), name, wanted)
    if wanted.template:
        return _annotated(list(rows), name, wanted)
    return (replace(row, id=row.id or str(number)) for number, row in enumerate(rows, 1))


def write_table(documents: Iterable[Document], file: TextIO, delimiter: str) -> None:
    """Write a table. Rows wait on disk until all the columns are known."""
    roles: dict[str, None] = {}
    others: dict[str, None] = {}
    with tempfile.TemporaryFile("w+", encoding="utf-8") as spool:
        for item in documents:
            cells = {role: join_entities(found) for role, found in item.template.items()}
            roles |= dict.fromkeys(cells)
            others |= dict.fromkeys(item.meta)
            spool.write(json.dumps([item.id, item.text, cells, dict(item.meta)]) + "\n")
        if clashes := [role for role in roles if _key(role) in ("id", "text")]:
            raise InputError(
                f"The role {listed(clashes)} has the name of one of a table's own "
                "columns. Write .jsonl instead."
            )
        taken = set(map(_key, ["id", "text", *roles]))
        renamed = [_META_PREFIX * (_key(name) in taken) + name for name in others]
        # Quoting every cell keeps it whole in a spreadsheet that expects semicolons.
        writer = csv.writer(file, delimiter=delimiter, quoting=csv.QUOTE_ALL)
        writer.writerow(map(to_cell, ["id", "text", *roles, *renamed]))
        spool.seek(0)
        for id, text, cells, meta in map(json.loads, spool):
            values = [id, text, *map(cells.get, roles), *map(meta.get, others)]
            writer.writerow(map(to_cell, values))


def _key(column: str) -> str:
    return column.strip().casefold()


def _find_header(head: list[str], name: str, wanted: Wanted) -> tuple[str, int]:
    """Find the delimiter and the header's row, under any title rows."""
    marks = {_key(wanted.text_column)}
    if not wanted.text:
        marks.add(_key(wanted.id_column or "id"))
    found = [
        (sum(map(bool, row)), -index, len(row), delimiter == ",", delimiter)
        for delimiter in ",;\t"
        for index, row in enumerate(csv.reader(head, delimiter=delimiter))
        if marks & set(map(_key, row))
    ]
    if not found:
        first = next((line.strip()[:200] for line in head if line.strip()), "")
        raise InputError(
            f"{name} has no column {wanted.text_column!r}; it begins with {first!r}. "
            "Name the column with the texts with --text-column."
        )
    _, index, *_, delimiter = max(found)
    return delimiter, -index


def _column(names: Iterable[str], wanted: str, name: str) -> str:
    columns = {_key(column): column for column in names if column}
    if _key(wanted) not in columns:
        raise InputError(
            f"{name} has no column {wanted!r}. Its columns: {listed(columns.values(), 30)}."
        )
    return columns[_key(wanted)]


def _rows(lines: Iterator[str], name: str, wanted: Wanted) -> Iterator[Document]:
    """Yield a document for each row, with its other columns as meta, and its id if any."""
    csv.field_size_limit(2**31 - 1)
    head = list(islice(lines, _HEAD_LINES))
    delimiter, n_titles = _find_header(head, name, wanted)
    reader = csv.reader(chain(head, lines), delimiter=delimiter, strict=True)
    line = 1
    try:
        header = [from_cell(c).strip() for c in next(islice(reader, n_titles, None))]
        keys = [_key(column) for column in header]
        if twice := sorted({key for key in keys if key and keys.count(key) > 1}):
            raise InputError(f"{name} has two columns named {listed(twice)}. Rename one.")
        if wanted.id_column:
            _column(header, wanted.id_column, name)
        names = dict(zip(keys, header, strict=True))
        id_column = names.get(_key(wanted.id_column or "id"))
        text_column = names.get(_key(wanted.text_column))
        line = reader.line_num + 1
        for row in reader:
            origin, line = f"{name}, line {line}", reader.line_num + 1
            if not any(cell.strip() for cell in row):
                continue
            cells = _cells(header, row, origin)
            id = cells.pop(id_column).strip() if id_column else ""
            if id_column and not id:
                raise InputError(f"{origin}: the column {id_column!r} is empty. Fill it.")
            text = cells.pop(text_column) if text_column else ""
            yield Document(id, text, meta=cells, origin=origin)
    except csv.Error as error:
        raise InputError(
            f"{name}, line {line}: not valid CSV ({error}). Close the cell's quotes, "
            "and double any quote inside it."
        ) from None


def _cells(header: list[str], row: list[str], origin: str) -> dict[str, str]:
    if any(cell.strip() for cell in row[len(header) :]):
        raise InputError(
            f"{origin}: the row has {len(row)} cells and the header {len(header)}. Put "
            "quotes around cells that hold the delimiter."
        )
    pairs = enumerate(zip_longest(header, row, fillvalue=""), 1)
    return {
        column or f"column {index}": from_cell(cell)
        for index, (column, cell) in pairs
        if column or cell.strip()
    }


def _annotated(rows: list[Document], name: str, wanted: Wanted) -> Iterator[Document]:
    columns = list(dict.fromkeys(column for row in rows for column in row.meta))
    roles = [_column(columns, role, name) for role in wanted.roles if rows]
    if rows and not roles:
        possible = [column for column in columns if not column.startswith(_META_PREFIX)]
        roles = [column for column in possible if _quotes_the_text(column, rows)]
        if not roles:
            raise InputError(f"No column of {name} quotes its texts. Give --roles.")
        if others := [column for column in possible if column not in roles]:
            warn(
                f"{name}: the roles are {listed(roles, 30)}, and not {listed(others)}, "
                "going by which columns quote the texts. Give --roles to choose."
            )
    groups: dict[tuple[str, str], list[Document]] = {}
    for number, row in enumerate(rows, 1):
        groups.setdefault((row.id, row.text), []).append(replace(row, id=row.id or str(number)))
    if len(groups) < len(rows):
        warn(f"{name}: {len(rows)} rows were merged into {len(groups)} documents.")
    for group in groups.values():
        first = group[0]
        events = [
            {role: split_entities(row.meta.get(role, ""), row.text) for role in roles}
            for row in group
        ]
        meta = {
            column: "\n".join(dict.fromkeys(r.meta[column] for r in group if r.meta.get(column)))
            for column in columns
            if column not in roles
        }
        yield replace(first, template=merge_events(events), meta=meta)


def _quotes_the_text(column: str, rows: list[Document]) -> bool:
    found = [
        not row.text or bool(find_all(row.text, entity[0].text))
        for row in rows
        for entity in split_entities(row.meta.get(column, ""), row.text)
    ]
    return 2 * sum(found) >= len(found)
