"""Write results as Parquet, with one schema whatever the roles and other fields."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet
from spacy.util import minibatch

_ROW_GROUP = 4096
_FILLER = pa.struct(
    [
        ("role", pa.string()),
        ("text", pa.string()),
        ("start", pa.int64()),
        ("end", pa.int64()),
        ("score", pa.float64()),
    ]
)
SCHEMA = pa.schema(
    [
        ("id", pa.string()),
        ("text", pa.large_string()),
        ("meta", pa.large_string()),
        ("fillers", pa.list_(_FILLER)),
    ]
)


def write_parquet(lines: Iterable[str], path: Path) -> None:
    with pyarrow.parquet.ParquetWriter(path, SCHEMA) as writer:
        for batch in minibatch(lines, _ROW_GROUP):
            writer.write_table(pa.Table.from_pylist([*map(_row, batch)], SCHEMA))


def _row(line: str) -> dict[str, Any]:
    record = json.loads(line)
    return {
        "id": record["id"],
        "text": record["text"],
        "meta": json.dumps(record.get("meta", {}), ensure_ascii=False),
        "fillers": [
            {"role": role, **mention}
            for role, mentions in record["template"].items()
            for mention in mentions
        ],
    }
