"""Cut a source between its events, so that each can be read without the others."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from statistics import median_low

import numpy as np

from ..pieces.tokenizer import SENTENCE_END
from ..pieces.windows import Source, read_sources
from ..settings import Decoding, Reading
from .drafts import Form


def cut_apart(source: Source, events: Sequence[Form], reading: Reading) -> list[Source]:
    """Start a part at the sentence of each event but the first. One sentence has no parts.

    Where the events' fillers do not tell them apart, cut at the sentence nearest the middle.
    """
    pieces = source.pieces
    sentences = np.array([0, *pieces.after(SENTENCE_END)])
    homes = np.searchsorted(pieces.starts[sentences], _anchors(events), "right") - 1
    cuts = np.unique(sentences[homes])[1:].tolist()
    if not cuts and len(sentences) > 1:
        cuts = [min(sentences[1:], key=lambda start: abs(start - len(pieces) / 2))]
    parts = [pieces[start:stop] for start, stop in pairwise([0, *cuts, len(pieces)]) if cuts]
    return [own for part in parts for own in read_sources(part, source.cues, reading)]


def prefers_parts(n_in_whole: int, n_in_parts: int, decoding: Decoding) -> bool:
    """Choose between two readings, by their numbers of events.

    A model stops early where there are many events, so the parts win if they have more.
    With `read_apart`, several are enough, since a model also mixes up the fillers of events
    that it sees together. A crowd that the parts do not confirm is a reading that ran away.
    """
    if decoding.read_apart:
        return n_in_parts > 1 or n_in_whole >= decoding.crowded
    return n_in_parts > n_in_whole


def _anchors(events: Sequence[Form]) -> list[int]:
    """Place each event by the middle one of the fillers that no other event has."""
    counts = Counter((f.role, f.start) for event in events for f in event.fillers)
    starts = ([f.start for f in event.fillers if counts[f.role, f.start] == 1] for event in events)
    return [median_low(own) for own in starts if own]
