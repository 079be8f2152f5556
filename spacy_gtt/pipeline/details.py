"""What a span cannot hold: scores, exact offsets, events and choices.

Of a Doc's spans, only their characters, labels and `kb_id`s and the names of their groups
survive every way of saving and joining it, and of these only a name stays out of the
vocabulary. So the details are JSON in the name of a group, `{key}:details:{...}`. That
group has a span for each mention, in the JSON's order, which spaCy moves with the text.

In format 1 there was no such group, and a `kb_id` went on as `;score;left;right`.
"""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from functools import cached_property, lru_cache
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

from spacy.tokens import Doc, Span, SpanGroup

from ..templates import Cats
from .spans import Stored, entity_id, read_group

_MARK = ":details:"
_OPENING = '{"format":2,'
_FORMAT_1_PREFIX = "gtt-"


class Fit(NamedTuple):
    """A mention's score, and how many characters its span has beyond it on each side."""

    score: float | None = None
    left: int = 0
    right: int = 0


@dataclass(frozen=True)
class Details:
    """The details of one document."""

    first: int
    """The number of the first entity. Lower ones belong to other keys."""
    entities: Sequence[Sequence[Fit]]
    events: Sequence[Mapping[str, Any]] | None
    """The fields of each `Event`, whose template gives indices into `entities`."""
    cats: Cats
    doubt: float | None

    def name(self, key: str) -> str:
        fields = {"format": 2, **asdict(self)}
        return key + _MARK + json.dumps(fields, separators=(",", ":"), default=str)

    @cached_property
    def fits(self) -> list[Fit]:
        return [fit for entity in self.entities for fit in entity]

    @cached_property
    def mentions(self) -> dict[str, range]:
        """Where the mentions of each `kb_id` stand among the spans."""
        ranges, done = {}, 0
        for number, entity in enumerate(self.entities, self.first):
            ranges[entity_id(number)] = range(done, done := done + len(entity))
        return ranges


class Part(NamedTuple):
    """One written document. A Doc that `Doc.from_docs` joined has several."""

    details: Details
    spans: list[Stored]


# The fits of replaced spans by their `kb_id`, for as long as a user may still hold one.
_retired: WeakKeyDictionary[Doc, dict[str, dict[Stored, Fit]]] = WeakKeyDictionary()


def key_of(name: str) -> str | None:
    """Return the key whose details a group holds, or None if it is another group."""
    at = name.find(_MARK + _OPENING)
    return name[:at] if at >= 0 else None


def find_details(doc: Doc) -> Iterator[tuple[str, Details, SpanGroup]]:
    """Yield the details that a Doc has under any key, each with its key and its group."""
    for name, group in doc.spans.items():
        if (key := key_of(name)) is not None:
            yield key, _parse(name), group


def read_parts(doc: Doc, key: str) -> list[Part]:
    """Return the documents that were written under a key, in the order of the text."""
    parts = []
    for found, details, group in find_details(doc):
        if found == key:
            spans, size = read_group(group), len(details.fits)
            starts = _part_starts(details, group)
            parts += [Part(details, spans[start : start + size]) for start in starts]
    return sorted(parts, key=lambda part: part.spans[:1])


def retire(doc: Doc, key: str) -> None:
    """Let the Spans that were taken from a Doc keep their scores once it has others."""
    for details, spans in read_parts(doc, key):
        for span, fit in zip(spans, details.fits, strict=True):
            _retired.setdefault(doc, {}).setdefault(span.kb_id, {})[span] = fit


def fit_of(span: Span) -> tuple[Stored, Fit]:
    """Find the stored span behind one that a user holds, which may since have widened."""
    own = Stored.of(span)
    fits = dict(_retired.get(span.doc, {}).get(own.kb_id, {}))
    for _, details, group in find_details(span.doc):
        indices = details.mentions.get(own.kb_id, ())
        for start in _part_starts(details, group):
            spans = read_group(group, (start + index for index in indices))
            fits.update(zip(spans, (details.fits[index] for index in indices), strict=True))
    inside = [stored for stored in fits if own.start <= stored.start and stored.end <= own.end]
    if not inside:
        return own, format_1_fit(own.kb_id)
    best = max(inside, key=lambda stored: (stored.end - stored.start, stored.label == own.label))
    return best, fits[best]


def format_1_fit(kb_id: str) -> Fit:
    id, *fields = kb_id.split(";")
    if not fields or not id.startswith(_FORMAT_1_PREFIX):
        return Fit()
    return Fit(float(fields[0]), int(fields[1]), int(fields[2]))


def _part_starts(details: Details, group: SpanGroup) -> range:
    """Documents with equal details share a group once they are joined."""
    size = len(details.fits)
    return range(0, len(group) - size + 1, size) if size else range(1)


@lru_cache(maxsize=64)
def _parse(name: str) -> Details:
    fields = json.loads(name[name.index(_MARK + _OPENING) + len(_MARK) :])
    entities = [[Fit(*fit) for fit in entity] for entity in fields["entities"]]
    return Details(fields["first"], entities, fields["events"], fields["cats"], fields["doubt"])
