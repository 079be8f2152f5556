"""Keep the fillers that a model is sure of, or the documents that it is not."""

import heapq
from collections.abc import Iterable
from dataclasses import replace

from ..templates import Document, Template


def without_weak_fillers(document: Document, min_score: float) -> Document:
    """Drop the entities that score lower, and the events that this leaves empty."""

    def keep(template: Template) -> Template:
        return {
            role: tuple(e for e in entities if e[0].score is None or e[0].score >= min_score)
            for role, entities in template.items()
        }

    if document.events is None:
        return document.map_templates(keep)
    pairs = ((event, keep(event.template)) for event in document.events)
    events = [
        replace(event, template=kept)
        for event, kept in pairs
        if any(kept.values()) or not any(event.template.values())
    ]
    return document.with_events(events, document.template)


def least_sure(documents: Iterable[Document], count: int) -> list[Document]:
    """Return the documents with the most doubt, the most first, holding no more than these."""
    return heapq.nlargest(count, documents, key=lambda document: document.doubt or 0.0)
