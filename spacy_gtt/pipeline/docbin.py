"""Documents as spaCy Docs, and in `.spacy` files."""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from pathlib import Path

import spacy
from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

from ..errors import InputError, listed, warn
from ..formats.options import Wanted
from ..formats.records import group_spans
from ..templates import Document, Template
from ..words import place_all
from .extensions import DEFAULT_KEY, is_ours, read_template, to_mention, write_template

ENTS = "ents"


def annotate(doc: Doc, template: Template, key: str = DEFAULT_KEY) -> Doc:
    """Copy a Doc's tokens, split wherever a mention needs it, and add the template."""
    entities = (entity for entities in template.values() for entity in entities)
    edges = {edge for entity in entities for m in entity for edge in (m.start, m.end)}
    words, spaces = [], []
    for token in doc:
        text, start = token.text, token.idx
        cuts = [0, *(i for i in range(1, len(text)) if start + i in edges), len(text)]
        words += [text[left:right] for left, right in pairwise(cuts)]
        spaces += [False] * (len(cuts) - 2) + [bool(token.whitespace_)]
    annotated = Doc(doc.vocab, words=words, spaces=spaces)
    write_template(annotated, template, key)
    return annotated


def write_docbin(documents: Iterable[Document], path: Path) -> None:
    """Write Docs, with each document's id and meta in `user_data`."""
    tokenizer = spacy.blank("en").tokenizer
    docs = DocBin(store_user_data=True)
    for document in documents:
        placed, missing = place_all(document)
        if missing:
            strings = listed(mention.text for _, mention in missing)
            warn(f"{document.where}: not in the text, and so left out: {strings}.")
        doc = annotate(tokenizer(document.text), placed.template)
        doc.user_data.update(id=document.id, meta=dict(document.meta))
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
        id, meta = doc.user_data.get("id", number), doc.user_data.get("meta")
        yield Document(
            str(id),
            doc.text,
            _template(doc, key) if key else {},
            meta if isinstance(meta, dict) else {},
            f"{path}, Doc {number}",
        )


def _choose_key(docs: list[Doc], path: Path, key: str | None) -> str | None:
    found = {name for doc in docs for name, group in doc.spans.items() if len(group)}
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


def _template(doc: Doc, key: str) -> Template:
    if is_ours(doc, key) or key == DEFAULT_KEY:
        return read_template(doc, key) or {}
    text = doc.text
    spans = doc.spans.get(key, doc.ents if key == ENTS else [])
    return group_spans((span.label_, to_mention(span, text)) for span in spans)
