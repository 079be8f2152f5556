"""Favour fillers that belong together: near each other, and not yet used.

A model learns what can fill a role long before it learns which event a filler belongs to.
"""

import math
import re
from collections import defaultdict

import numpy as np

from ..pieces.pointers import PieceSpan
from ..pieces.tokenizer import SENTENCE_END, Bools, Floats, Pieces
from ..settings import Decoding

# In wordpieces: how far these marks set their two sides apart, and what still counts as near.
_GAPS = (
    (SENTENCE_END, 40),
    (re.compile(";"), 20),
    (re.compile(r",\s| (?:and|but|while) ", re.IGNORECASE), 6),
)
_NEAR = 8


class Binding:
    """Remembers where the fillers of one source's events stand."""

    def __init__(self, pieces: Pieces, decoding: Decoding) -> None:
        steps = np.ones(len(pieces))
        for mark, gap in _GAPS:
            steps[pieces.after(mark)] += gap
        self._places, self._decoding = steps.cumsum(), decoding
        self._used: dict[str, Bools] = defaultdict(lambda: np.zeros(len(pieces), dtype=bool))
        self._distances: Floats | None = None

    def begin_event(self) -> None:
        self._distances = None

    def add(self, role: str, span: PieceSpan) -> None:
        first, last = self._places[list(span)]
        own = np.maximum(first - self._places, self._places - last).clip(min=0)
        self._distances = own if self._distances is None else np.minimum(own, self._distances)
        self._used[role][span[0] : span[1] + 1] = True

    def weigh(self, role: str, start_logits: Floats) -> Floats:
        """Penalise starts that are far from this event's fillers, or that are already taken.

        A piece is taken if it fills any role of this event, or this role of an earlier one.
        """
        taken, logits = self._used[role], start_logits
        if self._distances is not None:
            taken = taken | (self._distances == 0)
            logits = logits - self._decoding.nearness * np.log1p(self._distances / _NEAR)
        return logits + taken * math.log(self._decoding.reuse_factor)
