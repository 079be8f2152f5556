"""Read fillers off a baseline's classes."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from ..network.baselines import Baseline, Tagger
from ..pieces.pointers import all_spans
from ..pieces.tokenizer import Floats
from ..pieces.windows import Source
from ..settings import Decoding, Reading
from .drafts import Draft, Filler, Form
from .merging import merge_fillers


def classify(
    network: Baseline, sources: Sequence[Source], reading: Reading, decodings: Sequence[Decoding]
) -> list[list[Draft]]:
    """Return each source's draft under each decoding. Of two repeats, the surer stays.

    The [SEP] factor is their threshold: it multiplies the probability of "no role".
    """
    read = read_tags if isinstance(network, Tagger) else read_spans

    def draft(source: Source, logits: Floats, decoding: Decoding) -> Draft:
        fillers = read(source, logits, math.log(decoding.sep_factor), reading)
        surest = sorted(fillers, key=lambda filler: -filler.go_on)
        return Draft([Form(merge_fillers(surest, decoding.repeats))])

    results = []
    for source, outputs in zip(sources, network.encode(sources), strict=True):
        logits = network.logits(source, outputs, reading).cpu().numpy()[:, 1:]
        results.append([draft(source, logits, decoding) for decoding in decodings])
    return results


def read_tags(
    source: Source, logits: Floats, threshold: float, reading: Reading
) -> Iterator[Filler]:
    """Join tags into mentions of whole words. An I that follows no B opens one too.

    `logits` has the shape (n_pieces, 2 * n_roles), with each role's B before its I.
    """
    pieces, roles = source.pieces, list(source.cues.roles)
    tags = np.where(logits.max(1) > threshold, logits.argmax(1), -1)
    last = -1
    for first in np.flatnonzero((tags >= 0) & pieces.can_start).tolist():
        if first <= last:
            continue
        role, last = int(tags[first]) // 2, first
        while last + 1 < len(pieces) and (
            tags[last + 1] == 2 * role + 1 or not pieces.can_end[last]
        ):
            last += 1
        if last - first < reading.max_mention_pieces:
            yield Filler.over(pieces, (first, last), roles[role], float(logits[first].max()), 1.0)


def read_spans(
    source: Source, logits: Floats, threshold: float, reading: Reading
) -> Iterator[Filler]:
    """Give each span its likeliest role. `logits` has the shape (n_spans, n_roles)."""
    chosen, roles = logits.max(1) > threshold, list(source.cues.roles)
    for (first, last), row in zip(all_spans(source, reading)[chosen], logits[chosen], strict=True):
        yield Filler.over(source.pieces, (first, last), roles[row.argmax()], float(row.max()), 1.0)
