"""The greedy loop over a batch of sources."""

from ..network.cache import Cache, step
from ..network.gtt import GTT
from ..settings import Decoding, Reading
from .state import State


def search(network: GTT, cache: Cache, reading: Reading, decoding: Decoding) -> list[State]:
    """Decode every source of a cache, and use the cache up.

    Each round takes two steps for the whole batch. The first finds each source's next
    role that goes on, and its likeliest starts. The second finds their ends.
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
