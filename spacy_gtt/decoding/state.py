"""The progress of one source's target."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Self

import numpy as np

from ..pieces.pointers import PieceSpan, entity_tokens, opening_token, possible_ends, sep_column
from ..pieces.tokenizer import Bools, Pieces
from ..pieces.windows import Source
from ..settings import Decoding, Reading
from .constraints import Floats, comparable, prefers_sep

# Roles asked in one step, on the guess that all but the last of them will stop.
LOOKAHEAD = 5
_ENDS_PER_START = 3


@dataclass(frozen=True)
class Filler:
    """A decoded mention, with the evidence for it."""

    role: int
    start: int
    end: int
    text: str
    go_on: float
    """The log odds of any start against [SEP]."""
    share: float
    """The probability of this string, given that the role goes on."""

    @classmethod
    def over(cls, pieces: Pieces, span: PieceSpan, role: int, go_on: float, share: float) -> Self:
        start, end = int(pieces.starts[span[0]]), int(pieces.ends[span[1]])
        return cls(role, start, end, pieces.text[start:end], go_on, share)


class State:
    """Decodes one source, alternating `read_starts` and `read_ends`."""

    def __init__(self, source: Source, n_roles: int, reading: Reading, decoding: Decoding) -> None:
        self.source = source
        self.n_roles = n_roles
        self.reading = reading
        self.decoding = decoding
        self.fillers: list[Filler] = []
        self.hit_limit = False
        self.length = 0
        """How many target tokens are settled in the cache."""
        self._starts: dict[int, float] = {}
        self._go_on = 0.0
        self._pending: list[int] = []
        self._open(0)

    @property
    def done(self) -> bool:
        limit = self.reading.max_target_tokens
        full = limit is not None and self.length + len(self._pending) > limit
        return self.role >= self.n_roles or full

    @property
    def questions(self) -> list[int]:
        """The tokens not yet fed, then those that would open the next roles."""
        later = range(self.role + 1, min(self.role + LOOKAHEAD, self.n_roles))
        openings = [opening_token(self.source, role, self.reading) for role in later]
        return self._pending + openings

    @property
    def starts(self) -> list[int]:
        """The tokens of the starts to try. None, if every role asked has stopped."""
        return [int(self.source.piece_slots[start]) for start in self._starts]

    def read_starts(self, logits: Floats) -> None:
        """Take the logits of `questions`, and find the first role that goes on."""
        self._starts = {}
        for row in logits[len(self._pending) - 1 : len(self.questions)]:
            if self.done:
                break
            self.length += len(self._pending)
            self._pending = []
            starts = _restrict(row, self.source.pieces.can_start & self._free)
            sep = row[sep_column(self.source, self.role)]
            if not prefers_sep(starts, sep, self.decoding):
                self._go_on = float(np.logaddexp.reduce(starts) - sep)
                self._starts = _best(starts, self.decoding.n_candidates)
                break
            self._open(self.role + 1)

    def read_ends(self, logits: Floats) -> None:
        """Take the logits of `starts`, and emit the string most probable in sum."""
        if not self._starts:
            return
        strings: dict[str, dict[PieceSpan, float]] = defaultdict(dict)
        for (start, chance), row in zip(self._starts.items(), logits, strict=False):
            ends = _best(_restrict(row, self._ends_for(start)), _ENDS_PER_START)
            for end, end_chance in ends.items():
                key = comparable(self._text((start, end)), "equal")
                strings[key][start, end] = chance * end_chance
        best = max(strings.values(), key=lambda spans: sum(spans.values()), default={})
        share = sum(best.values())
        if share > self.decoding.min_probability:
            self._emit(max(best, key=best.__getitem__), share)
        else:
            self._open(self.role + 1)

    def _ends_for(self, start: int) -> Bools:
        if not self.decoding.end_after_start:
            return self.source.pieces.can_end
        ends = possible_ends(self.source, start, self.reading)
        ends[start:] &= np.logical_and.accumulate(self._free[start:])
        return ends

    def _text(self, span: PieceSpan) -> str:
        pieces = self.source.pieces
        return pieces.text[pieces.starts[span[0]] : pieces.ends[span[1]]]

    def _emit(self, span: PieceSpan, share: float) -> None:
        first, last = span
        if first <= last:
            self.fillers.append(
                Filler.over(self.source.pieces, span, self.role, self._go_on, share)
            )
        self._free[0 if self.decoding.increasing else first : max(span) + 1] = False
        self._pending = entity_tokens(self.source, span, self.role, self.reading)
        self._count += 1
        if self._count >= self.decoding.max_entities:
            self.hit_limit = True
            self._free[:] = False

    def _open(self, role: int) -> None:
        self.role = role
        self._count = 0
        self._free = np.ones(len(self.source.pieces), dtype=bool)
        self._pending = [opening_token(self.source, role, self.reading)]


def _restrict(logits: Floats, allowed: Bools) -> Floats:
    return np.where(allowed, logits[: len(allowed)], -np.inf)


def _best(logits: Floats, count: int) -> dict[int, float]:
    """Map the most probable indices to their probabilities."""
    indices = np.flatnonzero(np.isfinite(logits))
    if not len(indices):
        return {}
    chances = np.exp(logits[indices] - logits.max())
    top = np.argsort(-chances, kind="stable")[:count]
    return dict(zip(indices[top].tolist(), (chances[top] / chances.sum()).tolist(), strict=True))
