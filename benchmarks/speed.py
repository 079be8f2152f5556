"""Compare speeds on the MUC-4 dev texts that fit one window: python -m benchmarks.speed"""

import argparse
import time
from collections.abc import Callable
from functools import partial
from statistics import median
from tempfile import TemporaryDirectory

from . import systems
from .measuring import alone, dev_texts, memory_mb, print_header, print_row, seconds

N_LATENCIES = 5
ROLES = ["attacker", "responsible organization", "physical target", "victim name", "weapon"]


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
    latencies = [seconds(run, [text]) for text in texts[:N_LATENCIES]]
    return len(texts) / total, median(latencies), memory_mb(), first


def save_ready(folder: str) -> None:
    import spacy

    nlp = spacy.blank("en")
    nlp.add_pipe("gtt_template_filler")
    nlp.to_disk(folder)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--documents", type=int, help="use only this many texts")
    parser.add_argument("--precisions", nargs="*", default=["float32"], help="beside auto")
    parser.add_argument("--network-only", action="store_true", help="need no spaCy")
    options = parser.parse_args()
    texts = alone(one_window_texts)[: options.documents]
    ours = systems.network if options.network_only else systems.pipeline
    rows = {"one stock float32 `BertModel` pass": systems.stock, "muc4.v1": ours}
    rows |= {f"muc4.v1 in {name}": partial(ours, precision=name) for name in options.precisions}
    rows["attacks.v1, with events"] = partial(ours, pretrained="attacks.v1")
    with TemporaryDirectory() as folder:
        if not options.network_only:
            alone(save_ready, folder)
            rows["general.v1, five roles"] = partial(ours, roles=ROLES)
            rows["muc4.v1 as a saved pipeline"] = partial(systems.saved_pipeline, folder=folder)
            rows["spancat on spacy-transformers"] = systems.spancat
        print(f"{len(texts)} documents on {options.device}")
        print_header("system", "documents/s", "÷ stock", "latency", "peak memory", "first result")
        stock = None
        for name, build in rows.items():
            rate, latency, memory, first = alone(measure, build, options.device, texts, time.time())
            stock = stock or rate
            cells = f"{latency:.2f} s", f"{memory} MB", f"{first:.1f} s"
            print_row(name, f"{rate:.3g}", f"{rate / stock:.2f}", *cells)


if __name__ == "__main__":
    main()
