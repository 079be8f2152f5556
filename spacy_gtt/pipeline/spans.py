"""Spans by their characters, which is all of a stored span that retokenizing leaves true."""

import struct
from collections.abc import Iterable
from typing import NamedTuple

import srsly
from spacy.tokens import Doc, Span, SpanGroup

# How `SpanGroup.to_bytes` packs a span: id, kb_id, label, tokens and characters.
_PACKED_SPAN = struct.Struct(">QQQllll")
_BLANK_DIGITS = str.maketrans("01", " \t")


class Stored(NamedTuple):
    """A span's characters, its role and the id of its entity."""

    start: int
    end: int
    label: str
    kb_id: str

    @classmethod
    def of(cls, span: Span) -> "Stored":
        return cls(span.start_char, span.end_char, span.label_, span.kb_id_)


def entity_id(number: int) -> str:
    """Write an entity's number in binary, with blanks for digits.

    displaCy prints every `kb_id`, and the vocabulary keeps each for good. These show as
    nothing, and every Doc uses the same few.
    """
    return f"{number:b}".translate(_BLANK_DIGITS)


def covering(doc: Doc, start: int, end: int, label: str, kb_id: str) -> Span:
    """Make the span of every token that these characters touch."""
    span = doc.char_span(start, end, label, kb_id, alignment_mode="expand")
    assert span is not None
    return span


def read_group(group: SpanGroup, indices: Iterable[int] | None = None) -> list[Stored]:
    """Read all of a group's spans, or some, even if their tokens are gone."""
    indices = list(range(len(group)) if indices is None else indices)
    try:
        return [Stored.of(group[index]) for index in indices]
    except IndexError:
        # Once tokens are merged, spaCy refuses to hand out a span that ends past the Doc.
        packed = srsly.msgpack_loads(group.to_bytes())["spans"]
        strings = group.doc.vocab.strings
        unpacked = (_PACKED_SPAN.unpack(packed[index]) for index in indices)
        return [
            Stored(start, end, strings[label], strings[kb_id])
            for _, kb_id, label, _, _, start, end in unpacked
        ]
