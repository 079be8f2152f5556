"""Draw each epoch's documents: fewer empty ones, other fillers, longer texts."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from random import Random

from ..templates import Document, Entity, Mention
from ..words import find_all, place_all

# Unrelated texts come in runs of about three, and mostly ahead of the document.
_NEXT_DOCUMENT, _BEFORE = 0.35, 0.7


@dataclass(frozen=True)
class Sampling:
    """Shares from 0 to 1. The defaults give every document once, unchanged."""

    empty_share: float = 1.0
    """Of the documents without entities, those used in one epoch."""
    join_share: float = 0.0
    """Of those used, the ones joined to another document as unrelated text."""
    swap_share: float = 0.0
    """Of the documents with entities, those whose entities are swapped."""
    fillers: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """What may be swapped in, for each role."""


def draw_epoch(documents: Sequence[Document], sampling: Sampling, random: Random) -> list[Document]:
    """Return one epoch of placed documents, shuffled."""
    filled = [
        swap_entities(document, sampling.fillers, random)
        if random.random() < sampling.swap_share
        else document
        for document in documents
        if document.has_entities
    ]
    empty = [document for document in documents if not document.has_entities]
    empty = random.sample(empty, round(len(empty) * sampling.empty_share))
    # Joining costs nothing: the empty document would have been read anyway.
    index = 0
    for _ in range(round(len(empty) * sampling.join_share) if filled else 0):
        if random.random() < _NEXT_DOCUMENT:
            index = random.randrange(len(filled))
        filled[index] = join(filled[index], empty.pop().text, random.random() < _BEFORE)
    epoch = filled + empty
    random.shuffle(epoch)
    return epoch


def join(document: Document, unrelated: str, before: bool) -> Document:
    """Put unrelated text before or after a document."""
    if not before:
        return replace(document, text=f"{document.text} {unrelated}")
    shift = len(unrelated) + 1

    def moved(mention: Mention) -> Mention:
        assert mention.start is not None and mention.end is not None
        return replace(mention, start=mention.start + shift, end=mention.end + shift)

    return replace(_map_mentions(document, moved), text=f"{unrelated} {document.text}")


def swap_entities(
    document: Document, fillers: Mapping[str, Sequence[str]], random: Random
) -> Document:
    """Rename about half of the entities, wherever they are mentioned."""
    for role, choices in fillers.items():
        entities = document.template.get(role, ())
        news = random.sample(choices, min(len(entities), len(choices)))
        for entity, new in zip(entities, news, strict=False):
            if random.random() < 0.5:
                document = _rename(document, entity, new)
    return document


def _rename(document: Document, entity: Entity, new: str) -> Document:
    """Rename one entity, unless that would damage a mention of another."""

    def rewrite(text: str) -> str:
        found = [span for mention in entity for span in find_all(text, mention.text)]
        parts, done = [], 0
        for start, end in sorted(found, key=lambda span: (span[0], -span[1])):
            if start >= done:
                parts += [text[done:start], new]
            done = max(done, end)
        return "".join(parts) + text[done:]

    renamed = _map_mentions(document, lambda mention: Mention(rewrite(mention.text)))
    placed, missing = place_all(replace(renamed, text=rewrite(document.text)))
    return document if missing else placed


def _map_mentions(document: Document, change: Callable[[Mention], Mention]) -> Document:
    return document.map_templates(
        lambda template: {
            role: tuple(tuple(map(change, entity)) for entity in entities)
            for role, entities in template.items()
        }
    )
