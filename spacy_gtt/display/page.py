"""The review page: documents as data, inside one self-contained HTML file."""

import json
from collections.abc import Sequence
from importlib.resources import files
from pathlib import Path
from string import Template as Blanks
from typing import Any

from ..formats.files import replacing
from ..metrics.matching import Match
from ..metrics.pairing import pair_by_id
from ..metrics.verdicts import Verdict, judge
from ..templates import Document, roles_of
from ..words import place


def render_page(
    documents: Sequence[Document],
    gold: Sequence[Document] | None = None,
    match: Match = "paper",
) -> str:
    """Render documents, judged against the gold ones with the same ids if given."""
    if gold is None:
        shown = [_plain(document) for document in documents]
    else:
        pairs = zip(pair_by_id(documents, gold), gold, strict=True)
        shown = [_judged(ours, theirs, match) for ours, theirs in pairs]
    roles = roles_of(item.template for item in [*documents, *(gold or ())])
    data = {"roles": roles, "judged": gold is not None, "documents": shown}
    folder = files("spacy_gtt.display")
    page, style, script = (
        (folder / f"review.{ending}").read_text("utf-8") for ending in ("html", "css", "js")
    )
    # Without "<", no text can close the element that holds the data.
    safe = json.dumps(data, ensure_ascii=False).replace("<", "\\u003c")
    return Blanks(page).substitute(style=style, script=script, data=safe)


def write_page(
    path: Path,
    documents: Sequence[Document],
    gold: Sequence[Document] | None = None,
    match: Match = "paper",
) -> None:
    with replacing(path) as draft:
        draft.write_text(render_page(documents, gold, match), encoding="utf-8")


def _plain(document: Document) -> dict[str, Any]:
    verdicts = [
        Verdict(role, entity, "right")
        for role, entities in document.template.items()
        for entity in entities
    ]
    return _shown(document.id, document.text, verdicts)


def _judged(ours: Document, theirs: Document, match: Match) -> dict[str, Any]:
    verdicts = judge(ours.template, theirs.template, match)
    return _shown(ours.id, ours.text or theirs.text, verdicts)


def _shown(id: str, text: str, verdicts: Sequence[Verdict]) -> dict[str, Any]:
    fillers = []
    for verdict in verdicts:
        placed = [place(text, mention) for mention in verdict.entity]
        fillers.append(
            {
                "role": verdict.role,
                "kind": verdict.kind,
                "strings": list(dict.fromkeys(item.text for item in verdict.entity)),
                "score": verdict.entity[0].score,
                "spans": [[item.start, item.end] for item in placed if item],
            }
        )
    return {"id": id, "text": text, "fillers": fillers}
