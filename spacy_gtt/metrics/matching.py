"""Decide which predicted entities match which gold ones."""

import re
import string
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from typing import Literal

import numpy as np
from scipy.sparse import csr_matrix
from scipy.sparse.csgraph import maximum_bipartite_matching

from ..characters import fold
from ..errors import InputError
from ..templates import Entity

Match = Literal["paper", "strict"]

_NO_PUNCTUATION = str.maketrans("", "", string.punctuation)
_ARTICLE = re.compile(r"\b(?:a|an|the)\b")


def _paper(text: str) -> str:
    # Composed again, so that the "a" under an accent is no article.
    composed = unicodedata.normalize("NFC", fold(text))
    return " ".join(_ARTICLE.sub(" ", composed.translate(_NO_PUNCTUATION)).split())


_NORMALIZERS: dict[str, Callable[[str], str]] = {"paper": _paper, "strict": fold}


def normalize(entity: Entity, match: Match) -> frozenset[str]:
    """Return an entity's strings in the form in which they are compared."""
    if match not in _NORMALIZERS:
        raise InputError(f'match must be "paper" or "strict", but is {match!r}.')
    return frozenset(_NORMALIZERS[match](mention.text) for mention in entity)


class Answers:
    """Gold entities, looked up by their strings."""

    def __init__(self, entities: Iterable[Entity], match: Match) -> None:
        self._match: Match = match
        self._holders: dict[str, set[int]] = {}
        for index, entity in enumerate(entities):
            for text in normalize(entity, match):
                self._holders.setdefault(text, set()).add(index)

    def matching(self, guess: Entity) -> list[int]:
        """List the indices of the entities that have every mention of `guess`."""
        holders = [self._holders.get(text, set()) for text in normalize(guess, self._match)]
        return sorted(set.intersection(*holders)) if holders else []


def align(predicted: Sequence[Entity], gold: Sequence[Entity], match: Match) -> dict[int, int]:
    """Pair predicted with gold entities one to one, for the most matches.

    A pair matches when the predicted mentions are a subset of the gold ones. The
    result maps each matched prediction's index to its gold entity's.
    """
    answers = Answers(gold, match)
    options = [answers.matching(guess) for guess in predicted]
    columns = [column for found in options for column in found]
    if len(set(columns)) == len(columns):
        return {row: found[0] for row, found in enumerate(options) if found}
    row_starts = np.cumsum([0, *map(len, options)])
    graph = csr_matrix((np.ones(len(columns)), columns, row_starts), (len(predicted), len(gold)))
    partners = maximum_bipartite_matching(graph, perm_type="column").tolist()
    return {row: column for row, column in enumerate(partners) if column >= 0}
