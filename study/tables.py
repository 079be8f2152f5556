"""The paper's Tables 1 to 6 in Markdown, with our rows under the published ones."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path

from spacy_gtt.display.tables import percent
from spacy_gtt.formats.muc4 import ROLE_SLOTS
from spacy_gtt.metrics.bootstrap import interval, paired_test, resample
from spacy_gtt.metrics.ceaf import Scores
from spacy_gtt.metrics.subsets import by_mentions, with_nested_roles
from spacy_gtt.templates import Template

from . import published
from .results import FULL, Result
from .run import ABLATIONS
from .systems import COMPARED


def prf(scores: Scores, role: str | None = None) -> str:
    return " / ".join(map(percent, scores.prf(role).values()))


def table(
    header: Sequence[str],
    theirs: Mapping[str, Sequence[str]],
    ours: Mapping[str, Result],
    cells: Callable[[str, Result], Sequence[str]],
) -> str:
    rows = [["", *header], ["---"] * (len(header) + 1)]
    rows += [[f"published {name}", *row] for name, row in theirs.items()]
    rows += [[result.title, *cells(name, result)] for name, result in ours.items()]
    width = len(rows[0])
    return "\n".join("| " + " | ".join([*row, *[""] * (width - len(row))]) + " |" for row in rows)


def overall(name: str, results: Mapping[str, Result]) -> list[str]:
    """Test each compared system against our GTT, and the others against the authors'."""
    counts = results[name].scores().per_document()
    low, high = 100 * interval(resample(counts))[2]
    cells = [prf(results[name].scores()), f"{low:.1f} to {high:.1f}"]
    rival = "gtt" if name in COMPARED else "published"
    if name == rival or rival not in results:
        return cells
    theirs = results[rival].scores().per_document()
    ahead, behind = paired_test(counts, theirs), paired_test(theirs, counts)
    tests = [
        f"{100 * ahead[k]['gain']:+.2f} (p = {min(ahead[k]['p_value'], behind[k]['p_value']):.4f})"
        for k in "pf"
    ]
    return [*cells, results[rival].title, *tests]


def cost(_: str, result: Result) -> list[str]:
    rates = ", ".join(f"{rate}: {percent(f)}" for rate, f in result.rates.items())
    minutes = f"{result.evaluations[-1]['seconds'] / 60:.1f} min"
    encoder, added = Path(result.encoder).name, f"{result.added_parameters:,}"
    return [encoder, added, minutes, result.hardware, f"{result.passes:,}", rates]


def sections(results: Mapping[str, Result], gold: Sequence[Template]) -> Iterator[str]:
    buckets = by_mentions(gold)
    nested = with_nested_roles(gold, ["PerpInd", "PerpOrg"])
    yield "### Table 1: by role"
    yield table(
        list(ROLE_SLOTS),
        published.BY_ROLE,
        results,
        lambda _, result: [prf(result.scores(), role) for role in ROLE_SLOTS],
    )
    yield "### Table 2: all roles"
    header = ["P / R / F1", "95% interval of F1", "against", "difference in P", "in F1"]
    yield table(header, published.MICRO, results, lambda name, _: overall(name, results))
    yield "### Table 3: by k, the mean mentions per entity"
    yield table(
        [f"{name} ({len(rows)} documents)" for name, rows in buckets.items()],
        published.BY_MENTIONS,
        results,
        lambda _, result: [prf(result.scores().of_documents(rows)) for rows in buckets.values()],
    )
    yield "### Table 4: PerpOrg where it shares a word with PerpInd"
    yield table(
        ["all documents", f"{len(nested)} nested"],
        published.NESTED,
        results,
        lambda _, result: [
            prf(scores, "PerpOrg")
            for scores in (result.scores(), result.scores().of_documents(nested))
        ],
    )
    yield "### Table 5: decoding ablations"
    yield table(
        [FULL, *ABLATIONS],
        published.ABLATIONS,
        {name: result for name, result in results.items() if len(result.test) > 1},
        lambda _, result: [prf(result.scores(decoding)) for decoding in result.test],
    )
    yield "### Table 6: cost"
    yield table(
        ["encoder", "added parameters", "training", "on", "passes", "learning rate: dev F1"],
        published.COST,
        {name: result for name, result in results.items() if result.evaluations},
        cost,
    )
