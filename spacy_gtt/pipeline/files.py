"""Read and write documents in the format that a file's ending names."""

import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from ..errors import InputError, listed, warn
from ..formats.files import STDIN, open_text, replacing
from ..formats.json_files import read_json, write_json_lines
from ..formats.options import Wanted
from ..formats.plain import read_folder, read_plain, read_standard_input
from ..formats.tables import read_table, write_table
from ..templates import Document, roles_of
from .docbin import read_docbin, write_docbin

_DELIMITERS = {".csv": ",", ".tsv": "\t"}
_JSON = (".jsonl", ".ndjson", ".json")
OUTPUT_ENDINGS = (".jsonl", *_DELIMITERS, ".spacy")


def read_annotated(path: Path, wanted: Wanted = Wanted()) -> list[Document]:  # noqa: B008
    """Read a whole annotated file. Every document gets every role."""
    check_readable(path, wanted)
    documents = list(_read(path, wanted))
    if not documents:
        raise InputError(f"{path} holds no documents.")
    first: dict[str, Document] = {}
    for document in documents:
        if first.setdefault(document.id, document) is not document:
            raise InputError(
                f"{document.where}: the id {document.id!r} is already used at "
                f"{first[document.id].where}. Give every document its own id."
            )
    roles = roles_of(document.template for document in documents)
    if wanted.roles:
        known = {role.casefold(): role for role in roles}
        if unknown := [role for role in wanted.roles if role.casefold() not in known]:
            raise InputError(
                f"{path} has no role {listed(unknown)}. Its roles: {listed(roles, 30)}."
            )
        roles = [r if r in roles else known[r.casefold()] for r in wanted.roles]
    chosen = [
        item.map_templates(lambda old: {role: old[role] for role in roles if role in old})
        for item in documents
    ]
    return [
        replace(item, template={**dict.fromkeys(roles, ()), **item.template}) for item in chosen
    ]


def read_predictions(path: Path, wanted: Wanted) -> list[Document]:
    """Read predictions, whose fields are `extract`'s whatever the gold file's are."""
    return read_annotated(path, Wanted(text=False, roles=wanted.roles))


def read_texts(paths: Sequence[Path], wanted: Wanted) -> Iterator[Document]:
    """Check that the files can be read, then stream their texts in order."""
    for path in paths:
        check_readable(path, wanted)
    return _noting_repeats(item for path in paths for item in _read(path, wanted))


def check_readable(path: Path, wanted: Wanted) -> None:
    endings = [*_JSON, *_DELIMITERS, ".spacy", *([] if wanted.template else [".txt"])]
    if path == STDIN or (path.is_dir() and not wanted.template):
        return
    if not path.exists():
        raise InputError(f"{path} does not exist. Check the path.")
    if path.is_dir() or path.suffix.lower() not in endings:
        raise InputError(
            f"{path} is not a kind of file that is read here. Save it as one of "
            f"{', '.join(endings)}."
        )


def check_writable(path: Path, endings: Sequence[str] = OUTPUT_ENDINGS) -> None:
    if path.is_dir() or path.suffix.lower() not in endings:
        raise InputError(
            f"{path} cannot be written. Name a file that ends in {', '.join(endings)}."
        )


def write_documents(documents: Iterable[Document], path: Path) -> None:
    """Write documents. An earlier file stays until the new one is complete."""
    check_writable(path)
    ending = path.suffix.lower()
    with replacing(path) as draft:
        if ending == ".spacy":
            write_docbin(documents, draft)
        elif ending in _DELIMITERS:
            # The byte-order mark is how Excel recognises UTF-8.
            with draft.open("w", encoding="utf-8-sig", newline="") as file:
                write_table(documents, file, _DELIMITERS[ending])
        else:
            with draft.open("w", encoding="utf-8", newline="") as file:
                write_json_lines(documents, file)


def _read(path: Path, wanted: Wanted) -> Iterator[Document]:
    ending = path.suffix.lower()
    if path == STDIN:
        yield from read_standard_input(wanted)
    elif path.is_dir():
        yield from read_folder(path)
    elif ending == ".txt":
        yield read_plain(path, path.as_posix())
    elif ending == ".spacy":
        yield from read_docbin(path, wanted)
    else:
        read = read_table if ending in _DELIMITERS else read_json
        with open_text(path) as file:
            yield from read(file, str(path), wanted)


def _noting_repeats(documents: Iterable[Document]) -> Iterator[Document]:
    count, first = 0, ""
    # A temporary database keeps the ids on disk, so that memory stays flat.
    with closing(sqlite3.connect("")) as seen:
        seen.execute("CREATE TABLE ids (id TEXT PRIMARY KEY)")
        for item in documents:
            if not seen.execute("INSERT OR IGNORE INTO ids VALUES (?)", [item.id]).rowcount:
                count, first = count + 1, first or f"{item.id!r} at {item.where}"
            yield item
    if count:
        warn(f"{count} documents repeat an earlier id, first {first}. All were kept.")
