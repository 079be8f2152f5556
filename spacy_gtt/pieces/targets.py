"""Turn a gold template into targets, with the right answers at each step."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from random import Random

import numpy as np

from ..settings import Learning, Reading
from ..templates import Entity, Template
from ..words import find_all
from .pointers import PieceSpan, entity_tokens, opening_token, possible_ends, sep_column
from .tokenizer import Bools, Ints, Pieces
from .windows import Source


@dataclass(frozen=True)
class Lesson:
    """A source and its targets, which lie end to end and cannot see each other."""

    source: Source
    tokens: Ints
    """Shape: (n_tokens,)."""
    target_ids: Ints
    """The target that each token belongs to. Shape: (n_tokens,)."""
    allowed: Bools
    """Where each token may point. Shape: (n_tokens, n_pieces + n_seps)."""
    right: Bools
    """The right answers; none if the token picks nothing. Shaped like `allowed`."""
    mentions: list[tuple[int, int, int]]
    """The role, the first piece and the last piece of every right mention."""


@dataclass(frozen=True)
class _Step:
    token: int
    answers: Sequence[int] = ()
    start: int | None = None
    """The piece that opened the mention, if this step picks its end."""


def make_lesson(
    source: Source,
    template: Template,
    roles: Sequence[str],
    reading: Reading,
    learning: Learning,
    random: Random,
) -> Lesson:
    """Build one target in document order, and the others in random orders."""
    pieces = source.pieces
    gold, mentions = [], []
    for index, role in enumerate(roles):
        found = [_spans(pieces, e, learning.any_mention) for e in template.get(role, ())]
        gold.append(sorted(spans for spans in found if spans))
        mentions += [(index, first, last) for spans in found for first, last in spans]

    steps: list[_Step] = []
    target_ids: list[int] = []
    for target in range(learning.n_targets if any(gold) else 1):
        walk = _walk(source, gold, reading, learning, random if target else None)
        steps += islice(walk, reading.max_target_tokens)
        target_ids += [target] * (len(steps) - len(target_ids))

    starts = np.append(pieces.can_start, [True] * source.sep_slots.shape[1])
    allowed, right = np.zeros((2, len(steps), len(starts)), dtype=bool)
    for row, step in enumerate(steps):
        right[row, list(step.answers)] = True
        if step.start is None or not reading.whole_words:
            allowed[row] = starts
        else:
            allowed[row, : len(pieces)] = possible_ends(source, step.start, reading)
    tokens = np.array([step.token for step in steps])
    return Lesson(source, tokens, np.array(target_ids), allowed | right, right, mentions)


def _spans(pieces: Pieces, entity: Entity, any_mention: bool) -> list[PieceSpan]:
    """List where an entity stands: everywhere, or only at its first mention."""
    offsets = [(m.start, m.end) for m in entity if m.start is not None and m.end is not None]
    if any_mention:
        # Searching only this source keeps the cost linear in the text's length.
        shift = max(int(pieces.starts[0]) - 1, 0)
        part = pieces.text[shift : pieces.ends[-1] + 1]
        found = (pair for mention in entity for pair in find_all(part, mention.text))
        offsets += [(start + shift, end + shift) for start, end in found]
    spans = [span for pair in offsets if (span := pieces.covering(*pair))]
    return sorted(set(spans)) if any_mention else sorted(spans, key=lambda span: span[0])[:1]


def _walk(
    source: Source,
    gold: list[list[list[PieceSpan]]],
    reading: Reading,
    learning: Learning,
    random: Random | None,
) -> Iterator[_Step]:
    """Yield one target. `gold` has the spans of each entity of each role."""
    for role, entities in enumerate(gold):
        waiting = random.sample(entities, len(entities)) if random else list(entities)
        asking = opening_token(source, role, reading)
        while waiting:
            span = random.choice(waiting[0]) if random else waiting[0][0]
            right = [span]
            if learning.any_mention:
                right = [other for spans in waiting for other in spans]
            yield _Step(asking, [first for first, _ in right])
            start, *silent, asking = entity_tokens(source, span, role, reading)
            ends = [last for first, last in right if first == span[0]]
            yield _Step(start, ends, start=span[0])
            yield from map(_Step, silent)
            del waiting[0]
        yield _Step(asking, [sep_column(source, role)])
