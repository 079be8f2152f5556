"""The greedy loop over a batch of sources."""

from collections.abc import Iterator, Sequence

from ..errors import warn
from ..network.cache import Cache, step
from ..network.gtt import GTT
from ..settings import Decoding, Reading
from .state import Filler, State


def search(
    network: GTT, cache: Cache, reading: Reading, decodings: Sequence[Decoding]
) -> Iterator[list[list[Filler]]]:
    """Yield each source's fillers under one decoding after another. Uses the cache up."""
    for count, decoding in enumerate(decodings, 1):
        own = cache if count == len(decodings) else cache.copy()
        states = _decode(network, own, reading, decoding)
        if any(state.hit_limit for state in states):
            warn(
                f"A role reached the limit of {decoding.max_entities} entities, and any "
                "others were left out. Raise the model's decoding.max_entities."
            )
        yield [state.fillers for state in states]


def _decode(network: GTT, cache: Cache, reading: Reading, decoding: Decoding) -> list[State]:
    """Take two steps a round for the whole batch.

    The first finds each source's next role that goes on, and its likeliest starts. The
    second finds their ends.
    """
    states = [State(source, len(network.cues), reading, decoding) for source in cache.sources]
    active = states
    while active:
        questions = [state.questions for state in active]
        logits = step(network, cache, questions, [state.length for state in active])
        for state, row in zip(active, logits, strict=True):
            state.read_starts(row)
        active = _unfinished(active, cache)
        if any(starts := [state.starts for state in active]):
            lengths = [state.length for state in active]
            logits = step(network, cache, starts, lengths, alternatives=True)
            for state, row in zip(active, logits, strict=True):
                state.read_ends(row)
            active = _unfinished(active, cache)
    return states


def _unfinished(states: list[State], cache: Cache) -> list[State]:
    rows = cache.keep([row for row, state in enumerate(states) if not state.done])
    return [states[row] for row in rows]
