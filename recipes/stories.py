"""Other stories from the same labelled reports: shorter, recased, or several in one."""

import re
from collections.abc import Sequence
from dataclasses import replace

from spacy_gtt.templates import Document, Event, Mention, Template
from spacy_gtt.words import find_all

_SENTENCE_END = re.compile(r"(?<=[^\s.]{3}[.!?])\s|\n")
_SENTENCE_START = re.compile(r"(?:^|[.?!]\s+)\w")
_NAME_START = re.compile(r"\b(?!(?:of|the|and|for|de)\b)\w")
_NAMED_ROLES = ("PerpOrg", "Victim", "Place")


def shorten(document: Document, length: int) -> Document:
    """Cut a text at the first end of a sentence after `length` characters.

    An event stays if it is whole, or if half of its entities and at least two are left.
    """
    if not (cut := _SENTENCE_END.search(document.text, length)):
        return document

    def within(template: Template) -> Template:
        return {
            role: tuple(filter(None, (_first_mentions(e, text) for e in entities)))
            for role, entities in template.items()
        }

    text = document.text[: cut.start()]
    pairs = [
        (event, replace(event, template=within(event.template))) for event in document.as_events
    ]
    events = [
        short
        for whole, short in pairs
        if _size(short) == _size(whole) or _size(short) >= max(_size(whole) / 2, 2)
    ]
    return replace(document, text=text).with_events(events, document.template)


def digest(documents: Sequence[Document], separator: str) -> Document:
    """Join texts into one report of all their events."""
    events, shift = [], 0
    for document in documents:

        def moved(template: Template, shift: int = shift) -> Template:
            return {
                role: tuple(
                    tuple(
                        Mention(m.text, (m.start or 0) + shift, (m.end or 0) + shift)
                        for m in entity
                    )
                    for entity in entities
                )
                for role, entities in template.items()
            }

        events += document.map_templates(moved).as_events
        shift += len(document.text) + len(separator)
    text = separator.join(document.text for document in documents)
    return Document("digest", text).with_events(events, documents[0].template)


def recase(document: Document) -> Document:
    """Give a lower-case report the capitals of its sentences and of its labelled names."""
    text = document.text
    names = {m.text for role in _NAMED_ROLES for entity in document.template[role] for m in entity}
    spans = (span for name in names for span in find_all(text, name))
    capitals = {match.start() for span in spans for match in _NAME_START.finditer(text, *span)}
    capitals |= {match.end() - 1 for match in _SENTENCE_START.finditer(text)}
    return replace(
        document, text="".join(c.upper() if i in capitals else c for i, c in enumerate(text))
    )


def _first_mentions(entity: Sequence[Mention], text: str) -> tuple[Mention, ...]:
    spans = (span for mention in entity for span in find_all(text, mention.text)[:1])
    return tuple(Mention(text[start:end], start, end) for start, end in spans)


def _size(event: Event) -> int:
    return sum(map(len, event.template.values()))
