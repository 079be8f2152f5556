"""What kind each character is, and which strings look the same."""

import unicodedata
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

# Thai, Lao, Burmese, Khmer, kana, Han and Hangul put no space between a name and what
# follows it, so each of their characters counts as a word.
_UNSPACED = (
    ("\u0e00", "\u0eff"),
    ("\u1000", "\u109f"),
    ("\u1100", "\u115f"),
    ("\u1780", "\u17ff"),
    ("\u3040", "\u30ff"),
    ("\u3400", "\u9fff"),
    ("\uac00", "\ud7af"),
)
_ZERO_WIDTH_SPACE = "\u200b"
_LOOK_ALIKES = {
    **dict.fromkeys("\u2018\u2019\u201a\u201b\u02bc\u2032", "'"),
    **dict.fromkeys("\u201c\u201d\u201e\u201f\u2033", '"'),
    **dict.fromkeys("\u2010\u2011\u2012\u2013\u2212", "-"),
    # Turkish pairs its capitals with other small letters than `casefold` does.
    **dict.fromkeys("\u0130\u0131", "i"),
}


class _Table(dict[int, str]):
    """A table for `str.translate` that works out each character when it first meets it."""

    def __init__(self, convert: Callable[[str], str]) -> None:
        self._convert = convert

    def __missing__(self, code: int) -> str:
        return self.setdefault(code, self._convert(chr(code)))


def _shape(character: str) -> str:
    category = unicodedata.category(character)
    if character.isspace() or character == _ZERO_WIDTH_SPACE:
        return " "
    # A decomposed Hangul syllable goes on with its vowel and its final consonant.
    if category.startswith("M") or "\u1160" <= character <= "\u11ff":
        return "m"
    if any(first <= character <= last for first, last in _UNSPACED):
        return "u"
    if character.isalnum():
        return "0" if character.isdecimal() else "a"
    if category == "Cf":
        return "i"
    if character in "+#-.,:":
        return character
    return "$" if category in ("Sc", "Sm", "So") or character == "%" else "?"


def _fold(character: str) -> str:
    if unicodedata.category(character) == "Cf":
        return ""
    if character.isspace():
        return " "
    return _LOOK_ALIKES.get(character) or unicodedata.normalize("NFD", character).casefold()


_SHAPES, _FOLDED = _Table(_shape), _Table(_fold)
_FOLDED_LENGTHS = _Table(lambda character: chr(len(_FOLDED[ord(character)])))


def shape(text: str) -> str:
    """Replace every character with its kind, so that a plain pattern suits any script.

    The kinds are "a" for a letter, "0" for a digit, "u" for a letter of a script without
    spaces, "m" for a combining mark, "i" for an invisible character, "$" for a symbol and
    " " for a space. Each of "+#-.,:" stands for itself, and "?" for the rest.
    """
    return text.translate(_SHAPES)


def fold(text: str) -> str:
    """Spell a text so that it equals those that look the same.

    Letter case, spacing, invisible characters, the style of quotes and hyphens, and the
    way in which accents are encoded make no difference.
    """
    return unicodedata.normalize("NFD", " ".join(text.translate(_FOLDED).split()))


def fold_with_offsets(text: str) -> tuple[str, NDArray[np.intp]]:
    """Fold a text, and give for each character the offset of the one that it came from."""
    lengths = as_bytes(text.translate(_FOLDED_LENGTHS))
    is_space = as_bytes(shape(text.translate(_FOLDED))) == ord(" ")
    # Of each run of spaces, `fold` keeps one if a word comes before it.
    is_kept = ~is_space
    is_kept[1:] |= ~is_space[:-1]
    folded = fold(text)
    return folded, np.repeat(np.arange(len(text)), lengths)[is_kept][: len(folded)]


def as_bytes(ascii_text: str) -> NDArray[np.uint8]:
    return np.frombuffer(ascii_text.encode("ascii"), dtype=np.uint8)
