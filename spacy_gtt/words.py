"""Word boundaries, and finding a mention's string in a text."""

import re
from dataclasses import replace

from .templates import Document, Entity, Mention, Template

# Thai, Lao, Burmese, Khmer, kana, Han and Hangul put no space between a name and what
# follows it, so each of their characters counts as a word.
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_LETTER = rf"[^\W_{_UNSPACED}]"
_INSIDE_WORD = re.compile(rf"(?<={_LETTER}){_LETTER}")
_WORD = re.compile(rf"{_LETTER}+|[{_UNSPACED}]")


def is_boundary(text: str, offset: int) -> bool:
    """Tell whether `offset` lies outside every word."""
    return _INSIDE_WORD.match(text, offset) is None


def split_words(text: str) -> list[str]:
    """Return the case-folded words of a text, without its punctuation."""
    return _WORD.findall(text.casefold())


def find_all(text: str, string: str, whole_words: bool = True) -> list[tuple[int, int]]:
    """Find the offsets of a string, whatever its letter case and white space."""
    pattern = r"\s+".join(re.escape(part) for part in string.split())
    if not pattern:
        return []
    return [
        match.span()
        for match in re.finditer(pattern, text, re.IGNORECASE)
        if not whole_words or all(is_boundary(text, edge) for edge in match.span())
    ]


def place(text: str, mention: Mention) -> Mention | None:
    """Give a mention true offsets, or return None if the text does not contain it.

    Whole words win over parts of words, then the same letter case, then the earliest.
    """
    if mention.start is not None and text[mention.start : mention.end] == mention.text:
        return mention
    found = find_all(text, mention.text) or find_all(text, mention.text, False)
    if not found:
        return None
    start, end = min(found, key=lambda span: text[slice(*span)] != mention.text)
    return replace(mention, text=text[start:end], start=start, end=end)


def place_all(document: Document) -> tuple[Document, list[tuple[str, Mention]]]:
    """Place every mention, and list those left out, each with its role."""
    missing: dict[tuple[str, Mention], None] = {}

    def place_entity(role: str, entity: Entity) -> Entity:
        placed = [(mention, place(document.text, mention)) for mention in entity]
        missing.update({(role, mention): None for mention, found in placed if not found})
        return tuple(dict.fromkeys(found for _, found in placed if found))

    def place_template(template: Template) -> Template:
        return {
            role: tuple(filter(None, (place_entity(role, entity) for entity in entities)))
            for role, entities in template.items()
        }

    return document.map_templates(place_template), list(missing)
