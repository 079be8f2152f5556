"""Gradients and optimiser steps for an extractor."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from math import ceil
from random import Random, getrandbits

import torch
from torch import Tensor

from ..errors import warn
from ..network.baselines import Baseline
from ..network.dropout import seeded_dropout
from ..network.gtt import GTT
from ..network.loss import joint_pass, lesson_logits, pointer_loss, token_loss
from ..network.low_rank import add_low_rank
from ..network.precision import choose_dtype, choose_precision
from ..network.threads import count_workers, spread
from ..pieces.targets import Lesson, count_slots, make_lesson
from ..schema import Schema
from ..templates import Document
from .extractor import Extractor, check_length
from .optimizer import Adam, Optimizer

# Slots in one backward pass, which bounds memory whatever the batch holds.
_PASS_SLOTS = {"cpu": 2048, "cuda": 16384}
# Adam moves each weight by about the rate, so a layer's outputs move by rate times width.
_RUINOUS = 0.3

_Result = tuple[float, Sequence[Tensor]]
"""A loss, and its gradient for each parameter."""


class Learner:
    """Trains an extractor's network in place."""

    def __init__(self, extractor: Extractor, precision: str = "auto") -> None:
        self.extractor = extractor
        network, learning = extractor.network, extractor.recipe.learning
        self.dtype = network.dtype = choose_dtype(precision, network.device)
        network.embeddings.words.requires_grad_(not learning.freeze_words)
        if learning.low_rank:
            add_low_rank(network, learning.low_rank, self.dtype)
        is_float32 = self.dtype == torch.float32
        self._is_int8 = (
            learning.low_rank > 0 and is_float32 and choose_precision(precision, network) == "int8"
        )
        if self._is_int8:
            from ..network.int8 import quantize_frozen

            quantize_frozen(network, extractor.sample())
        self._matrix_width = learning.low_rank or network.shape.width
        self.parameters = {
            name: value for name, value in network.named_parameters() if value.requires_grad
        }
        self.optimizer = Optimizer(self.parameters, learning.orthogonal)

    def lessons(
        self, document: Document, random: Random, schema: Schema | None = None
    ) -> list[Lesson]:
        """Ask a placed document for this schema, or else for the model's own."""
        recipe, schema = self.extractor.recipe, schema or self.extractor.schema
        if recipe.learning.partial:
            chosen = dict(document.all_cats)
            choices = {name: own for name, own in schema.choices.items() if name in chosen}
            schema = replace(schema.only(document.template), choices=choices)
        [sources] = self.extractor.read([check_length(document).text], [schema])
        return [make_lesson(s, document, recipe.reading, recipe.learning, random) for s in sources]

    def backward(
        self, documents: Sequence[Document], dropout: float, schema: Schema | None = None
    ) -> float:
        """Add the gradient of the mean loss of some documents, and return that loss."""
        orders = Random(getrandbits(64))
        lessons = [lesson for item in documents for lesson in self.lessons(item, orders, schema)]
        return self.learn(lessons, 1 / max(len(documents), 1), dropout)

    def learn(self, lessons: Sequence[Lesson], weight: float, dropout: float) -> float:
        """Add the gradient of the lessons' weighted loss, and return that loss."""
        parameters = list(self.parameters.values())

        def differentiate(part: Sequence[Lesson]) -> _Result:
            try:
                loss = self._loss(part, dropout) * weight
                return loss.item(), torch.autograd.grad(loss, parameters, materialize_grads=True)
            except torch.OutOfMemoryError:
                if len(part) == 1:
                    raise
                loss = torch.zeros(())  # Lets go of the pass's tensors.
            (one, first), (other, second) = differentiate(part[::2]), differentiate(part[1::2])
            return one + other, [*map(torch.add, first, second)]

        total = 0.0
        for loss, gradients in self._map_passes(differentiate, lessons):
            total += loss
            for value, gradient in zip(parameters, gradients, strict=True):
                value.grad = gradient if value.grad is None else value.grad.add_(gradient)
        return total

    def _map_passes(
        self, differentiate: Callable[[Sequence[Lesson]], _Result], lessons: Sequence[Lesson]
    ) -> Iterable[_Result]:
        """An int8 product runs on one thread, so there the cores take a pass each."""
        if not self._is_int8:
            return map(differentiate, self._passes(lessons, 1))
        # The dropout inside torch's attention cannot be seeded for each worker.
        n_workers = 1 if self.extractor.recipe.learning.attention_dropout else count_workers()
        passes = self._passes(lessons, n_workers)
        first_seed = int(torch.randint(2**31, ()))

        def work(index: int) -> _Result:
            with seeded_dropout(first_seed + index):
                return differentiate(passes[index])

        return spread(work, range(len(passes)), n_workers)

    def _passes(self, lessons: Sequence[Lesson], n_workers: int) -> list[list[Lesson]]:
        """Share lessons out evenly, in as few passes for each worker as memory allows."""
        budget = _PASS_SLOTS[self.extractor.network.device.type]
        count = n_workers * ceil(count_slots(lessons) / budget / n_workers)
        passes: list[list[Lesson]] = [[] for _ in range(min(count, len(lessons)))]
        for lesson in sorted(lessons, key=lambda one: count_slots([one]), reverse=True):
            min(passes, key=count_slots).append(lesson)
        return passes

    def step(self, adam: Adam) -> None:
        """Apply and clear the gradients."""
        if adam.learn_rate * self._matrix_width > _RUINOUS:
            warn(
                "The learning rate is high enough to undo the encoder's pretraining, as "
                "spaCy's default of 0.001 does. Use about 5e-5 for BERT-base."
            )
        self.optimizer.step(adam)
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

    def _loss(self, lessons: Sequence[Lesson], dropout: float) -> Tensor:
        network, recipe = self.extractor.network, self.extractor.recipe
        rates = dropout, recipe.learning.attention_dropout
        mixed = torch.autocast(network.device.type, torch.bfloat16, self.dtype != torch.float32)
        if isinstance(network, Baseline):
            with mixed:
                encoded = network.encode([lesson.source for lesson in lessons], *rates)
            pairs = zip(lessons, encoded, strict=True)
            return torch.stack([network.loss(*pair, recipe.reading) for pair in pairs]).sum()
        assert isinstance(network, GTT)
        with mixed:
            outputs = joint_pass(network, lessons, *rates)
        losses = []
        for lesson, (source, target) in zip(lessons, outputs, strict=True):
            logits = lesson_logits(network, lesson, source, target)
            losses.append(pointer_loss(network, lesson, logits))
            if weight := recipe.learning.token_loss:
                losses.append(weight * token_loss(network, lesson, source))
        return torch.stack(losses).sum()
