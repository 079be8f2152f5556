"""A schema in wordpieces: the cues that ask for its roles, types and values."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import count

from ..errors import InputError
from ..schema import Schema, spell
from ..settings import Reading
from .tokenizer import PieceTokenizer

MAX_WORDING_PIECES = 24


@dataclass(frozen=True)
class Cues:
    """Cues are numbered from 0: the roles, then the event types, then the choices' values."""

    schema: Schema
    roles: Mapping[str, int]
    types: Mapping[str, int]
    values: Mapping[str, Mapping[str, int]]
    words: Sequence[Sequence[int]]
    """The pieces of each cue's wording."""
    positions: Sequence[int]
    """Where each wording begins in a window. Without a prefix, the cue's own number."""
    prefix: Sequence[int]
    """What every window has before its text: `[CLS]`, or `[CLS] wording ; wording [SEP]`."""
    suffix: Sequence[int]
    """What follows the text: one `[SEP]`, or one for each role."""


def make_cues(tokenizer: PieceTokenizer, schema: Schema, reading: Reading) -> Cues:
    numbers = count()
    roles = {role: next(numbers) for role in schema.roles}
    types = {name: next(numbers) for name in schema.events}
    values = {name: {v: next(numbers) for v in own} for name, own in schema.choices.items()}
    wordings = [
        *schema.roles.values(),
        *map(spell, schema.events),
        *(f"{spell(name)}: {value}" for name, own in schema.choices.items() for value in own),
    ]
    prefix, positions = [tokenizer.cls_id], list(range(len(wordings)))
    suffix = [tokenizer.sep_id] * (len(roles) if reading.sep_per_role else 1)
    if not reading.prefix:
        words = [tokenizer(wording).ids.tolist() or [tokenizer.cls_id] for wording in wordings]
        return Cues(schema, roles, types, values, words, positions, prefix, suffix)

    words = [tokenizer.ids(f" {wording}") or [tokenizer.cls_id] for wording in wordings]
    words = _shortened(words, room=reading.window * 2 // 3)
    for cue in [*range(len(roles), len(words)), *range(len(roles))]:
        positions[cue] = len(prefix)
        prefix += [*words[cue], tokenizer.ids(";")[0]]
    if words:
        prefix[-1] = tokenizer.sep_id
    return Cues(schema, roles, types, values, words, positions, prefix, suffix)


def _shortened(words: list[list[int]], room: int) -> list[list[int]]:
    """Cut the longest wordings until all fit, each with its separator."""
    for most in range(MAX_WORDING_PIECES, 0, -1):
        if sum(min(len(own), most) + 1 for own in words) <= room:
            return [own[:most] for own in words]
    raise InputError(
        f"{len(words)} roles, event types and values of choices must be read together, but a "
        f"window has room for {room // 2}. Use fewer values, or raise the model's reading.window."
    )
