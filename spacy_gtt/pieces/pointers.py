"""The tokens of a target, and where each one may point.

A target token points to a slot of the source, or is `~cue`. The paper's target is
`[CLS] (start end)* [SEP] (start end)* [SEP] ...`. With cues it is `cue (start end cue)*`
for each role in turn. Either way, the token before a start picks that start or [SEP],
and the start picks the end. An event is its type's cue, followed by its roles.
"""

from typing import NamedTuple

import numpy as np

from ..settings import Reading
from .tokenizer import Bools, Ints
from .windows import Source

PieceSpan = tuple[int, int]
"""The first and the last piece of a mention."""

MAX_EVENTS = 30
"""In one target. Their numbers are told apart by the encoder's positions."""


class Token(NamedTuple):
    pointer: int
    event: int = 0
    """The number of the event that is being written, from 1. It is 0 outside events."""


def opening_pointer(source: Source, role: int, reading: Reading) -> int:
    """Return the pointer that asks for a role's first entity."""
    if reading.cues:
        return ~role
    return int(source.sep_slots[0, sep_column(source, role - 1)]) if role else 0


def sep_column(source: Source, role: int) -> int:
    """Say which [SEP] ends a role, counting from the end. They follow the pieces."""
    n_seps: int = source.sep_slots.shape[1]
    return role % n_seps - n_seps


def entity_pointers(source: Source, span: PieceSpan, role: int, reading: Reading) -> list[int]:
    """Return an entity's pointers, the last of which asks for the role's next entity."""
    pointers: list[int] = source.piece_slots[list(span)].tolist()
    return [*pointers, ~role] if reading.cues else pointers


def possible_ends(source: Source, start: int, reading: Reading) -> Bools:
    """Apply the paper's offset constraint: an end may not precede its start.

    Shape: (n_pieces,).
    """
    distance = np.arange(len(source.pieces)) - start
    in_reach = (distance >= 0) & (distance < reading.max_mention_pieces)
    return source.pieces.can_end & in_reach


def all_spans(source: Source, reading: Reading) -> Ints:
    """List the first and last piece of every possible mention. Shape: (n_spans, 2)."""
    pieces, width = source.pieces, reading.max_mention_pieces
    ends = np.lib.stride_tricks.sliding_window_view(np.pad(pieces.can_end, (0, width - 1)), width)
    return np.argwhere(pieces.can_start[:, None] & ends).cumsum(axis=1)
