"""Event types and choices that were typed in several ways, such as "sale" and "Sale."."""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

from ..errors import listed, warn
from ..templates import Cats, Document, roles_of


def spelt_alike(documents: Sequence[Document], name: str) -> list[Document]:
    """Give each type, and each value of a choice, its commonest spelling, with a notice."""
    events = [event for document in documents for event in document.events or ()]
    values: dict[str, list[str]] = {}
    for cats in (*(item.cats for item in documents), *(event.cats for event in events)):
        for choice, value in cats.items():
            values.setdefault(choice, []).append(value)
    types = _variants(event.type for event in events if event.type)
    chosen = {choice: _variants(found) for choice, found in values.items()}
    changes = [pair for variants in (types, *chosen.values()) for pair in variants.items()]
    if roles := _variants(roles_of(document.template for document in documents)):
        warn(f"{name}: the roles {listed(roles)} differ from others only in spelling.")
    if not changes:
        return list(documents)
    warn(
        f"{name}: {listed(old for old, _ in changes)} are read as {listed(n for _, n in changes)}."
    )

    def respell(cats: Cats) -> Cats:
        return {choice: chosen[choice].get(value, value) for choice, value in cats.items()}

    def change(document: Document) -> Document:
        own = document.events and tuple(
            replace(event, type=types.get(event.type or "", event.type), cats=respell(event.cats))
            for event in document.events
        )
        return replace(document, events=own, cats=respell(document.cats))

    return [*map(change, documents)]


def _variants(names: Iterable[str]) -> dict[str, str]:
    """Map each rarer spelling to the commonest."""
    usual: dict[str, str] = {}
    found = {}
    for name, _ in Counter(names).most_common():
        key = " ".join(unicodedata.normalize("NFKC", name).casefold().split()).rstrip(".")
        if usual.setdefault(key, name) != name:
            found[name] = usual[key]
    return found
