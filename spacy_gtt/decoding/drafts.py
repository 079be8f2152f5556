"""What decoding finds, with the evidence from which scores are made."""

from dataclasses import dataclass, field
from typing import Self

from ..pieces.pointers import PieceSpan
from ..pieces.tokenizer import Pieces
from ..templates import Cats


@dataclass(frozen=True)
class Filler:
    """A decoded mention."""

    role: str
    start: int
    end: int
    text: str
    go_on: float
    """The log odds of any start against [SEP]."""
    share: float
    """The probability of this string, given that the role goes on."""

    @classmethod
    def over(cls, pieces: Pieces, span: PieceSpan, role: str, go_on: float, share: float) -> Self:
        start, end = int(pieces.starts[span[0]]), int(pieces.ends[span[1]])
        return cls(role, start, end, pieces.text[start:end], go_on, share)


@dataclass(frozen=True)
class Form:
    """A filled template: an event, or without a type the whole of a text."""

    fillers: list[Filler]
    cats: Cats = field(default_factory=dict)
    type: str | None = None
    go_on: float = 0.0
    """The log odds of any event against stopping."""
    share: float = 1.0
    """The probability of this type, times that of a typical filler's string."""


@dataclass(frozen=True)
class Draft:
    """What was found in a source, or in a whole text."""

    forms: list[Form]
    mistakes: float = 0.0
    """How many decisions the model itself expects to be wrong, those to stop included."""
