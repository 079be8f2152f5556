"""JSON text to values and back, with the line of each value, and within limits."""

import json
import re
from collections.abc import Iterable, Iterator
from io import StringIO
from itertools import chain
from typing import Any, NamedTuple, TextIO

from ..errors import InputError
from .reading import MAX_LINE, Reject, bounded_lines, check_line, check_text

MAX_NESTING = 100

_BETWEEN = re.compile(r"[\s\ufeff,]*")
_SURROGATE_ESCAPE = re.compile(r"\\u[dD][89a-fA-F]")
_TOO_DEEP = f"Lists and objects may nest {MAX_NESTING} deep, and these go deeper. Flatten them."


class Value(NamedTuple):
    """A record's value, with the number of its line or row."""

    line: int
    content: Any


def scan_json(file: TextIO, name: str, head: str = "") -> Iterator[Value | Reject]:
    """Read one value a line, lazily, or else an array or indented objects, at once.

    `head` is what was read from the file already.
    """
    while not head.strip() and (line := file.readline(MAX_LINE + 1)):
        head += line
    if is_held_whole(head):
        return _scan_whole(head + file.read(), name)
    *before, last = [*StringIO(head, newline="")] or [""]
    return scan_lines(chain(before, bounded_lines(file, last)), name)


def is_held_whole(head: str) -> bool:
    """Tell from a file's first line whether it has an array or indented objects."""
    line = head.lstrip("\ufeff").lstrip().split("\n")[0].rstrip()
    return line.startswith("[") or (len(line) < MAX_LINE and line.endswith(("{", "[", ",")))


def scan_lines(lines: Iterable[str], name: str, first: int = 1) -> Iterator[Value | Reject]:
    decoder = _Decoder()
    for number, line in enumerate(lines, first):
        if is_blank(line):
            continue
        try:
            check_line(line)
            content, end = decoder.read(line.rstrip(), _skip(line, 0))
            if _skip(line, end) < len(line):
                raise json.JSONDecodeError("Extra data", line, end)
            decoder.check(content, line)
            yield Value(number, content)
        except (InputError, json.JSONDecodeError) as error:
            shown = line.strip() if len(line) <= MAX_LINE else line[:1000]
            yield Reject(f"{name}, line {number}", _explain(error), shown)


def is_blank(line: str) -> bool:
    return _skip(line, 0) == len(line) <= MAX_LINE


def is_deeper(content: Any, limit: int) -> bool:
    """Tell whether lists and objects nest more than `limit` deep."""
    level: Iterable[Any] = [[content]]
    for _ in range(limit + 1):
        inner = (item.values() if isinstance(item, dict) else item for item in level)
        level = {id(x): x for items in inner for x in items if isinstance(x, dict | list)}.values()
        if not level:
            return False
    return True


def parse_json(text: str) -> Any:
    """Read a text that holds one value."""
    decoder = _Decoder()
    try:
        content, end = decoder.read(text, _skip(text, 0))
        if _skip(text, end) < len(text):
            raise json.JSONDecodeError("Extra data", text, end)
    except json.JSONDecodeError as error:
        raise InputError(f"not valid JSON ({error}).") from None
    decoder.check(content, text)
    return content


def to_json(value: Any) -> str:
    """Write valid JSON, in which NaN is null and a date is a string."""
    try:
        return json.dumps(value, ensure_ascii=False, allow_nan=False, default=str)
    except ValueError:
        return to_json(json.loads(json.dumps(value, default=str), parse_constant=_missing))


class _Decoder(json.JSONDecoder):
    """Reads NaN as a missing value, and notes the keys that an object repeats."""

    def __init__(self) -> None:
        super().__init__(object_pairs_hook=self._object, parse_constant=_missing)
        self.repeated: list[str] = []

    def read(self, text: str, start: int) -> tuple[Any, int]:
        self.repeated.clear()
        try:
            return self.raw_decode(text, start)
        except json.JSONDecodeError:
            raise
        except RecursionError:
            raise InputError(_TOO_DEEP) from None
        except ValueError:
            raise InputError("A number has thousands of digits. Put it in quotes.") from None

    def check(self, content: Any, source: str) -> None:
        if self.repeated:
            raise InputError(
                f'The key "{self.repeated[0]}" stands twice in one object, with different '
                "values. Join them under one key."
            )
        if source.count("[") + source.count("{") > MAX_NESTING and is_deeper(content, MAX_NESTING):
            raise InputError(_TOO_DEEP)
        if _SURROGATE_ESCAPE.search(source):
            try:
                to_json(content).encode()
            except UnicodeEncodeError:
                raise InputError(
                    "The record holds half of a surrogate pair. Remove the broken character."
                ) from None

    def _object(self, pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        result = dict(pairs)
        if len(result) < len(pairs):
            self.repeated += [key for key, value in pairs if result[key] != value]
        return result


def _scan_whole(text: str, name: str) -> Iterator[Value | Reject]:
    """Yield the values of a text. An array among them gives its items."""
    decoder = _Decoder()
    line, counted, end, in_array = 1, 0, 0, False
    while (start := _skip(text, end)) < len(text):
        if text[start] == "[]"[in_array]:
            end, in_array = start + 1, not in_array
            continue
        line, counted = line + text.count("\n", counted, start), start
        try:
            content, end = decoder.read(text, start)
        except (InputError, json.JSONDecodeError) as error:
            where = getattr(error, "lineno", line)
            raise InputError(f"{name}, line {where}: {_explain(error)}") from None
        try:
            check_text(text[start:end])
            decoder.check(content, text[start:end])
            yield Value(line, content)
        except InputError as error:
            yield Reject(f"{name}, line {line}", str(error), text[start:end])
    if in_array:
        raise InputError(f"{name} ends inside its array, so it was cut short. Export it again.")


def _explain(error: ValueError) -> str:
    if not isinstance(error, json.JSONDecodeError):
        return str(error)
    return (
        f"not valid JSON ({error.msg.removesuffix(' at')} at column {error.colno}). Give one "
        "object a line, or one array of objects."
    )


def _missing(constant: str) -> None:
    return None


def _skip(text: str, offset: int) -> int:
    between = _BETWEEN.match(text, offset)
    return between.end() if between else offset
