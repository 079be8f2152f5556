"""Plain-text tables of scores and counts."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import get_args
from unicodedata import category, east_asian_width

import numpy as np
from numpy.typing import NDArray

from ..metrics.bootstrap import interval, resample
from ..metrics.ceaf import Scores, as_prf
from ..metrics.choices import ChoiceScore
from ..metrics.events import EventScores
from ..metrics.verdicts import Kind, Verdict
from ..model.tuning import Tuning
from ..templates import Document, roles_of

_N_BINS = 5
_NO_GOLD = "n/a"


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """Align the first column to the left, and the others to the right."""
    cells = [[str(cell) for cell in row] for row in (header, *rows)]
    widths = [max(map(_width, column)) for column in zip(*cells, strict=True)]
    lines = []
    for row in cells:
        gaps = [" " * (width - _width(cell)) for cell, width in zip(row, widths, strict=True)]
        lines.append("  ".join([row[0] + gaps[0], *map(str.__add__, gaps[1:], row[1:])]))
    return "\n".join(lines)


def _width(cell: str) -> int:
    """Count a terminal's columns: two for a Han character, and none for an accent."""
    return sum(1 + (east_asian_width(c) in "WF") for c in cell if category(c) not in ("Mn", "Cf"))


def percent(value: float) -> str:
    return f"{100 * value:.2f}"


def score_table(scores: Scores) -> str:
    """Show P, R and F1 for each role and overall, with 95% intervals.

    Scores of events have a row for their types too.
    """
    parts = [(role, scores.per_document(role)) for role in scores.roles]
    title = f"CEAF-TF on {len(scores.counts)} documents, {scores.match} matching"
    if isinstance(scores, EventScores):
        title = f"Events in {len(scores.counts)} documents, {scores.match} matching"
        parts = [("(type)", scores.types), *parts] if scores.types.any() else parts
    parts.append(("micro", scores.per_document()))
    intervals = interval(resample(np.stack([counts for _, counts in parts], axis=1)))
    rows = []
    for (name, counts), bounds in zip(parts, intervals, strict=True):
        row: list[object] = [name]
        for figure, (low, high) in zip(_figures(counts), bounds, strict=True):
            row += [figure, "" if figure == _NO_GOLD else f"{100 * low:.1f}-{100 * high:.1f}"]
        rows.append([*row, *counts.sum(axis=0)])
    tallies = ["hits", "predicted", "gold", "found"][: scores.counts.shape[-1]]
    return f"{title}\n{table(['role', 'P', '95%', 'R', '95%', 'F1', '95%', *tallies], rows)}"


def subset_table(title: str, rows: Mapping[str, tuple[Scores, str | None]]) -> str:
    """Show each subset's scores for one role, or with None for all together."""
    cells = [
        [name, len(scores.counts), *_figures(scores.per_document(role))]
        for name, (scores, role) in rows.items()
    ]
    return table([title, "documents", "P", "R", "F1"], cells)


def _figures(counts: NDArray[np.int64]) -> list[str]:
    """Give P, R and F1 in per cent, unless there was nothing to find."""
    return [*map(percent, as_prf(counts).values())] if counts[:, 2].any() else [_NO_GOLD] * 3


def choice_table(scores: Mapping[str, ChoiceScore]) -> str:
    rows = [[name, n_judged, *map(percent, shares)] for name, (n_judged, *shares) in scores.items()]
    return table(["choice", "judged", "right %", "commonest value %"], rows)


def gain_table(test: dict[str, dict[str, float]]) -> str:
    rows = [
        [
            name,
            *(percent(row[k]) for k in ("gain", "low", "high")),
            f"{row['p_value']:.4f}",
        ]
        for name, row in zip(("P", "R", "F1"), test.values(), strict=True)
    ]
    return table(["against the other", "gain", "95% from", "to", "p-value"], rows)


def error_table(verdicts: Iterable[Verdict]) -> str:
    counts = Counter((verdict.role, verdict.kind) for verdict in verdicts)
    kinds = get_args(Kind)
    roles = dict.fromkeys(role for role, _ in counts)
    rows = [[role, *(counts[role, kind] for kind in kinds)] for role in roles]
    totals = [sum(counts[role, kind] for role in roles) for kind in kinds]
    return table(["role", *kinds], [*rows, ["all", *totals]])


def count_table(documents: Sequence[Document]) -> str:
    """Count each role's annotations, and any types of event and values of choices."""
    rows = []
    for role in roles_of(document.template for document in documents):
        filled = [found for item in documents if (found := item.template.get(role))]
        mentions = sum(len(entity) for entities in filled for entity in entities)
        rows.append([role, len(filled), sum(map(len, filled)), mentions])
    tables = [table(["role", "documents", "entities", "mentions"], rows)]
    types = [[event.type or "(untyped)" for event in item.events or ()] for item in documents]
    if events := Counter(name for names in types for name in names):
        holders = Counter(name for names in types for name in set(names))
        counts = [(name, holders[name], count) for name, count in events.most_common()]
        tables.append(table(["type", "documents", "events"], counts))
    if values := Counter(pair for item in documents for pair in item.all_cats):
        chosen = [(f"{name}: {value}", count) for (name, value), count in sorted(values.items())]
        tables.append(table(["choice", "examples"], chosen))
    return "\n\n".join(tables)


def tuning_tables(tuning: Tuning) -> str:
    """Show the trade of precision for recall, and how far confidences hold."""
    curve = curve_table("sep_factor", tuning.curve, tuning.sep_factor)
    if tuning.event_factor is not None:
        curve += f"\nThe event_factor is {tuning.event_factor:g}."
    return f"{curve}\n\n{calibration_table('gtt_score', 'spans', tuning.outcomes)}"


def curve_table(setting: str, curve: Mapping[float, Scores], chosen: float) -> str:
    """Show the scores at each value of a setting."""
    rows = [
        [f"{value:g}" + " (chosen)" * (value == chosen), *_figures(scores.per_document())]
        for value, scores in curve.items()
    ]
    return table([setting, "P", "R", "F1"], rows)


def calibration_table(score: str, things: str, outcomes: Iterable[tuple[float, float]]) -> str:
    """Set confidences beside how often they were right, in per cent."""
    bins: dict[int, list[tuple[float, float]]] = {}
    for outcome in sorted(outcomes):
        bins.setdefault(min(int(outcome[0] * _N_BINS), _N_BINS - 1), []).append(outcome)
    step = 100 // _N_BINS
    rows = [
        [f"{i * step}-{(i + 1) * step}%", len(found), *map(percent, np.mean(found, axis=0))]
        for i, found in bins.items()
    ]
    return table([score, things, "mean score %", "right %"], rows)
