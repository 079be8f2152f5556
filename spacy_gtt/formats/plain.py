"""Plain text: a file, a folder of files, or standard input."""

import re
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from ..errors import InputError, listed, warn
from ..templates import Document
from .files import STDIN, open_text
from .json_files import read_json
from .options import Wanted

_JSON_START = re.compile(r'\s*(\{\s*"|\[\s*(\{|$))')


def read_plain(path: Path, id: str) -> Document:
    with open_text(path) as file:
        return Document(id, file.read(), origin=str(path))


def read_folder(folder: Path) -> Iterator[Document]:
    """Read the .txt files in and below a folder, sorted by path, which is their id."""
    names = sorted(p.relative_to(folder) for p in folder.rglob("*") if p.is_file())
    names = [name for name in names if not any(p.startswith(".") for p in name.parts)]
    texts = [name for name in names if name.suffix.lower() == ".txt"]
    if not texts:
        raise InputError(f"{folder} holds no .txt file. Name other files one by one.")
    if others := [str(name) for name in names if name.suffix.lower() != ".txt"]:
        warn(f"{folder}: only .txt files are read, so not {listed(others)}.")
    for name in texts:
        yield read_plain(folder / name, name.as_posix())


def read_standard_input(wanted: Wanted) -> Iterator[Document]:
    """Read JSON records if the input begins like them, and otherwise one text."""
    name = "standard input"
    with open_text(STDIN) as file:
        head = []
        for line in file:
            head.append(line)
            if line.strip():
                break
        if wanted.template or _JSON_START.match("".join(head)):
            yield from read_json(chain(head, file), name, wanted)
        else:
            yield Document("stdin", "".join(chain(head, file)), origin=name)
