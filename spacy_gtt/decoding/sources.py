"""Decode any number of sources: in batches that fit, and crowded ones again in parts."""

from collections.abc import Sequence
from functools import partial
from math import ceil

import torch

from ..network.baselines import Baseline
from ..network.cache import TARGET_ROOM, Cache
from ..network.encoder import Encoder
from ..network.gtt import GTT
from ..network.threads import count_workers, spread
from ..pieces.windows import Source, batch_by_slots
from ..settings import Decoding, Reading
from .classifying import classify
from .crowding import cut_apart, prefers_parts
from .drafts import Draft
from .merging import merge_drafts
from .search import search

# Columns cached together, times the bytes of a number. BERT-base caches 18,432 numbers in each.
_BATCH_BUDGET = {"cpu": 32768, "cuda": 163840}
# In int8, each worker takes a batch at a time. Small ones keep the workers evenly busy.
_WORKER_COLUMNS = 3072


def decode_sources(
    network: Encoder, sources: Sequence[Source], reading: Reading, decodings: Sequence[Decoding]
) -> list[list[Draft]]:
    """Return each source's draft under each decoding."""
    results = _decode_all(network, sources, reading, decodings)
    for index, decoding in enumerate(decodings):
        drafts = [own[index] for own in results]
        drafts = _read_apart(network, sources, drafts, [False] * len(drafts), reading, decoding)
        for own, draft in zip(results, drafts, strict=True):
            own[index] = draft
    return results


def _read_apart(
    network: Encoder,
    sources: Sequence[Source],
    drafts: Sequence[Draft],
    are_crowded: Sequence[bool],
    reading: Reading,
    decoding: Decoding,
) -> list[Draft]:
    """Read sources with several events again in parts, and those parts in the same way."""
    are_crowded = [
        known or len(draft.forms) >= decoding.crowded
        for known, draft in zip(are_crowded, drafts, strict=True)
    ]
    parts = [
        cut_apart(source, draft.forms, reading)
        if (is_crowded and draft.forms) or (decoding.read_apart and len(draft.forms) > 1)
        else []
        for source, draft, is_crowded in zip(sources, drafts, are_crowded, strict=True)
    ]
    if not (queue := [part for own in parts for part in own]):
        return list(drafts)
    first = [draft for [draft] in _decode_all(network, queue, reading, [decoding])]
    inherited = [flag for flag, own in zip(are_crowded, parts, strict=True) for _ in own]
    found = iter(_read_apart(network, queue, first, inherited, reading, decoding))
    joined = [merge_drafts([next(found) for _ in own], decoding.repeats) for own in parts]
    return [
        new if own and prefers_parts(len(old.forms), len(new.forms), decoding) else old
        for old, new, own in zip(drafts, joined, parts, strict=True)
    ]


def _decode_all(
    network: Encoder, sources: Sequence[Source], reading: Reading, decodings: Sequence[Decoding]
) -> list[list[Draft]]:
    order = sorted(range(len(sources)), key=lambda index: -len(sources[index]))
    queue = [sources[index] for index in order]
    sizes = [len(source) + TARGET_ROOM for source in queue]
    decode = partial(_decode_batch, network, reading=reading, decodings=decodings)
    if network.is_int8:
        n_workers = count_workers()
        # Each worker gets a batch, even where all sources would fit in one.
        budget = min(_WORKER_COLUMNS, ceil(len(sizes) / n_workers) * max(sizes, default=0))
        batches = spread(decode, [queue[b] for b in batch_by_slots(sizes, budget)], n_workers)
    else:
        budget = _BATCH_BUDGET[network.device.type] // network.dtype.itemsize
        batches = [decode(queue[batch]) for batch in batch_by_slots(sizes, budget)]
    drafts = [own for batch in batches for own in batch]
    return [own for _, own in sorted(zip(order, drafts, strict=True), key=lambda pair: pair[0])]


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
