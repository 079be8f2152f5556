"""Split texts into wordpieces that remember their place."""

import unicodedata
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from ..words import is_boundary

Ints = NDArray[np.int64]
Bools = NDArray[np.bool_]


@dataclass(frozen=True)
class Pieces:
    """Consecutive wordpieces of `text`. Every array has the shape (n_pieces,)."""

    text: str
    ids: Ints
    starts: Ints
    ends: Ints
    can_start: Bools
    can_end: Bools

    def __len__(self) -> int:
        return len(self.ids)

    def __getitem__(self, part: slice) -> "Pieces":
        ids, starts, ends = self.ids[part], self.starts[part], self.ends[part]
        return Pieces(self.text, ids, starts, ends, self.can_start[part].copy(), self.can_end[part])

    def covering(self, start: int, end: int) -> tuple[int, int] | None:
        """Find the first and last piece of the shortest mention over these offsets."""
        first = int(np.searchsorted(self.ends, start, side="right"))
        last = int(np.searchsorted(self.starts, end, side="left")) - 1
        if first > last or not self.starts[0] <= start < end <= self.ends[-1]:
            return None
        while first > 0 and not self.can_start[first]:
            first -= 1
        while last < len(self) - 1 and not self.can_end[last]:
            last += 1
        return (first, last) if self.can_start[first] and self.can_end[last] else None


class PieceTokenizer:
    """An encoder's tokenizer, reading "[SEP]" in a text as ordinary characters."""

    def __init__(self, definition: str) -> None:
        """Build it from the content of a `tokenizer.json`."""
        self.definition = definition
        self._tokenizer = Tokenizer.from_str(definition)
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        self._tokenizer.encode_special_tokens = True
        self.cls_id, self.sep_id = self._tokenizer.encode("").ids

    def __reduce__(self) -> tuple[type["PieceTokenizer"], tuple[str]]:
        # A pickled Tokenizer forgets `encode_special_tokens`.
        return PieceTokenizer, (self.definition,)

    def __call__(self, text: str, whole_words: bool = True) -> Pieces:
        """Split a text. With `whole_words`, mentions cannot begin or end in a word."""
        encoding = self._tokenizer.encode(text, add_special_tokens=False)
        spans = [_trim(text, *span) for span in encoding.offsets]
        kept = [index for index, (start, end) in enumerate(spans) if start < end]
        ids = np.array(encoding.ids, dtype=np.int64)[kept]
        starts, ends = np.array(spans, dtype=np.int64).reshape(-1, 2)[kept].T

        def allowed(offsets: Ints) -> Bools:
            flags = [not whole_words or is_boundary(text, i) for i in offsets.tolist()]
            return np.array(flags, dtype=bool)

        return Pieces(text, ids, starts, ends, allowed(starts), allowed(ends))


def _trim(text: str, start: int, end: int) -> tuple[int, int]:
    """Leave out a piece's leading space, and take in accents stripped from its end."""
    while start < end and text[start].isspace():
        start += 1
    while start < end < len(text) and unicodedata.category(text[end]) == "Mn":
        end += 1
    return start, end
