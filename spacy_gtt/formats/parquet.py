"""Parquet files. What is written has one schema, whatever the roles and the other fields."""

import json
import math
from base64 import b64encode
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from importlib.util import find_spec
from itertools import islice
from pathlib import Path
from typing import Any

from ..errors import InputError
from ..templates import Document, Template
from .cells import as_text
from .grids import Grid, Line
from .json_files import ANNOTATIONS, read_values
from .json_values import Value, to_json
from .options import Wanted
from .reading import Part, Reject, name_of
from .records import mention_to_json
from .tables import read_table

_ROW_GROUP, _BATCH = 4096, 128
_MOST_PARTS = 64
"""A worker decodes a row group from its start, so a group is cut into few parts."""


def require_pyarrow() -> None:
    if find_spec("pyarrow") is None:
        raise InputError("Parquet needs pyarrow. Install spacy-gtt with its extra [parquet].")


def read_parquet(
    path: Path, wanted: Wanted, part: Part | None = None
) -> Iterator[Document | Reject]:
    """Read our own layout, records as in JSON Lines, or a table with a column for each role."""
    name, first = name_of(path), part.number if part else 1
    with _opened(path) as file:
        columns = file.schema_arrow.names
        rows = _rows(file, part)
        if columns[:4] == ["id", "text", "meta", "fillers"]:
            values = (_from_ours(row, number, name) for number, row in enumerate(rows, first))
        elif wanted.template and not {*ANNOTATIONS} & {*columns}:
            lines = (Line(f"{name}, row {n}", _cells(row)) for n, row in enumerate(rows, first))
            yield from read_table(Grid(name, columns, lines), wanted)
            return
        else:
            values = (_from_other(row, n, name, wanted) for n, row in enumerate(rows, first))
        yield from read_values(values, name, wanted, first, "row")


def split_parquet(path: Path, size: int) -> Iterator[Part]:
    """Cut each row group into parts of `size` rows, or of a multiple of that."""
    with _opened(path) as file:
        number = 1
        for group in range(file.num_row_groups):
            n_rows = file.metadata.row_group(group).num_rows
            step = size * max(1, math.ceil(n_rows / size / _MOST_PARTS))
            for start in range(0, n_rows, step):
                yield Part(group, start + 1, number + start, step)
            number += n_rows


def write_parquet(documents: Iterable[Document], path: Path) -> None:
    require_pyarrow()
    import pyarrow as pa
    import pyarrow.parquet

    string, long, number, count = pa.string(), pa.large_string(), pa.float64(), pa.int64()
    filler = {"role": string, "text": string, "start": count, "end": count, "score": number}
    shared = {
        "meta": long,
        "fillers": pa.list_(pa.struct({**filler, "entity": count})),
        "roles": pa.list_(string),
        "cats": string,
    }
    event = pa.struct({"id": string, "type": string, "score": number, **shared})
    schema = pa.schema(
        {"id": string, "text": long, **shared, "events": pa.list_(event), "doubt": number}
    )
    rows = map(_to_row, documents)
    with path.open("wb") as file, pyarrow.parquet.ParquetWriter(file, schema) as writer:
        while batch := list(islice(rows, _ROW_GROUP)):
            writer.write_table(pa.Table.from_pylist(batch, schema))


@contextmanager
def _opened(path: Path) -> Iterator[Any]:
    require_pyarrow()
    import pyarrow
    import pyarrow.parquet

    with path.open("rb") as file:
        try:
            yield pyarrow.parquet.ParquetFile(file)
        except (pyarrow.ArrowException, OSError, UnicodeDecodeError) as error:
            raise InputError(f"{path} is not a whole Parquet file. Write it again.") from error


def _rows(file: Any, part: Part | None) -> Iterator[dict[str, Any]]:
    start, stop = (part.line - 1, part.line - 1 + part.count) if part else (0, math.inf)
    seen = 0
    for batch in file.iter_batches(_BATCH, row_groups=[part.position] if part else None):
        if seen >= stop:
            return
        if seen + len(batch) > start:
            yield from batch.to_pylist()[max(start - seen, 0) : int(min(stop - seen, len(batch)))]
        seen += len(batch)


def _to_row(document: Document) -> dict[str, Any]:
    def shared(item: Any) -> dict[str, Any]:
        return {
            "meta": to_json(dict(item.meta)),
            "fillers": _to_fillers(item.template),
            "roles": list(item.template),
            "cats": to_json(dict(item.cats)),
        }

    events = [
        {"id": event.id, "type": event.type, "score": event.score, **shared(event)}
        for event in document.events or ()
    ]
    return {
        "id": document.id,
        "text": document.text,
        **shared(document),
        "events": None if document.events is None else events,
        "doubt": document.doubt,
    }


def _to_fillers(template: Template) -> list[dict[str, Any]]:
    return [
        {"role": role, **mention_to_json(mention), "entity": index}
        for role, entities in template.items()
        for index, entity in enumerate(entities)
        for mention in entity
    ]


def _from_ours(row: Mapping[str, Any], number: int, name: str) -> Value | Reject:
    def unpack(item: Mapping[str, Any]) -> dict[str, Any]:
        roles: dict[str, dict[int, list[Any]]] = {role: {} for role in item.get("roles") or ()}
        for index, filler in enumerate(item["fillers"] or ()):
            entities = roles.setdefault(filler["role"], {})
            entities.setdefault(filler.get("entity", index), []).append(filler)
        return {
            **{
                k: v
                for k, v in item.items()
                if k not in ("fillers", "roles", "events") and v is not None
            },
            **{key: json.loads(item.get(key) or "{}") for key in ("meta", "cats")},
            "template": {role: [*entities.values()] for role, entities in roles.items()},
        }

    try:
        events = {} if row.get("events") is None else {"templates": [*map(unpack, row["events"])]}
        return Value(number, _plain(unpack(row) | events))
    except (TypeError, KeyError, ValueError, AttributeError, RecursionError):
        error = "The columns meta and fillers do not hold what `extract` writes. Rename them."
        return Reject(f"{name}, row {number}", error, to_json(_plain(row)))


def _from_other(row: dict[str, Any], number: int, name: str, wanted: Wanted) -> Value | Reject:
    if isinstance(text := row.get(wanted.text_column), bytes):
        try:
            text.decode()
        except UnicodeDecodeError:
            error = "The text's bytes are not UTF-8. Store it as a string."
            return Reject(f"{name}, row {number}", error, to_json(_plain(row)))
    return Value(number, _plain(row))


def _cells(row: Mapping[str, Any]) -> list[str]:
    lists = (value if isinstance(value, list) else [value] for value in _plain(row).values())
    return ["\n".join(map(as_text, values)) for values in lists]


def _plain(value: Any) -> Any:
    """Turn a value into one that JSON has. Bytes that are not text become Base64."""
    if isinstance(value, Mapping):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [*map(_plain, value)]
    if isinstance(value, bytes):
        try:
            return value.decode()
        except UnicodeDecodeError:
            return b64encode(value).decode()
    if isinstance(value, float) and not math.isfinite(value):
        return None
    return value if isinstance(value, str | int | float | None) else str(value)
