"""Plain text: a file, a folder of files, or standard input."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from ..errors import InputError, listed, warn
from ..templates import Document
from .json_files import read_values
from .json_values import scan_json
from .options import Wanted
from .reading import MAX_LINE, STDIN, Reject, check_text, name_of, open_text

TEXT_ENDING = ".txt"
_JSON_START = re.compile(r'\s*(\{\s*"|\[\s*[{\]])')


def read_plain(path: Path, wanted: Wanted) -> Iterator[Document | Reject]:
    """Read a file, or the .txt files in and below a folder. A text's path is its id."""
    if wanted.template:
        raise InputError(f"{path} is plain text, which has no annotations. Name another file.")
    if not path.is_dir():
        yield _read_file(path, path)
        return
    names = list_files(path)
    texts = [name for name in names if name.suffix.lower() == TEXT_ENDING]
    if not texts:
        raise InputError(f"{path} holds no .txt file. Name other files one by one.")
    if others := [name_of(name) for name in names if name.suffix.lower() != TEXT_ENDING]:
        warn(f"{path}: only .txt files are read, so not {listed(others)}.")
    for name in texts:
        yield _read_file(path / name, name)


def list_files(folder: Path) -> list[Path]:
    """List the files that are not hidden, in order. Links are followed, but not in circles."""

    def refuse(error: OSError) -> None:
        raise error

    names: list[Path] = []
    for place, folders, files in os.walk(folder, onerror=refuse, followlinks=True):
        here = Path(place).relative_to(folder)
        above = {(folder / step).resolve() for step in (here, *here.parents)}
        folders[:] = [
            name
            for name in folders
            if not name.startswith(".") and Path(place, name).resolve() not in above
        ]
        names += [here / f for f in files if not f.startswith(".") and Path(place, f).is_file()]
    return sorted(names)


def read_standard_input(path: Path, wanted: Wanted) -> Iterator[Document | Reject]:
    """Read JSON records if the input begins like them, and otherwise one text."""
    with open_text(path) as file:
        head = ""
        while head.strip() in ("", "{", "[") and (line := file.readline(MAX_LINE + 1)):
            head += line
        if wanted.template or _JSON_START.match(head):
            yield from read_values(scan_json(file, name_of(path), head), name_of(path), wanted)
        else:
            yield _checked("stdin", head + file.read(MAX_LINE + 1), name_of(path))


def _read_file(path: Path, name: Path) -> Document | Reject:
    id = "stdin" if path == STDIN else name_of(name).replace(os.sep, "/")
    with open_text(path) as file:
        return _checked(id, file.read(MAX_LINE + 1), name_of(path))


def _checked(id: str, text: str, origin: str) -> Document | Reject:
    if len(text) > MAX_LINE:
        return Reject(origin, f"The text has over {MAX_LINE:,} characters. Split it.")
    try:
        check_text(text)
    except InputError as error:
        return Reject(origin, str(error))
    return Document(id, text, origin=origin)
