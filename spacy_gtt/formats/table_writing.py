"""Lay documents out as a table that `tables.py` reads back as they were."""

import json
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from ..templates import Document
from .cells import Quotes, as_text, join_scores
from .rows import CATS, META, OWN, ROLE, SCORE, Column, event_rows, name_columns, numbered_events

Rows = Callable[[], Iterator[list[Any]]]
"""Yields the header and then the rows, from the start at each call."""

_SCORES = "scores"


@contextmanager
def laid_out(documents: Iterable[Document]) -> Iterator[Rows]:
    """Rows wait on disk until all the columns are known."""
    is_filled: dict[Column, bool] = {}
    quotes: dict[str, Quotes] = defaultdict(Quotes)
    has_events = False
    with tempfile.TemporaryFile("w+", encoding="utf-8") as spool:
        for document in documents:
            has_events |= document.events is not None
            for row, (_, event) in zip(
                event_rows(document), numbered_events(document), strict=True
            ):
                row |= {(_SCORES, role): join_scores(e) for role, e in event.template.items()}
                for (kind, name), value in row.items():
                    is_filled[kind, name] = is_filled.get((kind, name)) or value is not None
                    if kind == META:
                        quotes[name].add(as_text(value), document.text)
                spool.write(json.dumps([*row.items()], default=as_text) + "\n")
        header = _header(is_filled, quotes, has_events)

        def rows() -> Iterator[list[Any]]:
            yield list(header.values())
            spool.seek(0)
            for line in spool:
                cells = {(kind, name): value for (kind, name), value in json.loads(line)}
                yield [*map(cells.get, header)]

        yield rows


def _header(
    is_filled: dict[Column, bool], quotes: dict[str, Quotes], has_events: bool
) -> dict[Column, str]:
    """Order and name the columns. Among events, the text is last, since it is repeated."""
    before, after = ["id", "text"], []
    if has_events:
        own_id, score = ([n] if is_filled.get((OWN, n)) else [] for n in ("event.id", "score"))
        before, after = ["id", "event", *own_id, "type", *score], ["text"]
    middle = [column for kind in (ROLE, CATS, META) for column in is_filled if column[0] == kind]
    columns = [*((OWN, name) for name in before), *middle, *((OWN, name) for name in after)]
    # The reader takes `score` for the event's, so the name is kept free even if it is unused.
    names = name_columns([*columns, *([(OWN, "score"), (OWN, "event.id")] if has_events else [])])
    has_scores = any(filled for (kind, _), filled in is_filled.items() if kind == _SCORES)
    taken = set(names.values())
    of_scores = {shown + SCORE for (kind, _), shown in names.items() if kind == ROLE}
    header = {}
    for column in columns:
        (kind, name), shown = column, names[column]
        is_mistakable = kind == META and (quotes[name].is_role or name in of_scores)
        if is_mistakable and shown == name and f"{META}.{name}" not in taken:
            shown = f"{META}.{name}"
        header[column] = shown
        if kind == ROLE and has_scores:
            header[_SCORES, name] = shown + SCORE
    return header
