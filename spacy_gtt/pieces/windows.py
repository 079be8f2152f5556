"""Lay a text of any length out as overlapping windows.

Each window is encoded alone. Up to `max_windows` of them form a source, which one
decoder attends to and points into. A longer text has several sources.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from math import ceil

import numpy as np

from ..errors import warn
from ..settings import Reading
from .tokenizer import Bools, Ints, Pieces, PieceTokenizer

# Windows are padded to a multiple of this, so that few kernel shapes are compiled.
WINDOW_MULTIPLE = 16


@dataclass(frozen=True)
class Source:
    """Windows of `[CLS] pieces [SEP] padding`, end to end. Each place is a slot."""

    pieces: Pieces
    window_sizes: tuple[int, ...]
    token_ids: Ints
    """Shape: (n_slots,)."""
    positions: Ints
    """Each slot's position in its window. Shape: (n_slots,)."""
    is_token: Bools
    """False on padding. Shape: (n_slots,)."""
    piece_slots: Ints
    """Each piece's slot, in the window where it is most central. Shape: (n_pieces,)."""
    sep_slots: Ints
    """Shape: (n_windows, n_seps), with one [SEP] or one for each role."""

    def __len__(self) -> int:
        return len(self.token_ids)


def round_up(size: int, multiple: int) -> int:
    return ceil(size / multiple) * multiple


def read_sources(
    tokenizer: PieceTokenizer, text: str, reading: Reading, n_seps: int = 1
) -> list[Source]:
    """Split a text into sources. A text without any wordpiece has none."""
    pieces = tokenizer(text, reading.whole_words)
    capacity = reading.window - 1 - n_seps
    if reading.truncate and len(pieces) > capacity:
        warn(
            f"A text was cut off after {capacity} wordpieces. Set the model's "
            "reading.truncate to false to read texts whole."
        )
        pieces = pieces[:capacity]
    if not len(pieces):
        return []
    windows = _spread(len(pieces), capacity, reading.overlap)
    # Neighbours share out their overlap at its middle.
    middles = [(left.stop + right.start) // 2 for left, right in pairwise(windows)]
    borders = [0, *middles, len(pieces)]
    sources = []
    for group in _spread(len(windows), reading.max_windows, overlap=0):
        own_borders = borders[group.start : group.stop + 1]
        sources.append(_source(tokenizer, pieces, windows[group], own_borders, n_seps))
    return sources


def batch_by_slots(sizes: Iterable[int], budget: int) -> Iterator[slice]:
    """Group consecutive sources while count times longest stays within the budget."""
    start = stop = longest = 0
    for size in sizes:
        longest = max(longest, size)
        if stop > start and (stop - start + 1) * longest > budget:
            yield slice(start, stop)
            start, longest = stop, size
        stop += 1
    if stop > start:
        yield slice(start, stop)


def _spread(total: int, capacity: int, overlap: int) -> list[slice]:
    """Cover `total` items with the fewest slices, all of about the same size."""
    count = max(1, ceil((total - overlap) / (capacity - overlap)))
    cuts = [index * (total - overlap) // count for index in range(count + 1)]
    return [slice(start, stop + overlap) for start, stop in pairwise(cuts)]


def _source(
    tokenizer: PieceTokenizer, pieces: Pieces, windows: list[slice], borders: list[int], n_seps: int
) -> Source:
    # A mention belongs to the source in which it starts, and may end past the border.
    own = pieces[borders[0] : windows[-1].stop]
    own.can_start[borders[-1] - borders[0] :] = False
    shares = pairwise([*borders[:-1], windows[-1].stop])
    sizes = [round_up(w.stop - w.start + 1 + n_seps, WINDOW_MULTIPLE) for w in windows]
    token_ids, positions = np.zeros((2, sum(sizes)), dtype=np.int64)
    is_token = np.zeros(sum(sizes), dtype=bool)
    piece_slots, sep_slots = [], []
    offset = 0
    for window, share, size in zip(windows, shares, sizes, strict=True):
        ids = [tokenizer.cls_id, *pieces.ids[window].tolist(), *[tokenizer.sep_id] * n_seps]
        filled = slice(offset, offset + len(ids))
        token_ids[filled] = ids
        positions[filled] = np.arange(len(ids))
        is_token[filled] = True
        piece_slots.append(np.arange(*share) - window.start + offset + 1)
        sep_slots.append(np.arange(filled.stop - n_seps, filled.stop))
        offset += size
    return Source(
        own,
        tuple(sizes),
        token_ids,
        positions,
        is_token,
        np.concatenate(piece_slots),
        np.array(sep_slots),
    )
