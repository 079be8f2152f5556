"""The loop that decodes a batch of sources, one step of the network for all at a time."""

from collections.abc import Sequence

from ..errors import warn
from ..network.cache import Cache
from ..pieces.windows import Source
from ..settings import Decoding, Reading
from .drafts import Draft
from .target import Asking, Target
from .writer import Writer


def search(cache: Cache, reading: Reading, decodings: Sequence[Decoding]) -> list[list[Draft]]:
    """Return each source's draft under each decoding."""
    results: list[list[Draft]] = [[] for _ in cache.sources]
    writers = [_write(source, reading, decodings) for source in cache.sources]
    feeds = {row: next(writer) for row, writer in enumerate(writers)}
    while feeds:
        for row, logits in zip(list(feeds), cache.step(feeds), strict=True):
            try:
                feeds[row] = writers[row].send(logits)
            except StopIteration as finished:
                results[row] = finished.value
                del feeds[row]
    return results


def _write(source: Source, reading: Reading, decodings: Sequence[Decoding]) -> Asking[list[Draft]]:
    target, drafts = Target(), []
    for decoding in decodings:
        writer = Writer(source, target, reading, decoding)
        drafts.append((yield from writer.write()))
        if writer.hit_limit:
            warn(
                f"A role reached the limit of {decoding.max_entities} entities, and any "
                "others were left out. Raise the model's decoding.max_entities."
            )
    return drafts
