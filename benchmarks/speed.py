"""Compare speeds on the MUC-4 dev texts that fit one window: python -m benchmarks.speed"""

import argparse
import time
from collections.abc import Callable
from statistics import median

from . import systems
from .measuring import alone, dev_texts, memory_mb, print_header, print_row, seconds

N_LATENCIES = 7


def one_window_texts() -> list[str]:
    from spacy_gtt.model.encoders import load_encoder

    tokenizer, _ = load_encoder(systems.DEFAULT_ENCODER)
    return [text for text in dev_texts() if len(tokenizer(text)) <= 510]


def measure(
    build: Callable[[str], systems.Run], device: str, texts: list[str], launched: float
) -> tuple[float, float, int, float]:
    """Return documents a second, median latency, peak memory and time to first result."""
    run = build(device)
    run(texts[:1])
    first = time.time() - launched
    total = seconds(run, texts)
    latencies = [seconds(run, [text]) for text in texts[:N_LATENCIES]] if texts[1:] else [total]
    return len(texts) / total, median(latencies), memory_mb(), first


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--network-only", action="store_true", help="need no spaCy")
    options = parser.parse_args()
    texts = alone(one_window_texts)
    # The paper's procedure costs the same for every text, so one is enough.
    rows = [
        ("ours, without spaCy", systems.network, texts)
        if options.network_only
        else ("our default `nlp.pipe`", systems.pipeline, texts),
        ("our bare encoder: the floor", systems.floor, texts),
        ("one stock float32 `BertModel` pass", systems.stock, texts),
        ("the paper's procedure", systems.paper, texts[:1]),
    ]
    if not options.network_only:
        rows.append(("spancat on spacy-transformers", systems.spancat, texts))
    print(f"{len(texts)} documents on {options.device}")
    print_header(
        "system", "documents/s", "our speed ÷ its", "latency", "peak memory", "first result"
    )
    ours = None
    for name, build, own_texts in rows:
        rate, latency, memory, first = alone(measure, build, options.device, own_texts, time.time())
        ours = ours or rate
        cells = f"{latency:.3f} s", f"{memory} MB", f"{first:.1f} s"
        print_row(name, f"{rate:.3g}", f"{ours / rate:.3g}", *cells)


if __name__ == "__main__":
    main()
