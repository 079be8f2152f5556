"""Labelled offsets, which is how Prodigy, Doccano and Label Studio hold annotations."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from typing import Any

from ..errors import InputError, listed, warn
from ..templates import Document, Mention, Template
from ..words import is_boundary, place_all
from .records import brief, group_spans, parse_mention

LEFT_OUT = "were rejected or ignored, or are not annotated yet; left out."
_CUT_WORDS = "have spans that begin or end inside a word. Check their offsets."
_CUT_AFTER_EMOJI = (
    "have spans that cut words. The likely cause is offsets in UTF-16 units, in which an emoji "
    "counts twice. Count code points instead."
)
_ASTRAL = re.compile("[\U00010000-\U0010ffff]")


class Utf16:
    """Converts a text's offsets between code points and JavaScript's UTF-16 units."""

    def __init__(self, text: str) -> None:
        self._points = [match.start() for match in _ASTRAL.finditer(text)]
        self._units = [point + n_before for n_before, point in enumerate(self._points)]

    def to_units(self, offset: int) -> int:
        return offset + bisect_left(self._points, offset)

    def to_points(self, offset: Any) -> Any:
        """Convert a number. Anything else is left for `parse_mention` to refuse."""
        return offset - bisect_left(self._units, offset) if type(offset) in (int, float) else offset


def parse_spans(spans: Any, text: str | None, notes: set[str]) -> Template:
    """Read objects with "start", "end" and "label", but for those that were turned down."""
    if not isinstance(spans, list) or not all(isinstance(span, dict) for span in spans):
        raise InputError(
            f'"spans" lists objects with "start", "end" and "label", not {brief(spans)}.'
        )
    kept = [span for span in spans if span.get("answer") not in ("reject", "ignore")]
    mentions = [parse_mention(span, text) for span in kept]
    # A span that gives its string has been checked against it.
    unchecked = (m for span, m in zip(kept, mentions, strict=True) if span.get("text") is None)
    edges = (edge or 0 for mention in unchecked for edge in (mention.start, mention.end))
    if text and (cuts := [edge for edge in edges if not is_boundary(text, edge)]):
        notes.add(_CUT_AFTER_EMOJI if _ASTRAL.search(text, 0, max(cuts)) else _CUT_WORDS)
    return group_spans(zip((span.get("label") for span in kept), mentions, strict=True))


def placed(documents: Iterable[Document]) -> Iterator[Document]:
    """Give every mention its offsets, and report those that are not in their text."""
    for document in documents:
        result, missing = place_all(document)
        if missing:
            strings = listed(mention.text for _, mention in missing)
            warn(f"{document.where}: not whole words of the text, and so left out: {strings}.")
        yield result


def with_spans(
    documents: Iterable[Document], tool: str
) -> Iterator[tuple[Document, list[tuple[str, Mention]]]]:
    """Pair each document with its mentions and their roles, in the order of the text."""
    n_merged = 0
    for document in placed(documents):
        n_merged += bool(document.events)
        templates = [document.template, *(event.template for event in document.events or ())]
        spans = {
            (mention.start or 0, mention.end or 0, role): mention
            for template in templates
            for role, entities in template.items()
            for entity in entities
            for mention in entity
        }
        yield document, [(key[2], spans[key]) for key in sorted(spans)]
    if n_merged:
        warn(f"{tool} holds spans but no events, so those of {n_merged} documents were merged.")
