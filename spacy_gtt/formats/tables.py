"""Read a table, which has a column for each role, and a row for each text or each event."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain, groupby, islice

from ..errors import InputError, listed, warn
from ..templates import Document, Event, Template, merge_events
from .cells import Quotes, parse_score, split_entities, with_scores
from .grids import HEAD_ROWS, Grid, Layout, Record, find_column, records_of, require_column
from .json_values import to_json
from .options import Wanted
from .reading import Reject
from .rows import CATS, META, ROLE, SCORE

_OUR_EVENT_COLUMNS = ("event", "event.id", "type", "score")


@dataclass(frozen=True)
class _Columns:
    """The name that each column has as a role, as a choice or in meta."""

    roles: Mapping[str, str]
    cats: Mapping[str, str]
    meta: Mapping[str, str]


def read_table(grid: Grid, wanted: Wanted) -> Iterator[Document | Reject]:
    """Read texts lazily. Annotations are read at once, since rows may be merged."""
    lines = iter(grid.lines)
    head = list(islice(lines, HEAD_ROWS))
    layout = Layout.of(grid, head, wanted)
    records = records_of(replace(grid, lines=chain(head, lines)), layout)
    if not wanted.template:
        yield from _texts(records, layout)
        return
    rows = []
    for record in records:
        if isinstance(record, Reject):
            yield record
        else:
            rows.append(record)
    if rows:
        columns = _sort_columns(rows, grid.name, layout, wanted)
        groups = _group(_fill_down(rows, columns, grid.name, layout), layout)
        if wanted.text and (blank := [first.id for first, *_ in groups if not first.text.strip()]):
            warn(f"{grid.name}: the documents {listed(blank)} have no text.")
        if layout.has_events:
            yield from _with_events(groups, columns, layout)
        else:
            yield from _merged(groups, columns, grid.name)


def _texts(records: Iterable[Record | Reject], layout: Layout) -> Iterator[Document | Reject]:
    """Yield a document for each row. With events, rows in a run of one text are one."""

    def run(numbered: tuple[int, Record | Reject]) -> object:
        number, row = numbered
        return (layout.has_events and _document_key(row, layout)) or number

    for _, group in groupby(enumerate(records, 1), run):
        numbered = list(group)
        number, first = numbered[0]
        if isinstance(first, Reject):
            yield first
        elif layout.id and not first.id:
            yield Reject(first.origin, _no_id(layout), to_json({"text": first.text} | first.cells))
        else:
            own = _OUR_EVENT_COLUMNS if layout.has_our_events else ()
            names = _without_prefix([column for column in first.cells if column not in own], META)
            meta = _joined([row for _, row in numbered if isinstance(row, Record)], names)
            yield Document(first.id or str(number), first.text, {}, meta, first.origin)


def _sort_columns(rows: Sequence[Record], name: str, layout: Layout, wanted: Wanted) -> _Columns:
    own = {layout.type, *(_OUR_EVENT_COLUMNS if layout.has_our_events else ())}
    every = dict.fromkeys(column for row in rows for column in row.cells)
    scores = {column + SCORE for column in every}
    rest = [column for column in every if column not in own]

    def named(names: Sequence[str], kind: str) -> list[str]:
        found = [find_column(rest, f"{kind}.{n}") or find_column(rest, n) for n in names]
        for missing in (n for n, column in zip(names, found, strict=True) if column is None):
            if kind == ROLE and not (wanted.partial and any(found)):
                require_column(rest, missing, name)
        return [column for column in found if column]

    cats = [*named(wanted.choices, CATS), *(c for c in rest if c.startswith(f"{CATS}."))]
    rest = [column for column in rest if column not in cats]
    roles = named(wanted.roles, ROLE)
    if not roles:
        possible = [c for c in rest if not c.startswith(f"{META}.") and c not in scores]
        roles = [column for column in possible if _is_role(column, rows)]
        if not (roles or cats or layout.type):
            raise InputError(f"No column of {name} quotes its texts. Give --roles.")
        if others := [column for column in possible if column not in roles]:
            warn(
                f"{name}: the roles are {listed(roles, 30) or 'none'}, and not {listed(others)}, "
                "going by which columns quote the texts. Give --roles to choose."
            )
    used = {*roles, *(role + SCORE for role in roles)}
    meta = [column for column in rest if column not in used]
    return _Columns(*map(_without_prefix, (roles, cats, meta), (ROLE, CATS, META)))


def _is_role(column: str, rows: Iterable[Record]) -> bool:
    quotes = Quotes()
    for row in rows:
        quotes.add(row.cells.get(column, ""), row.text)
    return quotes.is_role or column.startswith(f"{ROLE}.")


def _without_prefix(columns: Sequence[str], kind: str) -> dict[str, str]:
    taken = set(columns)
    short = {column: column.removeprefix(f"{kind}.") for column in columns}
    return {column: column if name in taken or not name else name for column, name in short.items()}


def _fill_down(
    rows: Iterable[Record], columns: _Columns, name: str, layout: Layout
) -> Iterator[Record]:
    """Give a row with fillers but no text the text above it, as under a merged cell."""
    above, continued = None, []
    for number, row in enumerate(rows, 1):
        has_fillers = any(row.cells.get(column, "").strip() for column in columns.roles)
        if above and above.text and has_fillers and not row.text.strip():
            is_own = layout.has_events and layout.id and not layout.has_our_events
            if not layout.id or row.id in ("", above.id) or is_own:
                row = replace(row, id=row.id or above.id, text=above.text)
                continued.append(row.origin.removeprefix(f"{name}, "))
        if layout.id and not row.id:
            raise InputError(f"{row.origin}: {_no_id(layout)}")
        above = replace(row, id=row.id or str(number))
        yield above
    if continued:
        warn(f"{name}: rows without a text continue the row above: {listed(continued)}.")


def _document_key(row: Record | Reject, layout: Layout) -> tuple[str, str] | None:
    """Return what the rows of one document share. A row with nothing to share has None."""
    if isinstance(row, Reject):
        return None
    by_text = layout.has_events and not layout.has_our_events
    if row.text and by_text:
        return "", " ".join(row.text.split())
    if row.text and not layout.id:
        return "", row.text
    return (row.id, row.text) if row.id else None


def _group(rows: Iterable[Record], layout: Layout) -> list[list[Record]]:
    groups: dict[object, list[Record]] = {}
    for row in rows:
        groups.setdefault(_document_key(row, layout), []).append(row)
    return list(groups.values())


def _merged(groups: Sequence[list[Record]], columns: _Columns, name: str) -> Iterator[Document]:
    remedy = "If each row is an event, give --row-per-event."
    if (n_rows := sum(map(len, groups))) > len(groups):
        warn(f"{name}: {n_rows} rows were merged into {len(groups)} documents. {remedy}")
    seen: dict[str, Template] = {}
    contradicting = []
    for group in groups:
        first = group[0]
        template = merge_events(_template(row, columns) for row in group)
        if first.text and seen.setdefault(first.text, template) != template:
            contradicting.append(first.id)
        if len({tuple(cats.items()) for row in group if (cats := _cats(row, columns))}) > 1:
            raise InputError(f"{first.origin}: the rows of this text differ in a choice. {remedy}")
        cats = {choice: v for row in group for choice, v in _cats(row, columns).items()}
        meta = _joined(group, columns.meta)
        yield Document(first.id, first.text, template, meta, first.origin, cats=cats)
    if contradicting:
        warn(f"{name}: {listed(contradicting)} repeat a text with other fillers. {remedy}")


def _with_events(
    groups: Sequence[list[Record]], columns: _Columns, layout: Layout
) -> Iterator[Document]:
    """What differs among the rows of any one text belongs to the events, in all the table."""
    has_own_ids = any(row.id != group[0].id for group in groups for row in group)
    own = {
        column: name
        for column, name in columns.meta.items()
        if any(len({row.cells.get(column, "") for row in group}) > 1 for group in groups)
    }
    shared = {column: name for column, name in columns.meta.items() if column not in own}
    for group in groups:
        events, others = [], []
        for row in group:
            ours = row.cells if layout.has_our_events else {}
            event = Event(
                _template(row, columns),
                row.cells.get(layout.type or "", "").strip() or None,
                parse_score(ours.get("score", "")),
                _cats(row, columns),
                row.id if has_own_ids else ours.get("event.id") or None,
                _joined([row], own),
            )
            if event.type or any(event.template.values()) or ours.get("event", "").strip():
                events.append(event)
            else:
                others.append(row)
        first = group[0]
        meta = _joined(group, shared) | {k: v for k, v in _joined(others, own).items() if v}
        cats = {choice: v for row in others for choice, v in _cats(row, columns).items()}
        document = Document(first.id, first.text, {}, meta, first.origin, cats=cats)
        yield document.with_events(events, columns.roles.values())


def _template(row: Record, columns: _Columns) -> Template:
    return {
        role: with_scores(
            split_entities(row.cells.get(column, ""), row.text), row.cells.get(column + SCORE, "")
        )
        for column, role in columns.roles.items()
    }


def _cats(row: Record, columns: _Columns) -> dict[str, str]:
    values = {name: row.cells.get(column, "").strip() for column, name in columns.cats.items()}
    return {name: value for name, value in values.items() if value}


def _joined(rows: Sequence[Record], names: Mapping[str, str]) -> dict[str, str]:
    """Put each different value that rows have in a column on a line of its own."""
    return {
        name: "\n".join(dict.fromkeys(filter(None, (row.cells.get(column) for row in rows))))
        for column, name in names.items()
    }


def _no_id(layout: Layout) -> str:
    return f"the column {layout.id!r} is empty. Fill it."
