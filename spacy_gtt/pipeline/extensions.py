"""Keep templates in `doc.spans`, in the only fields that survive every way of saving.

`doc.spans[key]` has every mention, with its role as label and its entity as `kb_id`.
An empty group `{key}:role:{role}` records each role, in order. A predicted entity has
one mention, and its id goes on as `;score;left;right`: the confidence, and how many
characters the span's outer tokens have beyond the mention. A Span extension could not
hold these, being lost in a DocBin and shared by equal spans in different roles.
"""

import secrets
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from spacy.tokens import Doc, Span

from ..errors import InputError
from ..formats.records import brief, check_role
from ..templates import Mention, Template

DEFAULT_KEY = "gtt"
_ID_PREFIX = "gtt-"

SpanTemplate = Mapping[str, Iterable[Span | Sequence[Span]] | None]


class _Details(NamedTuple):
    score: float | None = None
    left: int = 0
    right: int = 0


def register_extensions() -> None:
    """Register `Doc._.template` and `Span._.gtt_score`."""
    Doc.set_extension("template", getter=get_template, setter=set_template, force=True)
    Span.set_extension("gtt_score", getter=_get_score, setter=_refuse_score, force=True)


def get_template(doc: Doc, key: str = DEFAULT_KEY) -> dict[str, list[Span]] | None:
    """Return each role's entities by their first mention, or None if there is none."""
    if key not in doc.spans:
        return None
    return {
        role: [_current(min(spans, key=lambda s: s.start_char)) for spans in entities]
        for role, entities in _entities(doc, key).items()
    }


def set_template(doc: Doc, template: SpanTemplate | None, key: str = DEFAULT_KEY) -> None:
    """Replace the template. An entity is a Span or a list of coreferent Spans."""
    if template is None:
        _clear(doc, key)
        return
    if not isinstance(template, Mapping):
        raise InputError(f"A template is a dict of roles, but got {brief(template)}.")
    mentions = {}
    for role, entities in template.items():
        check_role(role)
        if isinstance(entities, Span):
            raise InputError(f"The role {role!r} must hold a list. Write [span].")
        mentions[role] = tuple(_own_mentions(doc, role, e) for e in entities or ())
    write_template(doc, mentions, key)


def read_template(doc: Doc, key: str = DEFAULT_KEY) -> Template | None:
    """Return every mention with its exact offsets, even those inside a token."""
    if key not in doc.spans:
        return None
    text = doc.text
    return {
        role: tuple(tuple(to_mention(s, text) for s in spans) for spans in entities)
        for role, entities in _entities(doc, key).items()
    }


def write_template(doc: Doc, template: Template, key: str = DEFAULT_KEY) -> None:
    """Store placed mentions. A span takes in the whole of each token it touches."""
    stem = _ID_PREFIX + secrets.token_hex(6)
    spans = []
    pairs = ((role, entity) for role, found in template.items() for entity in found)
    for number, (role, entity) in enumerate(pairs):
        for mention in entity:
            assert mention.start is not None and mention.end is not None
            tokens = _covering(doc, mention.start, mention.end)
            id = f"{stem}-{number}"
            if len(entity) == 1 and mention.score is not None:
                left, right = (
                    mention.start - tokens.start_char,
                    tokens.end_char - mention.end,
                )
                id += f";{mention.score};{left};{right}"
            spans.append(Span(doc, tokens.start, tokens.end, label=role, kb_id=id))
    _clear(doc, key)
    doc.spans[key] = spans
    for role in template:
        doc.spans[_role_prefix(key) + role] = []


def to_mention(span: Span, text: str) -> Mention:
    """Convert a span, given the text of its Doc."""
    score, left, right = _details(span)
    start, end = span.start_char + left, span.end_char - right
    return Mention(text[start:end], start, end, score)


def is_ours(doc: Doc, key: str) -> bool:
    """Tell a group written by `write_template` from plain labelled spans."""
    return any(name.startswith(_role_prefix(key)) for name in doc.spans)


def _role_prefix(key: str) -> str:
    return f"{key}:role:"


def _clear(doc: Doc, key: str) -> None:
    for name in list(doc.spans):
        if name == key or name.startswith(_role_prefix(key)):
            del doc.spans[name]


def _entities(doc: Doc, key: str) -> dict[str, list[list[Span]]]:
    prefix = _role_prefix(key)
    roles: dict[str, dict[str, list[Span]]] = {
        name.removeprefix(prefix): {} for name in doc.spans if name.startswith(prefix)
    }
    for span in doc.spans[key]:
        entity = span.kb_id_ or _current(span).text.casefold()
        roles.setdefault(span.label_, {}).setdefault(entity, []).append(span)
    return {role: list(entities.values()) for role, entities in roles.items()}


def _covering(doc: Doc, start: int, end: int) -> Span:
    span = doc.char_span(start, end) or doc.char_span(start, end, alignment_mode="expand")
    assert span is not None
    return span


def _current(span: Span) -> Span:
    """Find a stored span's tokens: retokenizing leaves only its characters true."""
    tokens = _covering(span.doc, span.start_char, span.end_char)
    return Span(span.doc, tokens.start, tokens.end, label=span.label, kb_id=span.kb_id)


def _own_mentions(doc: Doc, role: str, entity: Any) -> tuple[Mention, ...]:
    spans = list(entity) if isinstance(entity, list | tuple) and entity else [entity]
    for span in spans:
        if not isinstance(span, Span) or span.doc is not doc or not len(span):
            raise InputError(
                f"An entity of {role!r} must be a Span of this Doc with at least one "
                f"token, or a list of them, but got {brief(entity)}. If char_span gave "
                'None, pass it alignment_mode="expand".'
            )
    text = doc.text
    return tuple(to_mention(span, text) for span in spans)


def _details(span: Span) -> _Details:
    id, *details = span.kb_id_.split(";")
    if not details or not id.startswith(_ID_PREFIX):
        return _Details()
    return _Details(float(details[0]), int(details[1]), int(details[2]))


def _get_score(span: Span) -> float | None:
    return _details(span).score


def _refuse_score(span: Span, value: object) -> None:
    raise AttributeError("gtt_score is the model's confidence, and cannot be assigned.")
