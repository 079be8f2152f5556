"""Docs as plain Python values: records and rows."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any, Literal

from spacy.tokens import Doc

from ..errors import InputError
from ..formats.records import brief, to_record
from ..formats.rows import document_rows
from ..templates import Document
from .storage import DEFAULT_KEY, read_document


def to_dict(doc: Doc, key: str = DEFAULT_KEY) -> dict[str, Any]:
    """Return a Doc's JSON Lines record. It has an id if `doc.user_data["id"]` gives one."""
    record = to_record(require_document(doc, key))
    return {name: value for name, value in record.items() if name != "id" or value}


def to_rows(
    docs: Doc | Iterable[Doc], per: Literal["event", "filler"] = "event", key: str = DEFAULT_KEY
) -> list[dict[str, Any]]:
    """Return flat dicts for `pandas.DataFrame`: one for each event, or for each filler."""
    return [row for document in to_documents(docs, key) for row in document_rows(document, per)]


def to_documents(docs: Doc | Iterable[Doc], key: str = DEFAULT_KEY) -> list[Document]:
    """Read annotated Docs. One without `doc.user_data["id"]` gets its number, from 1."""
    documents = []
    for number, doc in enumerate([docs] if isinstance(docs, Doc) else docs, 1):
        document = require_document(doc, key, f"Doc {number}")
        documents.append(replace(document, id=document.id or str(number)))
    return documents


def require_document(doc: Doc, key: str, name: str = "The Doc") -> Document:
    if not isinstance(doc, Doc):
        raise InputError(f"A Doc is needed, but got {brief(doc)}. Run the pipeline on the text.")
    if (document := read_document(doc, key)) is None:
        raise InputError(
            f"{name} has no template under {key!r}. Run the pipeline on it, or pass the "
            "component's spans_key as key."
        )
    return document
