"""Excel workbooks. openpyxl is imported late, since few runs need it."""

import re
import warnings
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from itertools import chain, islice
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

from ..errors import InputError, listed, warn
from ..templates import Document
from .cells import as_text
from .grids import HEAD_ROWS, Grid, Line, find_header, no_header
from .options import Wanted
from .reading import Reject, name_of
from .table_writing import Rows, laid_out
from .tables import read_table

_CREATOR = "spacy-gtt"
_MAX_ROWS, _MAX_UNITS, _EXACT = 1_048_576, 32_767, 10**15
_CONTINUED = " (continued)"
# Excel spells the characters that XML cannot hold as in "_x000D_".
_UNSAFE = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
_ESCAPE = re.compile(r"_x((?![Dd][89A-Fa-f])[0-9A-Fa-f]{4})_")
_BROKEN = (BadZipFile, KeyError, SyntaxError, EOFError, zlib.error, TypeError, ValueError)


def read_workbook(path: Path, wanted: Wanted) -> Iterator[Document | Reject]:
    """Read the first visible sheet that has the text's column."""
    from openpyxl import load_workbook

    name = name_of(path)
    with path.open("rb") as file:
        try:
            with warnings.catch_warnings(action="ignore"):  # They are about styles.
                book = load_workbook(file, read_only=True, data_only=True)
        except _BROKEN as error:
            raise _broken(name) from error
        with closing(book):
            yield from read_table(_find_grid(book, name, wanted), wanted)


def write_workbook(documents: Iterable[Document], path: Path) -> None:
    """Write one sheet. A text too long for its cell goes on in the next columns."""
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.styles import Alignment, Font
    from openpyxl.utils import get_column_letter

    with laid_out(documents) as rows:
        n_cells, lengths = _measure(rows)
        book = Workbook(write_only=True)
        book.properties.creator = _CREATOR
        sheet = book.create_sheet("templates")
        sheet.freeze_panes = "A2"
        widths = [length for n, length in zip(n_cells, lengths, strict=True) for _ in range(n)]
        for index, width in enumerate(widths, 1):
            sheet.column_dimensions[get_column_letter(index)].width = min(width + 3, 40)
        wrapped, plain = (Alignment(vertical="top", wrap_text=wrap) for wrap in (True, False))

        def cell(value: Any, is_header: bool) -> Any:
            made = WriteOnlyCell(sheet, value)
            if isinstance(value, str):
                made.data_type = "s"  # Never a formula, whatever it begins with.
            # A list of fillers shows its lines, and a whole text stays on one.
            made.alignment = wrapped if "\n" in str(value) and len(value) < 300 else plain
            if is_header:
                made.font = Font(bold=True)
            return made

        for number, row in enumerate(rows()):
            values: list[Any] = []
            for value, n in zip(row, n_cells, strict=True):
                pieces = _pieces(value)
                values += pieces + [None if number else value + _CONTINUED] * (n - len(pieces))
            sheet.append([None if v is None else cell(v, not number) for v in values])
        book.save(path)


def _find_grid(book: Any, name: str, wanted: Wanted) -> Grid:
    is_ours = book.properties.creator == _CREATOR
    grids, beginning = {}, ""
    for sheet in (sheet for sheet in book.worksheets if sheet.sheet_state == "visible"):
        lines = _lines(sheet, name)
        head = list(islice(lines, HEAD_ROWS))
        beginning = beginning or next((", ".join(c) for _, c in head if any(c)), "")
        if (index := find_header([line.cells for line in head], wanted, is_ours)) is not None:
            rows = _rejoined(chain(head[index:], lines), head[index].cells)
            grids[sheet.title] = Grid(name, next(rows).cells, rows, is_ours)
    if not grids:
        raise no_header(name, beginning, wanted)
    first, *others = grids
    if others:
        warn(f"{name}: only the sheet {first!r} is read, and not {listed(others)}.")
    return grids[first]


def _lines(sheet: Any, name: str) -> Iterator[Line]:
    sheet.reset_dimensions()  # Some programs store a wrong size.
    try:
        for number, row in enumerate(sheet.iter_rows(values_only=True), 1):
            whole = (int(v) if isinstance(v, float) and v.is_integer() else v for v in row)
            yield Line(f"{name}, row {number}", [*map(as_text, whole)])
    except _BROKEN as error:
        raise _broken(name) from error


def _rejoined(lines: Iterable[Line], header: Sequence[str]) -> Iterator[Line]:
    """Join each cell to its continuation, and undo the escapes."""
    continued = {
        i
        for i, column in enumerate(header)
        if column.removesuffix(_CONTINUED) in header[:i] and column.endswith(_CONTINUED)
    }
    for number, (origin, cells) in enumerate(lines):
        joined: list[str] = []
        for index, cell in enumerate(cells):
            if index not in continued:
                joined.append(cell)
            elif number:
                joined[-1] += cell
        yield Line(origin, [_ESCAPE.sub(lambda code: chr(int(code[1], 16)), c) for c in joined])


def _measure(rows: Rows) -> tuple[list[int], list[int]]:
    """Find how many cells each column needs, and its longest line."""
    header = next(rows())
    n_cells, lengths = [1] * len(header), [0] * len(header)
    for number, row in enumerate(rows(), 1):
        if number > _MAX_ROWS:
            raise InputError(f"A sheet holds {_MAX_ROWS:,} rows. Write .csv or .parquet instead.")
        for index, value in enumerate(row):
            n_cells[index] = max(n_cells[index], len(_pieces(value)))
            lengths[index] = max(lengths[index], *map(len, as_text(value)[:300].split("\n")))
    return n_cells, lengths


def _pieces(value: Any) -> list[Any]:
    """Keep a number that Excel holds exactly. Escape anything else, and cut it to fit."""
    if type(value) in (int, float) and abs(value) < _EXACT:
        return [value]
    text = _UNSAFE.sub(lambda unsafe: f"_x{ord(unsafe[0]):04X}_", as_text(value))
    if len(text.encode("utf-16-le")) <= 2 * _MAX_UNITS:
        return [text or None]
    size = _MAX_UNITS // 2
    return [text[start : start + size] for start in range(0, len(text), size)]


def _broken(name: str) -> InputError:
    return InputError(f"{name} is not a whole Excel workbook. Save it again as .xlsx.")
