"""Decode any number of sources: in batches that fit, and crowded ones again in halves."""

from collections.abc import Sequence
from functools import partial
from math import ceil

import torch

from ..network.baselines import Baseline
from ..network.cache import Cache
from ..network.encoder import Encoder
from ..network.gtt import GTT
from ..network.threads import spread
from ..pieces.windows import Source, batch_by_slots, halve_source
from ..settings import Decoding, Reading
from .classifying import classify
from .drafts import Draft
from .merging import merge_drafts
from .search import search

# Slots decoded together, times the bytes of a number. BERT-base caches 18,432 numbers a slot.
_BATCH_BUDGET = {"cpu": 24576, "cuda": 131072}
# Each worker holds a batch in memory.
_MOST_WORKERS = 4


def decode_sources(
    network: Encoder, sources: Sequence[Source], reading: Reading, decodings: Sequence[Decoding]
) -> list[list[Draft]]:
    """Return each source's draft under each decoding.

    A model learns from texts with a few events, and stops early in one with many. So a
    source that gives `crowded` events is read again in halves, which may give more.
    """
    order = sorted(range(len(sources)), key=lambda index: -len(sources[index]))
    queue = [sources[index] for index in order]
    budget = _BATCH_BUDGET[network.device.type] // network.dtype.itemsize
    decode = partial(_decode_batch, network, reading=reading, decodings=decodings)
    if network.is_int8:
        # Each worker gets a batch, even where all sources would fit in one.
        n_workers = min(torch.get_num_threads(), _MOST_WORKERS)
        sizes = [*map(len, queue)]
        budget = min(budget, ceil(len(sizes) / n_workers) * max(sizes, default=0))
        batches = spread(decode, [queue[b] for b in batch_by_slots(sizes, budget)], n_workers)
    else:
        batches = [decode(queue[batch]) for batch in batch_by_slots(map(len, queue), budget)]
    drafts = [own for batch in batches for own in batch]
    results = [own for _, own in sorted(zip(order, drafts, strict=True), key=lambda p: p[0])]

    crowded = [
        (own, halve_source(source, reading))
        for source, own in zip(sources, results, strict=True)
        if any(len(d.forms) >= s.crowded for d, s in zip(own, decodings, strict=True))
    ]
    if halves := [half for _, pair in crowded for half in pair]:
        found = iter(decode_sources(network, halves, reading, decodings))
        for own, pair in crowded:
            parts = [next(found) for _ in pair]
            for index, decoding in enumerate(decodings):
                joined = merge_drafts([part[index] for part in parts], decoding.repeats)
                if decoding.crowded <= len(own[index].forms) < len(joined.forms):
                    own[index] = joined
    return results


def _decode_batch(
    network: Encoder, sources: Sequence[Source], reading: Reading, decodings: Sequence[Decoding]
) -> list[list[Draft]]:
    try:
        if isinstance(network, Baseline):
            return classify(network, sources, reading, decodings)
        assert isinstance(network, GTT)
        return search(Cache(network, sources), reading, decodings)
    except torch.OutOfMemoryError:
        if len(sources) == 1:
            raise
    # Only here, past the handler, has the traceback let go of the batch's tensors.
    halves = sources[: len(sources) // 2], sources[len(sources) // 2 :]
    return [own for half in halves for own in _decode_batch(network, half, reading, decodings)]
