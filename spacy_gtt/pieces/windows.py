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
from .cues import Cues
from .tokenizer import Ints, Pieces


@dataclass(frozen=True)
class Source:
    """Windows of `prefix pieces suffix`, end to end. Each place is a slot."""

    pieces: Pieces
    cues: Cues
    window_sizes: tuple[int, ...]
    token_ids: Ints
    """Shape: (n_slots,)."""
    positions: Ints
    """Each slot's position in its window. Shape: (n_slots,)."""
    piece_slots: Ints
    """Each piece's slot, in the window where it is most central. Shape: (n_pieces,)."""
    sep_slots: Ints
    """Shape: (n_windows, n_seps), with one [SEP] or one for each role."""

    def __len__(self) -> int:
        return len(self.token_ids)


def read_sources(pieces: Pieces, cues: Cues, reading: Reading) -> list[Source]:
    """Split a text's pieces into sources. A text without any word has none."""
    capacity = reading.window - len(cues.prefix) - len(cues.suffix)
    if reading.truncate and len(pieces) > capacity:
        warn(
            f"A text was cut off after {capacity} wordpieces. Set the model's "
            "reading.truncate to false to read texts whole."
        )
        pieces = pieces[:capacity]
    if not pieces.can_start.any():
        return []
    windows = _spread(len(pieces), capacity, min(reading.overlap, capacity * 2 // 3))
    # Neighbours share out their overlap at its middle.
    middles = [(left.stop + right.start) // 2 for left, right in pairwise(windows)]
    borders = [0, *middles, len(pieces)]
    return [
        _source(pieces, cues, windows[group], borders[group.start : group.stop + 1])
        for group in _spread(len(windows), reading.max_windows, overlap=0)
    ]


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


def _source(pieces: Pieces, cues: Cues, windows: list[slice], borders: list[int]) -> Source:
    # A mention belongs to the source in which it starts, and may end past the border.
    own = pieces[borders[0] : windows[-1].stop]
    own.can_start[borders[-1] - borders[0] :] = False
    shares = pairwise([*borders[:-1], windows[-1].stop])
    ids = [np.concatenate([cues.prefix, pieces.ids[window], cues.suffix]) for window in windows]
    sizes = tuple(map(len, ids))
    offsets = np.cumsum([0, *sizes])
    piece_slots = [
        np.arange(*share) - window.start + offset + len(cues.prefix)
        for window, share, offset in zip(windows, shares, offsets[:-1], strict=True)
    ]
    return Source(
        own,
        cues,
        sizes,
        np.concatenate(ids),
        np.concatenate([np.arange(size) for size in sizes]),
        np.concatenate(piece_slots),
        offsets[1:, None] + np.arange(-len(cues.suffix), 0),
    )
