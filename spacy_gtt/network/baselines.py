"""The paper's two baselines: a linear classifier on the same encoder, and no decoder."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Self

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from ..pieces.pointers import all_spans
from ..pieces.targets import Lesson
from ..pieces.tokenizer import Ints
from ..pieces.windows import Source
from ..settings import Reading
from .encoder import Encoder
from .gtt import GTT
from .layers import Shape

_WEIGHT_SPREAD, _FIRST_BIAS = 0.02, -4.0


class Baseline(Encoder, ABC):
    """Gives each piece two scores for each role. Class 0, "no role", has the logit 0."""

    role_weights: nn.Parameter
    """Shape: (n_roles, 2, width)."""
    role_biases: nn.Parameter
    """Shape: (n_roles, 2)."""

    @classmethod
    def from_weights(cls, shape: Shape, weights: dict[str, Tensor]) -> Self:
        """Build it around a saved baseline's weights, or an encoder's with no roles yet."""
        encoder = dict(weights)
        role_weights = encoder.pop("role_weights", torch.empty(0, 2, shape.width))
        role_biases = encoder.pop("role_biases", torch.empty(0, 2))
        network = super().from_weights(shape, encoder)
        network.role_weights = nn.Parameter(role_weights)
        network.role_biases = nn.Parameter(role_biases)
        return network

    @torch.no_grad()
    def change_roles(self, old: Sequence[str], new: Sequence[str]) -> None:
        """Keep the classifier's rows for roles that stay, and start the others afresh."""
        weights = torch.randn(len(new), 2, self.shape.width, device=self.device) * _WEIGHT_SPREAD
        biases = torch.full((len(new), 2), _FIRST_BIAS, device=self.device)
        for role, weight, bias in zip(old, self.role_weights, self.role_biases, strict=False):
            if role in new:
                weights[new.index(role)], biases[new.index(role)] = weight, bias
        self.role_weights, self.role_biases = nn.Parameter(weights), nn.Parameter(biases)

    def logits(self, source: Source, outputs: Tensor, reading: Reading) -> Tensor:
        """Classify a source by its (n_slots, width) outputs. Shape: (n_items, n_classes)."""
        pieces = outputs[self.tensor(source.piece_slots)]
        scores = torch.einsum("pw,rkw->prk", pieces, self.role_weights) + self.role_biases
        return functional.pad(self._combine(scores, source, reading), (1, 0))

    def loss(self, lesson: Lesson, outputs: Tensor, reading: Reading) -> Tensor:
        logits = self.logits(lesson.source, outputs, reading)
        classes = self.tensor(self._right_classes(lesson, reading))
        return functional.cross_entropy(logits, classes, reduction="sum")

    @abstractmethod
    def _combine(self, scores: Tensor, source: Source, reading: Reading) -> Tensor:
        """Turn (n_pieces, n_roles, 2) scores into (n_items, n_classes - 1) logits."""

    @abstractmethod
    def _right_classes(self, lesson: Lesson, reading: Reading) -> Ints:
        """Shape: (n_items,)."""


class Tagger(Baseline):
    """NST (Du and Cardie 2020). Each piece is O, or a role's B (2r + 1) or I (2r + 2)."""

    def _combine(self, scores: Tensor, source: Source, reading: Reading) -> Tensor:
        return scores.flatten(1)

    def _right_classes(self, lesson: Lesson, reading: Reading) -> Ints:
        tags = np.zeros(len(lesson.source.pieces), dtype=np.int64)
        # Tags cannot nest, so the longest mention is written last.
        for role, first, last in sorted(lesson.mentions, key=lambda item: item[2] - item[1]):
            tags[first : last + 1] = 2 * role + 2
            tags[first] = 2 * role + 1
        return tags


class SpanClassifier(Baseline):
    """DyGIE++'s span model (Wadden et al. 2019), linear as in the paper's Table 6.

    Each of `all_spans` gets a role (r + 1) or none, from its first and last piece.
    """

    def _combine(self, scores: Tensor, source: Source, reading: Reading) -> Tensor:
        firsts, lasts = map(self.tensor, all_spans(source, reading).T)
        return scores[firsts, :, 0] + scores[lasts, :, 1]

    def _right_classes(self, lesson: Lesson, reading: Reading) -> Ints:
        right = {(first, last): role + 1 for role, first, last in lesson.mentions}
        spans = all_spans(lesson.source, reading).tolist()
        return np.array([right.get((first, last), 0) for first, last in spans], dtype=np.int64)


NETWORKS: dict[str, type[Encoder]] = {"GTT": GTT, "NST": Tagger, "SpanClassifier": SpanClassifier}
