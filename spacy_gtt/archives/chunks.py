"""Cut JSON Lines and Parquet files into chunks that a worker can read alone."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import pyarrow
import pyarrow.parquet

from ..errors import InputError
from ..pipeline.loading import BATCH_SIZE

PARQUET = ".parquet"
ENDINGS = (".jsonl", PARQUET)


@dataclass(frozen=True)
class Chunk:
    """Consecutive records: a row group, or as many lines as one process takes at once."""

    path: str
    position: int
    """The offset in bytes, or the row group's index."""
    first_line: int
    first_record: int


@dataclass(frozen=True)
class Raw:
    """A record as JSON, not yet checked."""

    content: bytes
    number: int
    origin: str


def plan_chunks(path: Path) -> Iterator[Chunk]:
    if not path.is_file() or path.suffix.lower() not in ENDINGS:
        raise InputError(f"--ray reads {' and '.join(ENDINGS)} files, and {path} is neither.")
    name, number = str(path.resolve()), 1
    if path.suffix.lower() == PARQUET:
        try:
            metadata = pyarrow.parquet.read_metadata(path)
        except pyarrow.ArrowInvalid as error:
            raise InputError(f"{path} is not a whole Parquet file. Write it again.") from error
        for group in range(metadata.num_row_groups):
            yield Chunk(name, group, number, number)
            number += metadata.row_group(group).num_rows
        return
    with path.open("rb") as file:
        offset = 0
        for line, content in enumerate(file, 1):
            if _is_record(content):
                if number % BATCH_SIZE == 1:
                    yield Chunk(name, offset, line, number)
                number += 1
            offset += len(content)


def read_chunk(chunk: Chunk) -> Iterator[Raw]:
    if chunk.path.lower().endswith(PARQUET):
        file = pyarrow.parquet.ParquetFile(chunk.path)
        batches = file.iter_batches(BATCH_SIZE, row_groups=[chunk.position])
        rows = (row for batch in batches for row in batch.to_pylist())
        for number, row in enumerate(rows, chunk.first_record):
            content = json.dumps(row, default=str).encode()
            yield Raw(content, number, f"{chunk.path}, row {number}")
        return
    with open(chunk.path, "rb") as lines:
        lines.seek(chunk.position)
        records = (item for item in enumerate(lines, chunk.first_line) if _is_record(item[1]))
        for number, (line, content) in enumerate(islice(records, BATCH_SIZE), chunk.first_record):
            yield Raw(content, number, f"{chunk.path}, line {line}")


def _is_record(line: bytes) -> bool:
    return bool(line.decode("utf-8-sig", "replace").strip())
