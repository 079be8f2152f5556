"""Read and write documents, in any of the formats."""

import sqlite3
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

from ..errors import InputError, listed, warn
from ..formats.cells import as_text
from ..formats.files import check_not_special, replacing
from ..formats.grids import MissingColumn, find_column
from ..formats.json_values import to_json
from ..formats.options import Wanted
from ..formats.reading import Reject
from ..formats.records import to_record
from ..formats.spellings import spelt_alike
from ..templates import Document, Event, Template, roles_of
from .formats import format_to_read, format_to_write

_Holder = TypeVar("_Holder", Document, Event)


def read_annotated(path: Path, wanted: Wanted = Wanted()) -> list[Document]:  # noqa: B008
    """Read a whole annotated file. Every document gets every role, unless it is `partial`."""
    documents = _read_whole(path, wanted)
    if (unknown := _unmade(wanted.choices, documents)) and not wanted.partial:
        raise InputError(f"{path} has no column or field with values of {listed(unknown)}.")
    return documents


def read_predictions(path: Path, wanted: Wanted) -> list[Document]:
    """Read predictions. Their fields are `extract`'s, unless a table has the gold file's."""
    usual = Wanted(text=False, roles=wanted.roles, choices=wanted.choices, format=wanted.format)
    if format_to_read(path, usual).is_table:
        with suppress(MissingColumn):
            return _read_whole(path, replace(wanted, text=False, partial=False))
    return _read_whole(path, usual)


def read_texts(paths: Sequence[Path], wanted: Wanted) -> Iterator[Document]:
    """Check that the files can be read, then stream their texts. A bad record raises."""
    return noting_repeats(accepted(read_records(paths, wanted)))


def read_records(paths: Sequence[Path], wanted: Wanted) -> Iterator[Document | Reject]:
    """Check that the files can be read, then stream their records, good and bad, in order."""
    readers = [(format_to_read(path, wanted).read, path) for path in paths]
    return (item for read, path in readers for item in read(path, wanted))


def rejecting(
    items: Iterable[Document | Reject], check: Callable[[Document], Document]
) -> Iterator[Document | Reject]:
    """Turn each document that fails a check into a bad record."""
    for item in items:
        if isinstance(item, Document):
            try:
                check(item)
            except InputError as error:
                reason = str(error).removeprefix(f"{item.where}: ")
                item = Reject(item.where, reason, to_json(to_record(item)))
        yield item


def accepted(items: Iterable[Document | Reject], remedy: str = "") -> Iterator[Document]:
    """Yield the documents, and raise at the first bad record."""
    for item in items:
        if isinstance(item, Reject):
            raise InputError(f"{item} {remedy}".strip())
        yield item


def noting_repeats(documents: Iterable[Document]) -> Iterator[Document]:
    """Pass documents through, and report at the end those whose id came before."""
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


def check_writable(path: Path, endings: Sequence[str]) -> None:
    """Check an output that holds no documents, such as a page."""
    check_not_special(path)
    if path.is_dir() or path.suffix.lower() not in endings:
        raise InputError(
            f"{path} cannot be written. Name a file that ends in {', '.join(endings)}."
        )


def write_documents(
    documents: Iterable[Document], path: Path, format: str | None = None, scores: bool = False
) -> None:
    """Write documents. An earlier file stays until the new one is complete.

    A table has columns of confidences only with `scores`. Other formats always keep them.
    """
    chosen = format_to_write(path, format)
    if chosen.is_table and not scores:
        documents = map(_without_scores, documents)
    assert chosen.write
    with replacing(path) as draft:
        chosen.write(documents, draft)


def _read_whole(path: Path, wanted: Wanted) -> list[Document]:
    documents = list(accepted(read_records([path], wanted)))
    if not documents:
        raise InputError(f"{path} holds no documents.")
    first: dict[str, Document] = {}
    for document in documents:
        if first.setdefault(document.id, document) is not document:
            raise InputError(
                f"{document.where}: the id {document.id!r} is already used at "
                f"{first[document.id].where}. Give every document its own id."
            )
    roles = _choose_roles(roles_of(item.template for item in documents), path, wanted)

    def keep(template: Template) -> Template:
        return {role: template[role] for role in roles if role in template}

    blank: Template = {} if wanted.partial else dict.fromkeys(roles, ())
    fields = _unmade(wanted.choices, documents)
    kept = (_with_choices(item.map_templates(keep), fields) for item in documents)
    whole = [replace(item, template={**blank, **item.template}) for item in kept]
    return spelt_alike(whole, str(path))


def _choose_roles(roles: list[str], path: Path, wanted: Wanted) -> list[str]:
    if not wanted.roles:
        return roles
    found = {role: role if role in roles else find_column(roles, role) for role in wanted.roles}
    unknown = [role for role, name in found.items() if name is None]
    if unknown and not (wanted.partial and any(found.values())):
        raise InputError(f"{path} has no role {listed(unknown)}. Its roles: {listed(roles, 30)}.")
    return [name for name in found.values() if name]


def _unmade(choices: Sequence[str], documents: Sequence[Document]) -> list[str]:
    """List the choices that no document has in its cats.

    Only those may come from meta, where a prediction still carries its input's answer.
    """
    made = {name for item in documents for name, _ in item.all_cats}
    return [name for name in choices if find_column(made, name) is None]


def _with_choices(document: Document, choices: Sequence[str]) -> Document:
    """Move the fields that are choices from meta to cats, in the document and its events."""

    def move(holder: _Holder) -> _Holder:
        meta, cats = dict(holder.meta), dict(holder.cats)
        for name in filter(None, (find_column(holder.meta, choice) for choice in choices)):
            if isinstance(value := meta.pop(name, None), list | Mapping):
                raise InputError(
                    f"{document.where}: the choice {name!r} takes one value, but has {value!r}."
                )
            if shown := as_text(value).strip():
                cats[name] = shown
        return replace(holder, meta=meta, cats=cats)

    if not choices:
        return document
    return replace(move(document), events=document.events and tuple(map(move, document.events)))


def _without_scores(document: Document) -> Document:
    def change(template: Template) -> Template:
        return {
            role: tuple(tuple(replace(m, score=None) for m in entity) for entity in entities)
            for role, entities in template.items()
        }

    events = document.events and tuple(replace(event, score=None) for event in document.events)
    return replace(document, events=events).map_templates(change)
