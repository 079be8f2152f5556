"""Measure how work on one document grows with its size: python -m benchmarks.files"""

from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

from spacy_gtt.display.page import write_page
from spacy_gtt.display.score_report import ScoreReport
from spacy_gtt.pipeline.files import read_annotated, write_documents
from spacy_gtt.templates import Document, Mention
from spacy_gtt.words import place_all

from .measuring import print_header, print_row, seconds

N_WORDS, WORDS_PER_ENTITY, N_REPEATS = 40_000, 40, 5


def make_document(n_words: int, shift: int = 0) -> Document:
    """Name every fortieth word. With `shift`, every second entity is a wrong one."""
    words = [f"word{number}" for number in range(n_words)]
    places = range(0, n_words, WORDS_PER_ENTITY)
    entities = tuple((Mention(words[at + shift * (i % 2)]),) for i, at in enumerate(places))
    return place_all(Document("long", " ".join(words), {"Name": entities}))[0]


def make_jobs(n_words: int, folder: Path) -> dict[str, Callable[[], object]]:
    gold, predicted = [make_document(n_words)], [make_document(n_words, shift=1)]
    write_documents(gold, table := folder / f"{n_words}.csv")
    return {
        "reading a CSV": lambda: place_all(read_annotated(table)[0]),
        "`view --gold`": lambda: write_page(folder / "page.html", predicted, gold),
        "`score --errors`": lambda: ScoreReport(predicted, gold, "paper").add_errors(),
    }


def main() -> None:
    print_header("job", f"{N_WORDS // 10:,} words", f"{N_WORDS:,} words", "ratio")
    with TemporaryDirectory() as folder:
        sizes = [make_jobs(n_words, Path(folder)) for n_words in (N_WORDS // 10, N_WORDS)]
        for name in sizes[0]:
            short, long = (min(seconds(jobs[name]) for _ in range(N_REPEATS)) for jobs in sizes)
            print_row(name, f"{short:.3f} s", f"{long:.3f} s", f"{long / short:.1f}")


if __name__ == "__main__":
    main()
