"""Turn gold annotations into targets, with the right answers at each step."""

from collections.abc import Generator, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from random import Random

import numpy as np

from ..settings import Learning, Reading
from ..templates import Document
from .gold import GoldTemplate, find_gold
from .pointers import Token, entity_pointers, opening_pointer, possible_ends, sep_column
from .tokenizer import Bools, Ints
from .windows import Source


@dataclass(frozen=True)
class Lesson:
    """A source and its targets, which lie end to end and cannot see each other."""

    source: Source
    tokens: Sequence[Token]
    target_ids: Ints
    """The target that each token belongs to. Shape: (n_tokens,)."""
    is_rival: Bools
    """True for a token that no other one sees. Shape: (n_tokens,)."""
    allowed: Bools
    """Where each token may point. Shape: (n_tokens, n_pieces + n_seps)."""
    right: Bools
    """The right answers; none if the token picks nothing. Shaped like `allowed`."""
    choices: list[tuple[slice, Sequence[bool]]]
    """Rivals for one place, and whether it is right to take none, the first, the second..."""
    mentions: list[tuple[int, int, int]]
    """The role, the first piece and the last piece of every right mention."""


def count_slots(lessons: Iterable[Lesson]) -> int:
    """Count the slots and target tokens that a pass over the lessons computes."""
    return sum(len(lesson.source) + len(lesson.tokens) for lesson in lessons)


@dataclass(frozen=True)
class _Step:
    token: Token
    answers: Sequence[int] = ()
    start: int | None = None
    """The piece that opened the mention, if this step picks its end."""


@dataclass(frozen=True)
class _Choice:
    rivals: Sequence[Token]
    right: Sequence[bool]


def make_lesson(
    source: Source, document: Document, reading: Reading, learning: Learning, random: Random
) -> Lesson:
    """Build one target in the order of the text, and the others in random orders.

    Where events are known, the targets are the events in a random order, the merged
    template, and the events in the order of the text.
    """
    merged, events = find_gold(source, document, learning.any_mention)
    targets: list[list[_Step | _Choice]] = []
    in_order = 0 if events is None else 2
    for index in range(learning.n_targets):
        walk = _Walk(source, reading, learning.any_mention, None if index == in_order else random)
        items = walk.template([merged]) if events is None or index == 1 else walk.events(events)
        if (target := list(islice(items, reading.max_target_tokens))) not in targets:
            targets.append(target)

    steps: list[_Step] = []
    target_ids: list[int] = []
    choices = []
    for target_id, target in enumerate(targets):
        for item in target:
            if isinstance(item, _Step):
                steps.append(item)
            else:
                choices.append((slice(len(steps), len(steps) + len(item.rivals)), item.right))
                steps += map(_Step, item.rivals)
        target_ids += [target_id] * (len(steps) - len(target_ids))
    is_rival = np.zeros(len(steps), dtype=bool)
    for rivals, _ in choices:
        is_rival[rivals] = True
    return Lesson(
        source,
        [step.token for step in steps],
        np.array(target_ids),
        is_rival,
        *_answers(source, steps, reading),
        choices,
        [(role, *span) for role, found in merged.roles.items() for own in found for span in own],
    )


def _answers(source: Source, steps: Sequence[_Step], reading: Reading) -> tuple[Bools, Bools]:
    starts = np.append(source.pieces.can_start, [True] * source.sep_slots.shape[1])
    allowed, right = np.zeros((2, len(steps), len(starts)), dtype=bool)
    for row, step in enumerate(steps):
        right[row, list(step.answers)] = True
        if step.start is None or not reading.whole_words:
            allowed[row] = starts
        else:
            allowed[row, : len(source.pieces)] = possible_ends(source, step.start, reading)
    return allowed | right, right


@dataclass
class _Walk:
    """Writes one target: in the order of the text, or with `random` in any order."""

    source: Source
    reading: Reading
    any_mention: bool
    random: Random | None
    event: int = 0

    def events(self, events: Sequence[GoldTemplate]) -> Iterator[_Step | _Choice]:
        """The type of any waiting event is right, so no order of events is punished."""
        waiting = self.random.sample(events, len(events)) if self.random else list(events)
        while True:
            self.event += 1
            yield self._choice(self.source.cues.types, {item.type for item in waiting})
            if not waiting:
                return
            cue = waiting[0].type
            assert cue is not None
            yield _Step(Token(~cue, self.event))
            yield from self.template([item for item in waiting if item.type == cue])
            del waiting[0]

    def template(self, candidates: Sequence[GoldTemplate]) -> Iterator[_Step | _Choice]:
        """Write the first candidate. An answer is right if any that still agrees has it."""
        for role in candidates[0].roles:
            candidates = yield from self._role(role, candidates)
        for name, cues in self.source.cues.values.items():
            yield self._choice(cues, {cues.get(item.cats.get(name, "")) for item in candidates})

    def _role(
        self, role: int, candidates: Sequence[GoldTemplate]
    ) -> Generator[_Step, None, list[GoldTemplate]]:
        """Write a role's entities, and return the candidates that agree with them."""
        source, random = self.source, self.random
        agreeing = [(item, list(item.roles[role])) for item in candidates]
        waiting = agreeing[0][1]
        asking = opening_pointer(source, role, self.reading)
        while True:
            right = [span for _, left in agreeing for places in left for span in places]
            stop = [sep_column(source, role)] * any(not left for _, left in agreeing)
            if not waiting:
                yield _Step(Token(asking, self.event), [first for first, _ in right] + stop)
                return [item for item, left in agreeing if not left]
            span = random.choice(random.choice(waiting)) if random else waiting[0][0]
            right = right if self.any_mention else [span]
            yield _Step(Token(asking, self.event), [first for first, _ in right] + stop)
            start, *silent, asking = entity_pointers(source, span, role, self.reading)
            ends = [last for first, last in right if first == span[0]]
            yield _Step(Token(start, self.event), ends, start=span[0])
            yield from (_Step(Token(pointer, self.event)) for pointer in silent)
            agreeing = [pair for pair in agreeing if any(span in places for places in pair[1])]
            for _, left in agreeing:
                left.remove(next(places for places in left if span in places))

    def _choice(self, cues: Mapping[str, int], right: set[int | None]) -> _Choice:
        rivals = [Token(~cue, self.event) for cue in cues.values()]
        return _Choice(rivals, [not right or None in right, *(c in right for c in cues.values())])
