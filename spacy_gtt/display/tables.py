"""Plain-text tables of scores and counts."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import get_args

import numpy as np

from ..metrics.bootstrap import interval, resample
from ..metrics.ceaf import Scores
from ..metrics.verdicts import Kind, Verdict
from ..model.tuning import Tuning
from ..templates import Document, roles_of

_N_BINS = 5


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """Align the first column to the left, and the others to the right."""
    cells = [[str(cell) for cell in row] for row in (header, *rows)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return "\n".join(
        "  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]) for row in cells
    )


def percent(value: float) -> str:
    return f"{100 * value:.2f}"


def score_table(scores: Scores) -> str:
    """Show P, R and F1 for each role and overall, with 95% intervals."""
    counts = np.concatenate([scores.counts, scores.per_document()[:, None]], axis=1)
    rows = []
    for role, bounds in zip([*scores.roles, None], interval(resample(counts)), strict=True):
        row: list[object] = [role or "micro"]
        for value, (low, high) in zip(scores.prf(role).values(), bounds, strict=True):
            row += [percent(value), f"{100 * low:.1f}-{100 * high:.1f}"]
        rows.append([*row, *scores.per_document(role).sum(axis=0)])
    header = ["role", "P", "95%", "R", "95%", "F1", "95%", "hits", "predicted", "gold"]
    title = f"CEAF-TF on {len(counts)} documents, {scores.match} matching"
    return f"{title}\n{table(header, rows)}"


def subset_table(title: str, rows: Mapping[str, tuple[Scores, str | None]]) -> str:
    """Show each subset's scores for one role, or with None for all together."""
    cells = [
        [name, len(scores.counts), *map(percent, scores.prf(role).values())]
        for name, (scores, role) in rows.items()
    ]
    return table([title, "documents", "P", "R", "F1"], cells)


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
    rows = []
    for role in roles_of(document.template for document in documents):
        filled = [found for item in documents if (found := item.template.get(role))]
        mentions = sum(len(entity) for entities in filled for entity in entities)
        rows.append([role, len(filled), sum(map(len, filled)), mentions])
    return table(["role", "documents", "entities", "mentions"], rows)


def tuning_tables(tuning: Tuning) -> str:
    """Show the trade of precision for recall, and how far confidences hold."""
    curve = [
        [
            f"{factor:g}" + " (chosen)" * (factor == tuning.sep_factor),
            *map(percent, s.prf().values()),
        ]
        for factor, s in tuning.curve.items()
    ]
    bins: dict[int, list[tuple[float, bool]]] = {}
    for outcome in sorted(tuning.outcomes):
        bins.setdefault(min(int(outcome[0] * _N_BINS), _N_BINS - 1), []).append(outcome)
    calibration = [
        [
            f"{i / _N_BINS:.1f}-{(i + 1) / _N_BINS:.1f}",
            len(found),
            *map(percent, np.mean(found, axis=0)),
        ]
        for i, found in bins.items()
    ]
    return "\n\n".join(
        [
            table(["sep_factor", "P", "R", "F1"], curve),
            table(["gtt_score", "spans", "mean score", "right"], calibration),
        ]
    )
