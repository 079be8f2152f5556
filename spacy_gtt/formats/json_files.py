"""JSON Lines and JSON arrays: our own records, the research format and plain spans."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import chain
from typing import Any, TextIO

from ..errors import InputError, listed, warn
from ..templates import Document
from .options import Wanted
from .records import (
    brief,
    group_spans,
    parse_cats,
    parse_events,
    parse_mention,
    parse_meta,
    parse_template,
    to_record,
)
from .research import count_stray_offsets, parse_research

_ANNOTATIONS = ("template", "extracts", "templates", "spans")
_BLANK = re.compile(r"\s*")


def read_json(lines: Iterable[str], name: str, wanted: Wanted) -> Iterator[Document]:
    """Read one object a line, lazily, or one array of objects."""
    stray, bare, declined, number = 0, [], [], 0
    for number, (line, record) in enumerate(_values(iter(lines), name), 1):
        origin = f"{name}, line {line}"
        try:
            document = parse_record(record, str(number), origin, wanted)
        except InputError as error:
            raise InputError(f"{origin}: {error}") from None
        if wanted.template:
            if "spans" in record and record.get("answer") in ("reject", "ignore"):
                declined.append(line)
                continue
            if all(record.get(key) is None for key in _ANNOTATIONS):
                bare.append(line)
            if "doctext" in record and "template" not in record:
                stray += count_stray_offsets(document.template)
        yield document
    if bare and len(bare) == number:
        raise InputError(f'{name} has no annotations. Give each record a "template" or "spans".')
    if bare:
        warn(f"{name}: lines {listed(bare)} have no annotation, and count as empty.")
    if declined:
        warn(f"{name}: lines {listed(declined)} were rejected or ignored; left out.")
    if stray:
        warn(f"{name}: {stray} offsets disagree with their text; the strings are used.")


def write_json_lines(documents: Iterable[Document], file: TextIO) -> None:
    for document in documents:
        file.write(json.dumps(to_record(document), ensure_ascii=False) + "\n")


def _values(lines: Iterator[str], name: str) -> Iterator[tuple[int, Any]]:
    """Yield each JSON value with the number of its line."""
    number, first = 0, True
    try:
        for number, line in enumerate(lines, 1):
            if first and line.lstrip().startswith("["):
                yield from _array("".join(chain([line], lines)), number)
            elif line.strip():
                yield number, json.loads(line.rstrip())
                first = False
    except json.JSONDecodeError as error:
        raise InputError(
            f"{name}, line {number + error.lineno - 1}: not valid JSON ({error.msg} at "
            f"column {error.colno}). Give one object a line, or one array of objects."
        ) from None


def _array(content: str, line: int) -> Iterator[tuple[int, Any]]:
    decoder = json.JSONDecoder()
    counted, delimiter = 0, content.index("[")
    for value in json.loads(content):
        start = _skip_blanks(content, delimiter + 1)
        line += content.count("\n", counted, start)
        counted = start
        delimiter = _skip_blanks(content, decoder.raw_decode(content, start)[1])
        yield line, value


def _skip_blanks(content: str, offset: int) -> int:
    blank = _BLANK.match(content, offset)
    return blank.end() if blank else offset


def parse_record(record: Any, number: str, origin: str, wanted: Wanted) -> Document:
    """Read one record. `number` is its id if it has none."""
    if not isinstance(record, dict):
        raise InputError(f'A record is an object with "text", but got {brief(record)}.')
    try:
        json.dumps(record, ensure_ascii=False).encode()
    except UnicodeEncodeError:
        raise InputError(
            "The record holds half of a surrogate pair. Remove the broken character."
        ) from None
    rest = dict(record)
    is_research = "doctext" in rest
    text = rest.pop("doctext" if is_research else wanted.text_column, None)
    if not isinstance(text, str) and (wanted.text or text is not None):
        raise InputError(
            f'"{wanted.text_column}" must be a string, but is {brief(text)}. The record '
            f"has {listed(record)}; --text-column names the one with the text."
        )
    id_key = wanted.id_column or ("docid" if "docid" in rest else "id")
    id = rest.pop(id_key, None if wanted.id_column else number)
    if type(id) not in (str, int):
        raise InputError(f'"{id_key}" must be a string, but is {brief(id)}.')
    meta, cats = parse_meta(rest.pop("meta", None)), parse_cats(rest.pop("cats", None))
    annotations = {key: rest.pop(key) for key in _ANNOTATIONS if key in rest}
    if "spans" in annotations and (not wanted.template or len(annotations) > 1):
        rest["spans"] = annotations.pop("spans")
    is_doubt = "template" in annotations and type(rest.get("doubt")) in (int, float)
    doubt = rest.pop("doubt") if is_doubt and 0 <= rest["doubt"] <= 1 else None
    if clashes := [key for key in rest if meta.get(key, rest[key]) != rest[key]]:
        raise InputError(f'{listed(clashes)} also stands in "meta". Rename one of them.')
    document = Document(str(id), text or "", {}, meta | rest, origin, cats=cats)
    if not wanted.template:
        return document
    return replace(_annotate(document, annotations, is_research), doubt=doubt)


def _annotate(document: Document, annotations: Mapping[str, Any], is_research: bool) -> Document:
    text = document.text or None
    template, extracts, events, spans = map(annotations.get, _ANNOTATIONS)
    if events is not None:
        found = parse_research(events, document.text) if is_research else parse_events(events, text)
        document = document.with_events(found)
        if is_research and len(found) == 1:
            document = replace(document, template=found[0].template)
    if template is not None:
        given = parse_template(template, text)
        more = {role: found for role, found in document.template.items() if role not in given}
        return replace(document, template={**given, **more})
    if extracts is not None:
        return replace(document, template=parse_research([extracts], document.text)[0].template)
    if events is not None:
        return document
    spans = spans or []
    if not isinstance(spans, list) or not all(isinstance(s, dict) for s in spans):
        raise InputError(
            f'"spans" lists objects with "start", "end" and "label", not {brief(spans)}.'
        )
    labelled = ((span.get("label"), parse_mention(span, text)) for span in spans)
    return replace(document, template=group_spans(labelled))
