"""The review page for Docs, in a notebook."""

import html
from collections.abc import Iterable
from dataclasses import dataclass, replace

from spacy.tokens import Doc

from ..errors import InputError
from ..metrics.matching import Match
from ..pipeline.storage import DEFAULT_KEY, read_document
from ..templates import Document
from .page import render_page


@dataclass(frozen=True, repr=False)
class Review:
    """A page that a notebook shows in a frame. `html` is the page itself."""

    html: str

    def _repr_html_(self) -> str:
        return (
            '<iframe sandbox="allow-scripts allow-downloads allow-modals" '
            'title="Template review" '
            'style="width:100%;height:36rem;border:0" '
            f'srcdoc="{html.escape(self.html)}"></iframe>'
        )


def review(
    docs: Doc | Iterable[Doc],
    gold: Doc | Iterable[Doc] | None = None,
    *,
    key: str = DEFAULT_KEY,
    match: Match = "paper",
) -> Review:
    """Show Docs beside their templates, judged against gold Docs in the same order."""
    documents = _documents(docs, key)
    answers = None if gold is None else _documents(gold, key)
    ids = [document.id for document in documents]
    # The Docs' own ids are kept, for the download, if they tell every Doc apart.
    if not all(ids) or len(set(ids)) < len(ids) or len(answers or ids) != len(ids):
        ids = [str(number + 1) for number in range(max(len(ids), len(answers or ())))]
    return Review(render_page(_named(documents, ids), answers and _named(answers, ids), match))


def _documents(docs: Doc | Iterable[Doc], key: str) -> list[Document]:
    documents = []
    for number, doc in enumerate([docs] if isinstance(docs, Doc) else docs, 1):
        if (document := read_document(doc, key)) is None:
            raise InputError(
                f"Doc {number} has no template under {key!r}. Run the pipeline on it, "
                "or pass the component's spans_key as key."
            )
        documents.append(document)
    return documents


def _named(documents: list[Document], ids: list[str]) -> list[Document]:
    return [replace(document, id=id) for document, id in zip(documents, ids, strict=False)]
