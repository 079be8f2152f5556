"""Word boundaries, and finding a mention's string in a text."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import NDArray

from .characters import as_bytes, fold, fold_with_offsets, shape
from .templates import Document, Entity, Mention, Template

Offsets = tuple[int, int]

# These patterns match the `shape` of a folded text.
_WORD = re.compile(r"[a0][a0m]*|um*")
_NUMBER_JOINT = r"(?<=0)(?:[.:](?=0)|,(?=0{1,3}(?!0)))"
_JOINT = re.compile(_NUMBER_JOINT)
_UNIT = re.compile(
    rf"(?:(?<![^ ])-(?=0))?[a0](?:[a0m]|{_NUMBER_JOINT})*(?:[+#]+(?![a0]))?|[u$]m*",
)
_ARTICLES = frozenset(("a", "an", "the"))


def boundaries(text: str) -> NDArray[np.bool_]:
    """Tell of every offset, from 0 to `len(text)`, whether it lies outside every word.

    A combining mark belongs to the character before it, and a soft hyphen ends no word.
    """
    kinds = as_bytes(shape(text).replace("0", "a"))
    is_visible = kinds != ord("i")
    kinds = kinds[is_visible]
    is_mark = kinds == ord("m")
    bases = kinds[np.maximum.accumulate(np.where(is_mark, 0, np.arange(len(kinds))))]
    inside = np.zeros(len(kinds) + 1, dtype=bool)
    inside[1:-1] = is_mark[1:] & (bases[:-1] != ord(" "))
    inside[1:-1] |= (kinds[1:] == ord("a")) & (bases[:-1] == ord("a"))
    return ~inside[np.concatenate([[0], np.cumsum(is_visible)])]


_recent_boundaries = lru_cache(maxsize=4)(boundaries)


def is_boundary(text: str, offset: int) -> bool:
    """Tell whether `offset` lies outside every word."""
    return bool(_recent_boundaries(text)[offset])


def split_words(text: str) -> list[str]:
    """Return the folded words of a text, without its punctuation."""
    return _split(_WORD, text)


def entity_words(text: str) -> list[str]:
    """Return the folded units by which one mention may contain another.

    These are its words, but they keep what tells entities apart: a number stays whole
    with its sign, "C++" keeps its ending, and a symbol such as "$" is a unit too.
    """
    return _split(_UNIT, text)


def _split(pattern: re.Pattern[str], text: str) -> list[str]:
    folded = fold(text)
    return [folded[match.start() : match.end()] for match in pattern.finditer(shape(folded))]


class _Index:
    """A folded text and the places of its words, so that a search need not read it all."""

    def __init__(self, text: str) -> None:
        self.folded, self.offsets = fold_with_offsets(text)
        self.shape = shape(self.folded)
        self.is_edge = boundaries(self.folded)
        for joint in _JOINT.finditer(self.shape):
            self.is_edge[joint.start() : joint.end() + 1] = False
        self.words = [match.span() for match in _WORD.finditer(self.shape)]
        self.starts: dict[str, list[int]] = {}
        for start, end in self.words:
            self.starts.setdefault(self.folded[start:end], []).append(start)

    def find(self, string: str, whole_words: bool) -> Iterator[Offsets]:
        wanted = fold(string)
        for start in self._candidates(wanted, whole_words) if wanted else ():
            end = start + len(wanted)
            if start < 0 or not self.folded.startswith(wanted, start):
                continue
            if self._is_whole(start, end) if whole_words else self.shape[end : end + 1] != "m":
                yield self._original(start, end)

    def find_letters(self, string: str) -> Iterator[Offsets]:
        """Find whole words that spell a string, whatever stands between them."""
        letters, starts, ends = self._letters
        wanted = "".join(word for word in split_words(string) if word not in _ARTICLES)
        for at in _occurrences(letters, wanted) if wanted else ():
            start, end = starts.get(at), ends.get(at + len(wanted))
            if start is not None and end is not None and self._is_whole(start, end):
                yield self._original(start, end)

    @cached_property
    def _letters(self) -> tuple[str, dict[int, int], dict[int, int]]:
        """The words but articles run together, and the offsets at which each starts and ends."""
        words, starts, ends, length = [], {}, {}, 0
        for start, end in self.words:
            if (word := self.folded[start:end]) not in _ARTICLES:
                words.append(word)
                starts[length], ends[length + len(word)] = start, end
                length += len(word)
        return "".join(words), starts, ends

    def _candidates(self, wanted: str, whole_words: bool) -> Iterator[int]:
        """Yield the offsets at which a folded string may start, going by its rarest word."""
        words = _WORD.finditer(shape(wanted)) if whole_words else ()
        places = [(self.starts.get(wanted[slice(*w.span())], []), w.start()) for w in words]
        if not places:
            return _occurrences(self.folded, wanted)
        starts, shift = min(places, key=lambda place: len(place[0]))
        return (start - shift for start in starts)

    def _is_whole(self, start: int, end: int) -> bool:
        return bool(self.is_edge[start] and self.is_edge[end])

    def _original(self, start: int, end: int) -> Offsets:
        return int(self.offsets[start]), int(self.offsets[end - 1]) + 1


_index = lru_cache(maxsize=16)(_Index)


def _occurrences(text: str, string: str) -> Iterator[int]:
    start = -1
    while (start := text.find(string, start + 1)) >= 0:
        yield start


def find_all(text: str, string: str, whole_words: bool = True) -> list[Offsets]:
    """Find the offsets of a string, and of whatever looks the same (see `fold`).

    With `whole_words`, no place starts or ends inside a word or a number.
    """
    return list(_index(text).find(string, whole_words))


def place(text: str, mention: Mention, whole_words: bool = True) -> Mention | None:
    """Give a mention true offsets, or return None if the text does not contain it.

    The very same characters win, and then the earliest place. Without `whole_words`,
    a part of a word will do where there is nothing better.
    """
    if mention.start is not None and text[mention.start : mention.end] == mention.text:
        return mention
    found = _best(text, mention, _index(text).find(mention.text, True))
    if found or whole_words:
        return found
    return _best(text, mention, _index(text).find(mention.text, False))


def place_loosely(text: str, mention: Mention) -> Mention | None:
    """Place a mention for showing it, forgiving punctuation and articles as scoring does."""
    return place(text, mention) or _best(text, mention, _index(text).find_letters(mention.text))


def _best(text: str, mention: Mention, places: Iterator[Offsets]) -> Mention | None:
    first = None
    for start, end in places:
        if text[start:end] == mention.text:
            return replace(mention, start=start, end=end)
        first = first or replace(mention, text=text[start:end], start=start, end=end)
    return first


def place_all(
    document: Document, whole_words: bool = True
) -> tuple[Document, list[tuple[str, Mention]]]:
    """Place every mention, and list those left out, each with its role."""
    missing: dict[tuple[str, Mention], None] = {}

    def place_entity(role: str, entity: Entity) -> Entity:
        placed = [(mention, place(document.text, mention, whole_words)) for mention in entity]
        missing.update({(role, mention): None for mention, found in placed if not found})
        return tuple(dict.fromkeys(found for _, found in placed if found))

    def place_template(template: Template) -> Template:
        return {
            role: tuple(filter(None, (place_entity(role, entity) for entity in entities)))
            for role, entities in template.items()
        }

    return document.map_templates(place_template), list(missing)
