"""What all readers share: opening a file as text, its limits, and its bad records."""

import gzip
import os
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TextIO

from ..errors import InputError

STDIN = Path("-")
MAX_LINE = 50_000_000
"""The characters in a line of JSON Lines, or in a line or cell of a table."""


@dataclass(frozen=True)
class Reject:
    """A record that cannot be used. A reader yields it in place of a document, and goes on."""

    at: str
    error: str
    record: str = ""

    def __str__(self) -> str:
        return f"{self.at}: {self.error}"


@dataclass(frozen=True)
class Part:
    """Consecutive records of a file, which a worker can read alone."""

    position: int
    """The offset in bytes, or the index of a row group."""
    line: int
    """The number of the first line, or of the first row within its group."""
    number: int
    """The number of the first record."""
    count: int


def name_of(path: Path) -> str:
    """Name a file in text that can be stored, whatever bytes its name has."""
    if path == STDIN:
        return "standard input"
    return os.fsencode(path).decode(errors="backslashreplace")


@contextmanager
def open_text(path: Path, position: int = 0) -> Iterator[TextIO]:
    """Open UTF-8 text. Line ends stay as they are, so that offsets hold.

    Other bytes pass as surrogates, so that `check_text` can refuse their record alone.
    """
    how: dict[str, Any] = {"encoding": "utf-8-sig", "errors": "surrogateescape", "newline": ""}
    if path.suffix.lower() == ".gz":
        try:
            with gzip.open(path, "rt", **how) as packed:
                yield packed
        except (gzip.BadGzipFile, EOFError, zlib.error) as error:
            raise InputError(f"{path} is not a whole gzip file. Compress it again.") from error
        return
    with open(sys.stdin.fileno() if path == STDIN else path, closefd=path != STDIN, **how) as file:
        if position:
            file.buffer.seek(position)
        yield file


def bounded_lines(file: TextIO, start: str = "") -> Iterator[str]:
    """Yield lines, from `start` if one was read already, each cut just past the limit."""
    line = start or file.readline(MAX_LINE + 1)
    while line:
        yield line
        while len(line) > MAX_LINE and not line.endswith(("\r", "\n")):
            line = file.readline(MAX_LINE + 1)
        line = file.readline(MAX_LINE + 1)


def check_line(line: str) -> None:
    if len(line) > MAX_LINE:
        raise InputError(
            f"A line may have {MAX_LINE:,} characters, and this one has more. Put each "
            "record on a line of its own."
        )
    check_text(line)


def check_text(text: str) -> None:
    try:
        text.encode()
    except UnicodeEncodeError:
        raise InputError(
            'This is not UTF-8 text. Save it as UTF-8 (in Excel, "CSV UTF-8").'
        ) from None
