"""The papers' subsets of documents, chosen by their gold annotations."""

from bisect import bisect_left
from collections.abc import Sequence
from statistics import mean

from ..errors import InputError, listed
from ..templates import Document, Template, roles_of
from .events import distinct_events

_LIMITS = (1, 1.25, 1.5, 1.75)
_BUCKETS = ("k = 1", "1 < k <= 1.25", "1.25 < k <= 1.5", "1.5 < k <= 1.75", "k > 1.75")


def by_mentions(gold: Sequence[Template]) -> dict[str, list[int]]:
    """Group the documents with entities by k, their mean mentions per entity (Table 3)."""
    buckets: dict[str, list[int]] = {name: [] for name in _BUCKETS}
    for index, template in enumerate(gold):
        if sizes := [len(entity) for entities in template.values() for entity in entities]:
            buckets[_BUCKETS[bisect_left(_LIMITS, mean(sizes))]].append(index)
    return buckets


def with_nested_roles(gold: Sequence[Template], roles: Sequence[str]) -> list[int]:
    """Find the documents in which mentions of two roles share a word (Table 4)."""
    known = roles_of(gold)
    if len(roles) != 2 or len(set(roles) & set(known)) != 2:
        raise InputError(
            f"Nesting is between two of the roles {listed(known, 30)}, but got "
            f"{listed(roles)}. Give two, with a comma between them."
        )
    one, other = roles
    return [i for i, template in enumerate(gold) if _words(template, one) & _words(template, other)]


def with_several_events(gold: Sequence[Document]) -> list[int]:
    """Find the documents that have more than one distinct event."""
    return [index for index, document in enumerate(gold) if len(distinct_events(document)) > 1]


def _words(template: Template, role: str) -> set[str]:
    mentions = (mention for entity in template.get(role, ()) for mention in entity)
    return {word for mention in mentions for word in mention.text.casefold().split()}
