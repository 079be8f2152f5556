"""Compare training with the machine's matrix products: python -m benchmarks.training"""

import sys
from dataclasses import replace

import torch

from spacy_gtt.formats.muc4 import read_splits
from spacy_gtt.model.learner import Learner
from spacy_gtt.model.optimizer import Adam
from spacy_gtt.settings import Learning

from . import systems
from .measuring import ARCHIVE, alone, print_header, print_row, seconds

BATCH, N_STEPS = 4, 4


def measure(device: str, low_rank: int) -> tuple[float, float]:
    """Return seconds per document: as trained, and for its linear layers at top speed."""
    extractor = systems.ready_model(device)
    extractor.recipe = replace(extractor.recipe, learning=Learning(low_rank=low_rank))
    learner = Learner(extractor)
    documents = read_splits(ARCHIVE)["train"][: BATCH * N_STEPS]

    def train() -> None:
        for start in range(0, len(documents), BATCH):
            learner.backward(documents[start : start + BATCH], 0.1)
            learner.step(Adam(0.0))

    left, right = torch.randn(2, 2048, 2048, dtype=learner.dtype, device=device)
    flops = 2 * 2048**3 / min(seconds(lambda: (left @ right)[0, 0].item()) for _ in range(10))
    # A frozen matrix takes two products for each piece, and a trained one three.
    products = sum(
        value.numel() * (2 + value.requires_grad)
        for value in extractor.network.layers.parameters()
        if value.ndim == 2
    )
    n_pieces = sum(len(extractor.tokenizer(item.text)) for item in documents)
    train()
    return seconds(train) / len(documents), 2 * products * n_pieces / flops / len(documents)


def main(device: str = "cpu") -> None:
    print_header("bert-base", "seconds per document", "matrix-product limit", "ratio")
    for name, low_rank in (("all layers", 0), ("rank 40", 40)):
        taken, limit = alone(measure, device, low_rank)
        print_row(name, f"{taken:.2f}", f"{limit:.2f}", f"{taken / limit:.2f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
