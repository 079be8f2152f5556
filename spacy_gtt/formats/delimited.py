"""CSV and TSV files."""

import csv
import re
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path

from ..errors import InputError, listed, warn
from ..templates import Document
from .cells import from_cell, to_cell
from .grids import HEAD_ROWS, Grid, Line, find_header, no_header
from .options import Wanted
from .reading import MAX_LINE, Reject, bounded_lines, check_line, name_of, open_text
from .table_writing import laid_out
from .tables import read_table

_DELIMITERS = ",;\t|"
_OUR_HEADER = re.compile(r'"id"[,\t]"(text|event)"')


def read_delimited(path: Path, wanted: Wanted, delimiter: str) -> Iterator[Document | Reject]:
    """Read a table. `delimiter` is the usual one, which the header may overrule."""
    name = name_of(path)
    csv.field_size_limit(max(MAX_LINE, csv.field_size_limit()))
    with open_text(path) as file:
        lines = bounded_lines(file)
        head = list(islice(lines, HEAD_ROWS))
        is_ours = bool(head and _OUR_HEADER.match(head[0]))
        n_titles, delimiter = _locate_header(head, name, wanted, delimiter, is_ours)
        splitter = _Splitter(chain(head[n_titles:], lines), name, n_titles + 1, delimiter, is_ours)
        rows = splitter.rows()
        if isinstance(header := next(rows), Reject):
            raise InputError(str(header))
        yield from read_table(Grid(name, header.cells, rows, is_ours), wanted)


def write_delimited(documents: Iterable[Document], path: Path, delimiter: str) -> None:
    # The byte-order mark is how Excel recognises UTF-8. Quoting every cell keeps it whole in
    # a spreadsheet that expects semicolons.
    with laid_out(documents) as rows, path.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file, delimiter=delimiter, quoting=csv.QUOTE_ALL)
        writer.writerows(map(to_cell, row) for row in rows())


def _locate_header(
    head: list[str], name: str, wanted: Wanted, usual: str, is_ours: bool
) -> tuple[int, str]:
    """Find the earliest header under any delimiter, and return the lines above it too."""
    found = []
    for delimiter in _DELIMITERS:
        starts, rows = [0], []
        reader = csv.reader(head, delimiter=delimiter, skipinitialspace=True)
        with suppress(csv.Error):
            for row in reader:
                rows.append(row)
                starts.append(reader.line_num)
        if (index := find_header(rows, wanted, is_ours)) is not None:
            width = len(rows[index])
            found.append((width == 1, starts[index], -width, delimiter != usual, delimiter))
    if found:
        _, n_titles, *_, delimiter = min(found)
        return n_titles, delimiter
    first = next((line for line in head if line.strip()), "")
    try:
        check_line(first)
    except InputError as error:
        raise InputError(f"{name}: {error}") from None
    raise no_header(name, first.strip(), wanted)


class _Splitter:
    """Splits lines into rows one at a time, so that it can go back over a stray quote."""

    def __init__(
        self, lines: Iterator[str], name: str, number: int, delimiter: str, is_ours: bool
    ) -> None:
        self.lines, self.name, self.number = lines, name, number
        self.delimiter, self.is_ours = delimiter, is_ours
        self.width = 0
        self.is_spaced = False
        self.taken: list[str] = []
        self.returned: deque[str] = deque()
        self.doubtful: list[int] = []

    def rows(self) -> Iterator[Line | Reject]:
        while True:
            origin = f"{self.name}, line {self.number}"
            try:
                if (cells := self._next_row()) is None:
                    break
                for line in self.taken:
                    check_line(line)
                if not self.width:
                    self.width = len(cells)
                    self.is_spaced = len(cells) > 1 and all(c[:1] == " " for c in cells[1:])
                yield Line(origin, [*map(from_cell, cells)])
            except InputError as error:
                content = "".join(self.taken)
                yield Reject(
                    origin, str(error), content[: 1000 if len(content) > MAX_LINE else None]
                )
            self.number += len(self.taken)
        if self.doubtful:
            warn(
                f"{self.name}: the quoted cells that begin on lines {listed(self.doubtful)} hold "
                "what look like whole rows. Check for a quote that was not closed."
            )

    def _next_row(self) -> list[str] | None:
        self.taken = []
        # A spreadsheet quotes the cells of a TSV file, and most other programs never do.
        may_be_bare = self.delimiter == "\t" and not self.is_ours
        try:
            cells = self._parse(self._take(), self.is_spaced)
        except csv.Error as error:
            if may_be_bare and self.taken[0].count("\t") < self.width:
                return self._bare_row()
            check_line(self.taken[-1])
            if "end of data" in str(error):
                self._keep_one_line()
            raise InputError(
                f"not valid CSV ({error}). Close the cell's quotes, and double any quote inside it."
            ) from None
        if not self.is_ours and self._holds_whole_rows():
            if may_be_bare:
                return self._bare_row()
            self.doubtful.append(self.number)
        if cells and any(cell[:1] == " " and cell.lstrip()[:1] == '"' for cell in cells):
            return self._spaced_row(cells)
        return cells

    def _parse(self, lines: Iterator[str], is_spaced: bool) -> list[str] | None:
        options = {"delimiter": self.delimiter, "strict": True, "skipinitialspace": is_spaced}
        return next(csv.reader(lines, **options), None)  # type: ignore[arg-type]

    def _take(self) -> Iterator[str]:
        while line := self.returned.popleft() if self.returned else next(self.lines, ""):
            # Files that were joined each bring a byte-order mark.
            self.taken.append(line if self.taken else line.removeprefix("\ufeff"))
            yield self.taken[-1]

    def _keep_one_line(self) -> None:
        self.returned.extendleft(reversed(self.taken[1:]))
        del self.taken[1:]

    def _holds_whole_rows(self) -> bool:
        counts = [line.count(self.delimiter) for line in self.taken if line.strip()]
        return len(counts) > 1 and self.width > 1 and set(counts) == {self.width - 1}

    def _bare_row(self) -> list[str]:
        self._keep_one_line()
        return self.taken[0].rstrip("\r\n").split(self.delimiter)

    def _spaced_row(self, cells: list[str]) -> list[str]:
        """Read the row again, with the quotes that follow a space as a cell's own."""
        before = self.taken
        self.returned.extendleft(reversed(before))
        self.taken = []
        with suppress(csv.Error):
            return self._parse(self._take(), True) or cells
        self.returned.extendleft(reversed(self.taken))
        self.taken = [self.returned.popleft() for _ in before]
        return cells
