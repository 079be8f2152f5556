"""The review page for Docs, in a notebook."""

import html
from collections.abc import Iterable
from dataclasses import dataclass

from spacy.tokens import Doc

from ..errors import InputError
from ..metrics.matching import Match
from ..pipeline.extensions import DEFAULT_KEY, read_template
from ..templates import Document
from .page import render_page


@dataclass(frozen=True, repr=False)
class Review:
    """A page that a notebook shows in a frame. `html` is the page itself."""

    html: str

    def _repr_html_(self) -> str:
        return (
            '<iframe sandbox="allow-scripts" title="Template review" '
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
    answers = None if gold is None else _documents(gold, key)
    return Review(render_page(_documents(docs, key), answers, match))


def _documents(docs: Doc | Iterable[Doc], key: str) -> list[Document]:
    documents = []
    for number, doc in enumerate([docs] if isinstance(docs, Doc) else docs, 1):
        if (template := read_template(doc, key)) is None:
            raise InputError(
                f"Doc {number} has no template under {key!r}. Run the pipeline on it, "
                "or pass the component's spans_key as key."
            )
        documents.append(Document(str(number), doc.text, template))
    return documents
