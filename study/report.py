"""Write the tables and plots of the finished systems: python -m study.report ENCODER"""

import sys
from collections.abc import Iterable
from pathlib import Path

from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator

from spacy_gtt.formats.files import replacing
from spacy_gtt.training.checkpoint import best_evaluation

from .results import Result, load
from .run import NAMES, read_test_set
from .tables import sections

PAGE, PLOTS = Path("docs/experiments.md"), Path("docs/experiments.png")
MARK = "<!-- `spacy project run paper` writes everything below. -->"


def plot(results: Iterable[Result]) -> Figure:
    figure = Figure(figsize=(10, 4.5), layout="constrained")
    learning, trade = figure.subplots(1, 2)
    for result in results:
        points = [(entry["seconds"] / 60, 100 * entry["f"]) for entry in result.evaluations]
        label = f"{result.title} ({result.hardware})" if result.hardware else result.title
        learning.plot(*zip(*points, strict=True), marker="o", label=label)
        best = best_evaluation(result.evaluations)
        curve = [(100 * at["r"], 100 * at["p"]) for at in best["curve"].values()]
        # With nothing predicted, there is no precision.
        trade.plot([r for r, _ in curve if r], [p for r, p in curve if r], marker="o")
    learning.set(xlabel="minutes of training", ylabel="dev F1", xscale="log")
    learning.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
    learning.xaxis.set_major_formatter("{x:g}")
    learning.minorticks_off()
    trade.set(xlabel="dev recall", ylabel="dev precision")
    figure.legend(loc="outside lower center", ncols=2, frameon=False)
    return figure


def main(encoder: str) -> None:
    found = {name: load(name, encoder) for name in NAMES}
    results = {name: result for name, result in found.items() if result}
    parts = [PAGE.read_text(encoding="utf-8").partition(MARK)[0] + MARK]
    if missing := [f"`{name}`" for name in NAMES if name not in results]:
        parts.append(f"Not run yet: {', '.join(missing)}.")
    parts += sections(results, [item.template for item in read_test_set()])
    if trained := [result for result in results.values() if result.evaluations]:
        plot(trained).savefig(PLOTS, dpi=90)
        parts.append("### Dev F1 against time, and precision against recall")
        parts.append(f"![Two line plots, with a line for each trained system]({PLOTS.name})")
    with replacing(PAGE) as draft:
        draft.write_text("\n\n".join(parts) + "\n", encoding="utf-8")
    print(f"Wrote {PAGE}")


if __name__ == "__main__":
    main(*sys.argv[1:])
