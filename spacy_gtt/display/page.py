"""The review page: documents as data, inside one self-contained HTML file."""

import json
from collections.abc import Iterable, Sequence
from importlib.resources import files
from pathlib import Path
from string import Template as Blanks

from ..formats.files import replacing
from ..metrics.matching import Match
from ..templates import Document
from .contents import page_contents

_STYLES = ("page.css", "document.css")
# These become one module, so each may use the names of the others.
_SCRIPTS = (
    "elements.js",
    "store.js",
    "download.js",
    "filters.js",
    "text.js",
    "selection.js",
    "cards.js",
    "list.js",
    "cursor.js",
    "edits.js",
    "keys.js",
    "main.js",
)


def render_page(
    documents: Sequence[Document],
    gold: Sequence[Document] | None = None,
    match: Match = "paper",
    name: str = "review",
) -> str:
    """Render documents, judged against the gold ones with the same ids if given.

    `name` begins the names of the files that the page downloads.
    """
    data = {"name": name, **page_contents(documents, gold, match)}
    # Without "<", no text can close the element that holds the data.
    safe = json.dumps(data, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c")
    page = Blanks(_joined(["page.html"]))
    return page.substitute(style=_joined(_STYLES), script=_joined(_SCRIPTS), data=safe)


def write_page(
    path: Path,
    documents: Sequence[Document],
    gold: Sequence[Document] | None = None,
    match: Match = "paper",
) -> None:
    page = render_page(documents, gold, match, path.stem)
    with replacing(path) as draft:
        # A file's name need not be UTF-8.
        draft.write_text(page, encoding="utf-8", errors="replace")


def _joined(names: Iterable[str]) -> str:
    folder = files("spacy_gtt.display") / "static"
    return "\n".join((folder / name).read_text("utf-8") for name in names)
