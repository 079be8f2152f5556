"""JSON files of records: our own, the research format, plain spans and other tools' exports."""

import gzip
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any, TextIO

from ..errors import InputError, listed, warn
from ..templates import Document, Template
from . import doccano, label_studio
from .json_values import Value, is_blank, is_held_whole, scan_json, scan_lines, to_json
from .options import Wanted
from .reading import Part, Reject, bounded_lines, name_of, open_text
from .records import (
    RECORD_KEYS,
    brief,
    parse_cats,
    parse_events,
    parse_meta,
    parse_template,
    to_record,
)
from .research import count_stray_offsets, parse_research
from .spans import LEFT_OUT, parse_spans

ANNOTATIONS = ("template", "extracts", "templates", "spans")
_BARE = "have no annotation, and count as empty."
_DISAGREEING = (
    'have a "template" that is not their "templates" merged. Both are kept; remove the one '
    "that is out of date."
)


def read_json(path: Path, wanted: Wanted, part: Part | None = None) -> Iterator[Document | Reject]:
    """Read a file, or a part that `split_json_lines` found."""
    name = name_of(path)
    with open_text(path, part.position if part else 0) as file:
        if part:
            values = islice(scan_lines(bounded_lines(file), name, part.line), part.count)
            yield from read_values(values, name, wanted, part.number)
        else:
            yield from read_values(scan_json(file, name), name, wanted)


def split_json_lines(path: Path, size: int) -> Iterator[Part]:
    """Cut a file into parts of `size` records."""
    with path.open(encoding="utf-8", errors="surrogateescape", newline="") as file:
        position, number = 0, 1
        for line, content in enumerate(file, 1):
            if not is_blank(content):
                if number == 1 and is_held_whole(content):
                    raise InputError(f"{path} cannot be cut up. Give one object a line.")
                if (number - 1) % size == 0:
                    yield Part(position, line, number, size)
                number += 1
            position += len(content.encode(errors="surrogateescape"))


def read_values(
    values: Iterable[Value | Reject], name: str, wanted: Wanted, first: int = 1, unit: str = "line"
) -> Iterator[Document | Reject]:
    """Read records, numbered from `first`. Each notice is given once, with its lines."""
    lines: dict[str, list[int]] = defaultdict(list)
    count = stray = 0
    for count, value in enumerate(values, 1):
        if isinstance(value, Reject):
            yield value
            continue
        origin, notes = f"{name}, {unit} {value.line}", set[str]()
        try:
            document = parse_record(value.content, str(first + count - 1), origin, wanted, notes)
        except InputError as error:
            yield Reject(origin, str(error), to_json(value.content))
            continue
        for note in notes:
            lines[note].append(value.line)
        if "doctext" in value.content and "template" not in value.content:
            stray += count_stray_offsets(document.template)
        if LEFT_OUT not in notes:
            yield document
    if count and len(lines.get(_BARE, ())) == count:
        raise InputError(f'{name} has no annotations. Give each record a "template" or "spans".')
    for note, numbers in lines.items():
        warn(f"{name}: {unit}s {listed(numbers)} {note}")
    if stray:
        warn(f"{name}: {stray} offsets disagree with their text; the strings are used.")


def tool_of(record: Any) -> str | None:
    """Name the annotation tool whose layout a record has."""
    if not isinstance(record, dict) or any(record.get(key) is not None for key in ANNOTATIONS):
        return None
    return next((tool.NAME for tool in (label_studio, doccano) if tool.recognises(record)), None)


def parse_record(
    record: Any, number: str, origin: str, wanted: Wanted, notes: set[str] | None = None
) -> Document:
    """Read one record. `number` is its id if it has none, and `notes` gathers notices."""
    notes = set() if notes is None else notes
    if not isinstance(record, dict):
        raise InputError(f'A record is an object with "text", but got {brief(record)}.')
    tool = tool_of(record)
    if tool == label_studio.NAME:
        record = label_studio.to_spans(record, wanted, notes)
    elif tool == doccano.NAME and wanted.template:
        record = doccano.to_spans(record, wanted, notes)
    rest = dict(record)
    is_research = "doctext" in rest
    text_key, id_key = _keys(record, wanted)
    text = rest.pop(text_key, None)
    if not isinstance(text, str) and (wanted.text or text is not None):
        raise InputError(
            f'"{text_key}" must be a string, but is {brief(text)}. The record '
            f"has {listed(record)}; --text-column names the one with the text."
        )
    id = rest.pop(id_key, None if wanted.id_column else number)
    if type(id) is float and id.is_integer():  # As pandas writes a column with a gap.
        id = int(id)
    if type(id) not in (str, int):
        raise InputError(f'"{id_key}" must be a string, but is {brief(id)}.')
    meta, cats = parse_meta(rest.pop("meta", None)), parse_cats(rest.pop("cats", None))
    annotations = {key: rest.pop(key) for key in ANNOTATIONS if key in rest}
    n_given = sum(value is not None for value in annotations.values())
    if annotations.get("spans") is not None and (not wanted.template or n_given > 1):
        rest["spans"] = annotations.pop("spans")
    is_doubt = "template" in annotations and type(rest.get("doubt")) in (int, float)
    doubt = rest.pop("doubt") if is_doubt and 0 <= rest["doubt"] <= 1 else None
    if clashes := [key for key in rest if key in meta and meta[key] != rest[key]]:
        raise InputError(f'{listed(clashes)} also stands in "meta". Rename one of them.')
    document = Document(str(id), text or "", {}, meta | rest, origin, cats=cats)
    if not wanted.template:
        return document
    return replace(_annotate(document, annotations, is_research, notes), doubt=doubt)


def save_json_lines(documents: Iterable[Document], path: Path) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        write_json_lines(documents, file)


def save_packed_json_lines(documents: Iterable[Document], path: Path) -> None:
    # With no name and no time in its header, the same documents give the same file.
    with path.open("wb") as file, gzip.GzipFile("", "wb", 6, file, mtime=0) as packed:
        for document in documents:
            packed.write(f"{to_json(to_record(document))}\n".encode())


def write_json_lines(documents: Iterable[Document], file: TextIO) -> None:
    file.writelines(f"{to_json(to_record(document))}\n" for document in documents)


def _keys(record: Mapping[str, Any], wanted: Wanted) -> tuple[str, str]:
    """Find the keys of the text and the id. What we wrote has our names for them."""
    text_key = "doctext" if "doctext" in record else wanted.text_column
    id_key = wanted.id_column or ("docid" if "docid" in record else "id")
    if {"id", "text", "template"} <= record.keys() <= RECORD_KEYS:
        known = record.keys() | parse_meta(record.get("meta")).keys()
        return (text_key if text_key in known else "text", id_key if id_key in known else "id")
    return text_key, id_key


def _annotate(
    document: Document, annotations: Mapping[str, Any], is_research: bool, notes: set[str]
) -> Document:
    text = document.text or None
    template, extracts, events, spans = map(annotations.get, ANNOTATIONS)
    if events is not None:
        found = parse_research(events, document.text) if is_research else parse_events(events, text)
        document = document.with_events(found)
        if is_research and len(found) == 1:
            document = replace(document, template=found[0].template)
    if template is not None:
        given = parse_template(template, text)
        if events is not None and not _agree(given, document):
            notes.add(_DISAGREEING)
        more = {role: found for role, found in document.template.items() if role not in given}
        return replace(document, template={**given, **more})
    if extracts is not None:
        return replace(document, template=parse_research([extracts], document.text)[0].template)
    if events is not None:
        return document
    answer = document.meta.get("answer")
    if answer in ("reject", "ignore"):
        notes.add(LEFT_OUT)
        return document
    if spans is None and answer != "accept":
        notes.add(_BARE)
    return replace(document, template=parse_spans(spans or [], text, notes))


def _agree(template: Template, document: Document) -> bool:
    """Tell whether every entity of a template is in some event, and the other way round."""

    def strings(templates: Iterable[Template]) -> list[set[tuple[str, str]]]:
        return [
            {(role, mention.text.casefold()) for mention in entity}
            for item in templates
            for role, entities in item.items()
            for entity in entities
        ]

    merged, apart = strings([template]), strings(event.template for event in document.as_events)
    in_merged, in_apart = set().union(*merged), set().union(*apart)
    return all(own & in_apart for own in merged) and all(own & in_merged for own in apart)
