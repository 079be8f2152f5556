"""Documents as spaCy Docs, and in `.spacy` files."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import spacy
import srsly
from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

from ..errors import InputError, listed
from ..formats.options import Wanted
from ..formats.records import brief, group_spans
from ..formats.spans import placed
from ..templates import Document
from .details import format_1_fit, key_of
from .spans import Stored, read_group
from .storage import (
    DEFAULT_KEY,
    is_ours,
    plain_document,
    read_document,
    to_mention,
    write_document,
)

ENTS = "ents"


def annotate(doc: Doc, document: Document, key: str = DEFAULT_KEY) -> Doc:
    """Copy a Doc's tokens, split wherever a mention needs it, and add the annotations."""
    templates = [document.template, *(event.template for event in document.events or ())]
    entities = (entity for item in templates for found in item.values() for entity in found)
    edges = {edge for entity in entities for m in entity for edge in (m.start, m.end)}
    words, spaces = [], []
    for token in doc:
        text, start = token.text, token.idx
        cuts = [0, *(i for i in range(1, len(text)) if start + i in edges), len(text)]
        words += [text[left:right] for left, right in pairwise(cuts)]
        spaces += [False] * (len(cuts) - 2) + [bool(token.whitespace_)]
    annotated = Doc(doc.vocab, words=words, spaces=spaces)
    write_document(annotated, document, key)
    return annotated


def write_docbin(documents: Iterable[Document], path: Path) -> None:
    """Write Docs, with each document's id and meta in `user_data`."""
    tokenizer = spacy.blank("en").tokenizer
    docs = DocBin(store_user_data=True)
    for document in placed(documents):
        doc = annotate(tokenizer(document.text), document)
        doc.user_data.update(id=document.id, meta=_storable_meta(document))
        docs.add(doc)
    docs.to_disk(path)


def read_docbin(path: Path, wanted: Wanted) -> Iterator[Document]:
    """Read Docs with templates, a plain span group, or entities."""
    try:
        stored = DocBin(store_user_data=True).from_disk(path)
    except (ValueError, KeyError, TypeError) as error:
        raise InputError(
            f"{path} is not a whole DocBin. Write it again with DocBin.to_disk."
        ) from error
    docs: Iterable[Doc] = stored.get_docs(Vocab())
    key = None
    if wanted.template:
        docs = list(docs)
        key = _choose_key(docs, path, wanted.spans_key)
    for number, doc in enumerate(docs, 1):
        document = _read(doc, key) if key else plain_document(doc, doc.text)
        yield replace(document, id=document.id or str(number), origin=f"{path}, Doc {number}")


def _storable_meta(document: Document) -> dict[str, object]:
    for name, value in document.meta.items():
        try:
            srsly.msgpack_dumps(value)
        except (OverflowError, TypeError, ValueError) as error:
            raise InputError(
                f"{document.where}: a .spacy file cannot hold {brief(value)}, the value of "
                f"{name!r}. Make it a string, or write JSON Lines."
            ) from error
    return dict(document.meta)


def _choose_key(docs: list[Doc], path: Path, key: str | None) -> str | None:
    found = {name for doc in docs for name, group in doc.spans.items() if len(group)}
    found = {name for name in found if key_of(name) is None}
    found |= {ENTS for doc in docs if doc.ents}
    wanted = key or DEFAULT_KEY
    if not docs or wanted in found or any(wanted in doc.spans for doc in docs):
        return wanted
    if key is None and len(found) == 1:
        return found.pop()
    raise InputError(
        f"{path} has no spans under {wanted!r}. It has spans under: "
        f"{listed(sorted(found)) or 'nothing'}. Choose with --spans-key."
    )


def _read(doc: Doc, key: str) -> Document:
    if is_ours(doc, key) or key == DEFAULT_KEY:
        return read_document(doc, key) or plain_document(doc, doc.text)
    text, entities = doc.text, doc.ents if key == ENTS else ()
    spans = read_group(doc.spans[key]) if key in doc.spans else map(Stored.of, entities)
    mentions = ((span.label, to_mention(span, format_1_fit(span.kb_id), text)) for span in spans)
    return replace(plain_document(doc, text), template=group_spans(mentions))
