"""The table of file formats, and the choice among them."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from ..errors import InputError, listed
from ..formats import doccano, label_studio
from ..formats.delimited import read_delimited, write_delimited
from ..formats.json_files import (
    read_json,
    save_json_lines,
    save_packed_json_lines,
    split_json_lines,
    tool_of,
)
from ..formats.json_values import Value, scan_json
from ..formats.options import Wanted
from ..formats.parquet import read_parquet, split_parquet, write_parquet
from ..formats.plain import TEXT_ENDING, read_plain, read_standard_input
from ..formats.reading import STDIN, Part, Reject, open_text
from ..formats.workbooks import read_workbook, write_workbook
from ..templates import Document
from .docbin import read_docbin, write_docbin


@dataclass(frozen=True)
class Format:
    """A kind of file. Where several have an ending, the first is meant."""

    name: str
    endings: tuple[str, ...]
    read: Callable[..., Iterator[Document | Reject]]
    """Takes a path and a `Wanted`, and may take one of the parts that `split` finds."""
    write: Callable[[Iterable[Document], Path], None] | None = None
    split: Callable[[Path, int], Iterator[Part]] | None = None
    is_table: bool = False
    needs_offsets: bool = False
    """Whether a mention that is not in its text cannot be written."""

    def fits(self, path: Path) -> bool:
        return path.name.lower().endswith(self.endings)


def _delimited(name: str, delimiter: str) -> Format:
    read, write = (partial(f, delimiter=delimiter) for f in (read_delimited, write_delimited))
    return Format(name, (f".{name}",), read, write, is_table=True)  # type: ignore[arg-type]


_LINES = (".jsonl", ".ndjson")
_PLAIN = Format("txt", (TEXT_ENDING,), read_plain)
FORMATS = (
    Format("jsonl", _LINES, read_json, save_json_lines, split_json_lines),
    _delimited("csv", ","),
    _delimited("tsv", "\t"),
    Format("xlsx", (".xlsx",), read_workbook, write_workbook, is_table=True),
    Format("spacy", (".spacy",), read_docbin, write_docbin, needs_offsets=True),
    Format("parquet", (".parquet",), read_parquet, write_parquet, split_parquet),
    Format("jsonl.gz", (".jsonl.gz", ".ndjson.gz"), read_json, save_packed_json_lines),
    Format("json", (".json", ".json.gz"), read_json),
    _PLAIN,
    Format(
        label_studio.NAME,
        (".json",),
        read_json,
        label_studio.write_label_studio,
        needs_offsets=True,
    ),
    Format(doccano.NAME, _LINES, read_json, doccano.write_doccano, needs_offsets=True),
)
_TOOLS = (label_studio.NAME, doccano.NAME)
_GUESSED = Format("standard input", (), read_standard_input)


def format_named(name: str) -> Format:
    for format in FORMATS:
        if format.name.replace("-", "") == name.lower().strip(".").replace("-", "").replace(
            "_", ""
        ):
            return format
    raise InputError(
        f"There is no format {name!r}. There are {listed((f.name for f in FORMATS), 20)}."
    )


def format_to_read(path: Path, wanted: Wanted) -> Format:
    """Choose a file's format, and check that it can hold what is wanted."""
    if path != STDIN and not path.exists():
        raise InputError(f"{path} does not exist. Check the path.")
    named = format_named(wanted.format) if wanted.format else None
    format = _by_ending(path)
    if path.is_dir():
        format = _PLAIN
    elif named and (format is None or format is _PLAIN or named.fits(path)):
        format = named
    elif path == STDIN:
        format = _GUESSED
    if format is None or (format is _PLAIN and wanted.template):
        usable = (f for f in FORMATS if not (f is _PLAIN and wanted.template))
        raise InputError(
            f"{path} is not a kind of file that is read here. Save it as one of "
            f"{_endings(usable)}, or name its format with --format."
        )
    return format


def format_to_write(path: Path, name: str | None = None, more: Iterable[str] = ()) -> Format:
    """Choose an output's format. `more` are other endings that the command writes."""
    usual = _by_ending(path)
    format = format_named(name) if name else usual
    if name and format and format.write is None:
        raise InputError(f"The format {name!r} is only read. Write jsonl instead.")
    if format and usual and not format.fits(path):
        raise InputError(f"{path} cannot be written as {name}. Let it end in {format.endings[0]}.")
    if path.is_dir() or format is None or format.write is None:
        endings = ", ".join(
            [_endings(f for f in FORMATS if f.write and f.name not in _TOOLS), *more]
        )
        raise InputError(f"{path} cannot be written. Name a file that ends in {endings}.")
    return format


def assign_format(
    wanted: Wanted, inputs: Iterable[Path], output_name: str | None
) -> tuple[Wanted, str | None]:
    """Leave a command's --format to the inputs if it describes one, or give it to the output."""
    if wanted.format is None or output_name:
        return wanted, output_name
    format = format_named(wanted.format)
    if any(_describes(format, path, wanted) for path in inputs if not path.is_dir()):
        return wanted, None
    return replace(wanted, format=None), format.name


def _describes(format: Format, path: Path, wanted: Wanted) -> bool:
    usual = _by_ending(path)
    if usual is None or not path.is_file():
        return usual is None
    with suppress(InputError):
        if format.name in _TOOLS and usual.read in (read_json, read_plain):
            with open_text(path) as file:
                values = (item for item in scan_json(file, "") if isinstance(item, Value))
                return tool_of(next(values, Value(0, None)).content) == format.name
        if usual is _PLAIN:  # Spreadsheets save tables as .txt too.
            return isinstance(
                next(format.read(path, replace(wanted, template=False)), None), Document
            )
    return format.name not in _TOOLS and format.fits(path)


def _by_ending(path: Path) -> Format | None:
    return next((format for format in FORMATS if format.fits(path)), None)


def _endings(formats: Iterable[Format]) -> str:
    return ", ".join(dict.fromkeys(format.endings[0] for format in formats))
