"""Split texts into wordpieces that remember their place."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from ..settings import Reading
from ..words import boundaries

Ints = NDArray[np.int64]
Bools = NDArray[np.bool_]
Floats = NDArray[np.floating]

# A line break, or a space after a full stop that ends no abbreviation such as "Mr." or "U.S."
SENTENCE_END = re.compile(r"\n|(?<=[^\s.]{3}[.!?])\s|(?<=[.!?][\"\u201d])\s|\u3002")
_OTHER_SPACE = re.compile(r"[^\S\n ]")
# A shorter line in capitals is more likely a name or a code than a sentence.
_SHOUTED_LINE = 30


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

    def after(self, mark: re.Pattern[str]) -> Ints:
        """List the pieces that directly follow a mark, in ascending order."""
        found = mark.finditer(self.text, int(self.starts[0]), int(self.ends[-1]))
        indices = np.unique(np.searchsorted(self.starts, [match.end() for match in found]))
        return indices[indices < len(self)]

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

    def ids(self, text: str) -> list[int]:
        ids: list[int] = self._tokenizer.encode(text, add_special_tokens=False).ids
        return ids

    def __call__(self, text: str, reading: Reading = Reading()) -> Pieces:  # noqa: B008
        return self.split([text], reading)[0]

    def split(self, texts: Sequence[str], reading: Reading) -> list[Pieces]:
        """Split texts, in the tokenizer's own threads."""
        shown = [_as_shown(text, reading) for text in texts]
        encodings = self._tokenizer.encode_batch(shown, add_special_tokens=False)
        return [
            _pieces(text, encoding.ids, encoding.offsets, reading)
            for text, encoding in zip(texts, encodings, strict=True)
        ]


def _as_shown(text: str, reading: Reading) -> str:
    """Make a text more like those of the encoder's pretraining. Offsets stay as they are."""
    if reading.line_breaks:
        text = _OTHER_SPACE.sub(" ", text)
    if not reading.fold_capitals:
        return text
    shortest = 0 if text.isupper() else _SHOUTED_LINE
    # The one letter whose lower case is two characters.
    lines = text.replace("İ", "I").split("\n")
    return "\n".join(
        line.lower() if len(line) > shortest and line.isupper() else line for line in lines
    )


def _pieces(text: str, ids: list[int], offsets: list[tuple[int, int]], reading: Reading) -> Pieces:
    """Leave out each piece's leading space, and take in accents stripped from its end."""
    codes = np.frombuffer(f"{text}.".encode("utf-32-le"), dtype=np.uint32)
    distinct, inverse = np.unique(codes, return_inverse=True)
    characters = [*map(chr, distinct.tolist())]
    is_space = np.array([character.isspace() for character in characters])[inverse]
    is_mark = np.array([unicodedata.category(item) == "Mn" for item in characters])[inverse]
    is_break = (codes == ord("\n")) & reading.line_breaks

    starts, ends = np.array(offsets, dtype=np.int64).reshape(-1, 2).T
    starts = _next_outside(is_space & ~is_break)[starts]
    kept = starts < ends
    starts, ends = starts[kept], _next_outside(is_mark)[ends[kept]]
    # With `whole_words`, a mention cannot begin or end in a word.
    is_edge = boundaries(text) | (not reading.whole_words)
    can_start, can_end = (is_edge[edges] & ~is_break[starts] for edges in (starts, ends))
    return Pieces(text, np.array(ids, dtype=np.int64)[kept], starts, ends, can_start, can_end)


def _next_outside(skipped: Bools) -> Ints:
    """Map each offset to the first, from there on, that is not skipped."""
    offsets = np.where(skipped, len(skipped), np.arange(len(skipped)))
    return np.minimum.accumulate(offsets[::-1])[::-1]
