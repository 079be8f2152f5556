"""Write the target of one source: its events, their roles, and each role's entities."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from statistics import geometric_mean

import numpy as np

from ..pieces.pointers import (
    MAX_EVENTS,
    PieceSpan,
    Token,
    entity_pointers,
    opening_pointer,
    possible_ends,
    sep_column,
)
from ..pieces.tokenizer import Bools, Floats
from ..pieces.windows import Source
from ..settings import Decoding, Reading
from .binding import Binding
from .constraints import clarity_bonus, comparable, prefers_sep
from .drafts import Draft, Filler, Form
from .merging import merge_fillers
from .target import Asking, Target

# Roles asked in one step, on the guess that all but the last of them will stop.
LOOKAHEAD = 5
_ENDS_PER_START = 3


class Writer:
    """Decodes one source greedily, under one set of settings."""

    def __init__(self, source: Source, target: Target, reading: Reading, decoding: Decoding):
        self.source, self.target = source, target
        self.reading, self.decoding = reading, decoding
        self.hit_limit = False
        self._event = 0
        self._mistakes = 0.0
        self._binding: Binding | None = None

    def write(self) -> Asking[Draft]:
        self.target.restart()
        if self.source.cues.types:
            forms = yield from self._events()
        else:
            fillers = yield from self._roles(list(self.source.cues.roles))
            forms = [Form(fillers, (yield from self._cats()))]
        return Draft(forms, self._mistakes)

    def _events(self) -> Asking[list[Form]]:
        """An event that is empty, or adds nothing to an earlier one, ends the list."""
        cues, events = self.source.cues, list[Form]()
        self._binding = Binding(self.source.pieces, self.decoding)
        for number in range(1, MAX_EVENTS + 1):
            self._event = number
            self._binding.begin_event()
            name, go_on, share = yield from self._choose(cues.types, self.decoding.event_factor)
            if name is None:
                break
            self.target.write(Token(~cues.types[name], number))
            fillers = yield from self._roles(cues.schema.events[name])
            if not fillers or any(e.type == name and _adds_nothing(fillers, e) for e in events):
                break
            share *= geometric_mean(filler.share for filler in fillers)
            events.append(Form(fillers, (yield from self._cats()), name, go_on, share))
        return events

    def _cats(self) -> Asking[dict[str, str]]:
        cats = {}
        for name, cues in self.source.cues.values.items():
            value, _, _ = yield from self._choose(cues, 1.0)
            if value is not None:
                cats[name] = value
        return cats

    def _choose(
        self, cues: Mapping[str, int], factor: float
    ) -> Asking[tuple[str | None, float, float]]:
        """Take one rival or none. Also return the log odds of taking any, and its share."""
        rows = yield from self.target.compare([Token(~cue, self._event) for cue in cues.values()])
        starts = self.source.pieces.can_start
        odds = np.array([np.logaddexp.reduce(_restrict(row, starts)) - row[-1] for row in rows])
        go_on = float(np.logaddexp.reduce(odds))
        self._note_margin(go_on - math.log(factor))
        if go_on <= math.log(factor):
            return None, go_on, 0.0
        return list(cues)[odds.argmax()], go_on, math.exp(odds.max() - go_on)

    def _roles(self, roles: Sequence[str]) -> Asking[list[Filler]]:
        cues = [self.source.cues.roles[role] for role in roles]
        openings = [Token(opening_pointer(self.source, c, self.reading), self._event) for c in cues]
        fillers: list[Filler] = []
        for index, role in enumerate(roles):
            fillers += yield from self._entities(role, *openings[index : index + LOOKAHEAD])
        return merge_fillers(fillers, self.decoding.repeats)

    def _entities(self, role: str, asking: Token, *guesses: Token) -> Asking[list[Filler]]:
        """Take two steps for each entity: one finds likely starts, and the other their ends."""
        source, decoding, cue = self.source, self.decoding, self.source.cues.roles[role]
        free, fillers = np.ones(len(source.pieces), dtype=bool), list[Filler]()
        for count in range(decoding.max_entities + 1):
            if len(self.target.tokens) >= (self.reading.max_target_tokens or math.inf):
                break
            logits = yield from self.target.ask(asking, guesses)
            starts = _restrict(logits, source.pieces.can_start & free)
            sep = logits[sep_column(source, cue)]
            go_on = float(np.logaddexp.reduce(starts) - sep)
            weighed = self._binding.weigh(role, starts) if self._binding else starts
            bonus = clarity_bonus(weighed, decoding) if self._binding and not count else 0.0
            self._note_margin(go_on + bonus - math.log(decoding.sep_factor))
            if prefers_sep(starts, sep - bonus, decoding):
                break
            if count == decoding.max_entities:
                self.hit_limit = True
                break
            span, share = yield from self._likeliest(_best(weighed, decoding.n_candidates), free)
            self._mistakes += 1 - share
            if share <= decoding.min_probability:
                break
            if span[0] <= span[1]:
                fillers.append(Filler.over(source.pieces, span, role, go_on, share))
            if self._binding:
                self._binding.add(role, span)
            free[0 if decoding.increasing else span[0] : max(span) + 1] = False
            pointers = entity_pointers(source, span, cue, self.reading)
            *silent, asking = (Token(pointer, self._event) for pointer in pointers)
            for token in silent:
                self.target.write(token)
        return fillers

    def _likeliest(self, starts: dict[int, float], free: Bools) -> Asking[tuple[PieceSpan, float]]:
        """Find the string that is most probable in sum, and return its best place."""
        pieces, slots = self.source.pieces, self.source.piece_slots
        rows = yield from self.target.compare([Token(int(slots[s]), self._event) for s in starts])
        strings: dict[str, dict[PieceSpan, float]] = defaultdict(dict)
        for (start, chance), row in zip(starts.items(), rows, strict=True):
            ends = _best(_restrict(row, self._ends_for(start, free)), _ENDS_PER_START)
            for end, end_chance in ends.items():
                text = pieces.text[pieces.starts[start] : pieces.ends[end]]
                strings[comparable(text, "equal")][start, end] = chance * end_chance
        best = max(strings.values(), key=lambda spans: sum(spans.values()), default={(0, 0): 0.0})
        return max(best, key=best.__getitem__), sum(best.values())

    def _ends_for(self, start: int, free: Bools) -> Bools:
        if not self.decoding.end_after_start:
            return self.source.pieces.can_end
        ends = possible_ends(self.source, start, self.reading)
        ends[start:] &= np.logical_and.accumulate(free[start:])
        return ends

    def _note_margin(self, log_odds: float) -> None:
        self._mistakes += 0.5 - 0.5 * math.tanh(abs(log_odds) / 2)


def _adds_nothing(fillers: Sequence[Filler], earlier: Form) -> bool:
    """Tell whether each filler repeats or overlaps one that an earlier event has in its role."""
    return len(merge_fillers([*earlier.fillers, *fillers], "equal")) == len(earlier.fillers)


def _restrict(logits: Floats, allowed: Bools) -> Floats:
    return np.where(allowed, logits[: len(allowed)], -np.inf)


def _best(logits: Floats, count: int) -> dict[int, float]:
    """Map the most probable indices to their probabilities."""
    indices = np.flatnonzero(np.isfinite(logits))
    if not len(indices):
        return {}
    chances = np.exp(logits[indices] - logits.max())
    top = np.argsort(-chances, kind="stable")[:count]
    return dict(zip(indices[top].tolist(), (chances[top] / chances.sum()).tolist(), strict=True))
