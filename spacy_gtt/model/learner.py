"""Gradients and optimiser steps for an extractor."""

import random
from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor

from ..errors import warn
from ..network.baselines import Baseline
from ..network.cache import encode
from ..network.loss import joint_pass, lesson_logits, pointer_loss, token_loss
from ..network.low_rank import add_low_rank
from ..network.precision import choose_dtype
from ..pieces.targets import Lesson, make_lesson
from ..pieces.windows import batch_by_slots
from ..templates import Document
from .extractor import Extractor

# Slots in one backward pass, which bounds memory whatever the batch holds.
_PASS_SLOTS = {"cpu": 2048, "cuda": 16384}
_SELF_LOGIT = 25.0
# Adam moves each weight by about the rate, so a layer's outputs move by rate times width.
_RUINOUS = 0.3


@dataclass(frozen=True)
class Adam:
    """The settings of one AdamW step."""

    learn_rate: float
    betas: tuple[float, float] = (0.9, 0.999)
    epsilon: float = 1e-8
    weight_decay: float = 0.01
    max_norm: float = 1.0


@torch.no_grad()
def fit_logit_scale(extractor: Extractor, texts: Sequence[str]) -> None:
    """Scale logits to the encoder's outputs, whose raw products saturate a softmax."""
    sources = [source for text in texts for source in extractor.read(text)[:1]]
    network = extractor.network
    if sources and extractor.recipe.learning.scale_logits:
        pairs = zip(sources, encode(network, sources), strict=True)
        pieces = torch.cat([out[network.tensor(s.piece_slots)] for s, out in pairs])
        network.logit_scale = _SELF_LOGIT / pieces.square().sum(-1).mean().item()
        extractor.weights_changed()


class Learner:
    """Trains an extractor's network in place."""

    def __init__(self, extractor: Extractor, precision: str = "auto") -> None:
        self.extractor = extractor
        network, learning = extractor.network, extractor.recipe.learning
        self.dtype = choose_dtype(precision, network.device)
        network.embeddings.words.requires_grad_(not learning.freeze_words)
        if learning.low_rank:
            add_low_rank(network, learning.low_rank, self.dtype)
        self._matrix_width = learning.low_rank or network.shape.width
        self.parameters = {
            name: value for name, value in network.named_parameters() if value.requires_grad
        }
        matrices = [value for value in self.parameters.values() if value.ndim > 1]
        vectors = [value for value in self.parameters.values() if value.ndim == 1]
        self._optimizer = torch.optim.AdamW(matrices, fused=True)
        self._optimizer.add_param_group({"params": vectors, "weight_decay": 0.0})

    def backward(self, documents: Sequence[Document], dropout: float) -> float:
        """Add the gradient of the mean loss of some documents, and return that loss."""
        extractor, recipe = self.extractor, self.extractor.recipe
        orders = random.Random(random.getrandbits(64))
        lessons = [
            make_lesson(
                source,
                document.template,
                extractor.roles,
                recipe.reading,
                recipe.learning,
                orders,
            )
            for document in documents
            for source in extractor.read(document.text)
        ]
        lessons.sort(key=lambda lesson: len(lesson.source))
        budget = _PASS_SLOTS.get(extractor.network.device.type, _PASS_SLOTS["cpu"])
        total = 0.0
        for batch in batch_by_slots((len(item.source) for item in lessons), budget):
            loss = self._loss(lessons[batch], dropout) / len(documents)
            loss.backward()
            total += loss.item()
        return total

    def step(self, adam: Adam) -> None:
        """Apply and clear the gradients. The norm is clipped over all of them."""
        if adam.learn_rate * self._matrix_width > _RUINOUS:
            warn(
                "The learning rate is high enough to undo the encoder's pretraining, as "
                "spaCy's default of 0.001 does. Use about 5e-5 for BERT-base."
            )
        if adam.max_norm:
            torch.nn.utils.clip_grad_norm_(self.parameters.values(), adam.max_norm)
        for group in self._optimizer.param_groups:
            group.update(lr=adam.learn_rate, betas=adam.betas, eps=adam.epsilon)
        self._optimizer.param_groups[0]["weight_decay"] = adam.weight_decay
        self._optimizer.step()
        self._optimizer.zero_grad()
        self.extractor.weights_changed()

    def weights(self) -> dict[str, Tensor]:
        """Copy the weights that training changes."""
        return {
            name: value.detach().to("cpu", copy=True) for name, value in self.parameters.items()
        }

    def set_weights(self, weights: dict[str, Tensor]) -> None:
        for name, value in self.parameters.items():
            value.detach().copy_(weights[name])
        self.extractor.weights_changed()

    def moments(self) -> dict[str, Tensor]:
        """Return the optimiser's state as flat, named tensors."""
        return {
            f"{index}/{kind}": value
            for index, state in self._optimizer.state_dict()["state"].items()
            for kind, value in state.items()
        }

    def set_moments(self, moments: dict[str, Tensor]) -> None:
        saved = self._optimizer.state_dict()
        for name, value in moments.items():
            index, kind = name.split("/")
            saved["state"].setdefault(int(index), {})[kind] = value
        self._optimizer.load_state_dict(saved)

    def _loss(self, lessons: Sequence[Lesson], dropout: float) -> Tensor:
        network, recipe = self.extractor.network, self.extractor.recipe
        rates = dropout, recipe.learning.attention_dropout
        mixed = torch.autocast(network.device.type, torch.bfloat16, self.dtype != torch.float32)
        if isinstance(network, Baseline):
            with mixed:
                encoded = encode(network, [lesson.source for lesson in lessons], (), *rates)
            pairs = zip(lessons, encoded, strict=True)
            return torch.stack([network.loss(*pair, recipe.reading) for pair in pairs]).sum()
        with mixed:
            outputs = joint_pass(network, lessons, *rates)
        losses = []
        for lesson, (source, target) in zip(lessons, outputs, strict=True):
            logits = lesson_logits(network, lesson, source, target)
            losses.append(pointer_loss(network, lesson, logits))
            if weight := recipe.learning.token_loss:
                losses.append(weight * token_loss(network, lesson, source))
        return torch.stack(losses).sum()
