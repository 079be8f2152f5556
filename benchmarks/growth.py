"""Measure how time and memory grow: python -m benchmarks.growth SMALL_PIPELINE"""

import sys
from collections import deque
from itertools import cycle, islice

import spacy

from . import systems
from .measuring import alone, dev_texts, memory_mb, print_header, print_row, seconds


def with_length(n_words: int, n_short: int) -> tuple[float, int]:
    texts = dev_texts()
    words = " ".join(texts).split()
    run = systems.pipeline("cpu")
    run(texts[:1])
    short = [" ".join(text.split()[:50]) for text in texts[:n_short]]
    return seconds(run, [" ".join(words[:n_words]), *short]), memory_mb()


def over_a_stream(model: str) -> list[int]:
    """Return the resident memory after each 2,000 short documents, all different."""
    nlp = spacy.load(model)
    openings = cycle(" ".join(text.split()[:40]) for text in dev_texts())
    docs = nlp.pipe((f"report{i} {text}" for i, text in enumerate(openings)), batch_size=100)
    sizes = []
    for _ in range(5):
        deque(islice(docs, 2000), maxlen=0)
        sizes.append(memory_mb("VmRSS"))
    return sizes


def main(small_pipeline: str) -> None:
    print_header("ready model", "time", "peak memory")
    for n_words, n_short in ((4_000, 0), (40_000, 0), (40_000, 50)):
        time, memory = alone(with_length, n_words, n_short)
        company = f" among {n_short} short documents" if n_short else ""
        print_row(f"{n_words:,} words{company}", f"{time:.1f} s", f"{memory} MB")
    print_header("documents", *(f"{n:,}" for n in range(2_000, 10_001, 2_000)))
    print_row("memory, MB", *alone(over_a_stream, small_pipeline))


if __name__ == "__main__":
    main(*sys.argv[1:])
