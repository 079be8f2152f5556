"""Decide which predicted entities match which gold ones."""

import re
import string
from collections.abc import Callable, Sequence
from typing import Literal

from scipy.optimize import linear_sum_assignment

from ..errors import InputError
from ..templates import Entity

Match = Literal["paper", "strict"]

_NO_PUNCTUATION = str.maketrans("", "", string.punctuation)
_ARTICLE = re.compile(r"\b(?:a|an|the)\b")


def _paper(text: str) -> str:
    return " ".join(_ARTICLE.sub(" ", text.lower().translate(_NO_PUNCTUATION)).split())


def _strict(text: str) -> str:
    return " ".join(text.casefold().split())


_NORMALIZERS: dict[str, Callable[[str], str]] = {"paper": _paper, "strict": _strict}


def normalize(entity: Entity, match: Match) -> frozenset[str]:
    """Return an entity's strings in the form in which they are compared."""
    if match not in _NORMALIZERS:
        raise InputError(f'match must be "paper" or "strict", but is {match!r}.')
    return frozenset(_NORMALIZERS[match](mention.text) for mention in entity)


def align(predicted: Sequence[Entity], gold: Sequence[Entity], match: Match) -> dict[int, int]:
    """Pair predicted with gold entities one to one, for the most matches.

    A pair matches when the predicted mentions are a subset of the gold ones. The
    result maps each matched prediction's index to its gold entity's.
    """
    if not predicted or not gold:
        return {}
    answers = [normalize(entity, match) for entity in gold]
    guesses = [normalize(entity, match) for entity in predicted]
    similarity = [[guess <= answer for answer in answers] for guess in guesses]
    pairs = zip(*linear_sum_assignment(similarity, maximize=True), strict=True)
    return {int(row): int(column) for row, column in pairs if similarity[row][column]}
