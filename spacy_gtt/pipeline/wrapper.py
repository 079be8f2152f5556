"""The extractor as a Thinc model."""

from collections.abc import Callable, Sequence
from dataclasses import fields
from typing import Any, NoReturn, TypeVar

import srsly
from spacy.tokens import Doc
from thinc.api import Model, Optimizer, Shim, get_torch_default_device

from ..errors import InputError, listed
from ..model import storage
from ..model.extractor import Extractor
from ..model.learner import Adam, Learner
from ..network.precision import choose_device
from ..settings import DEFAULT_ENCODER, Decoding, Learning, Reading, Recipe
from ..templates import Document, Template

_Group = TypeVar("_Group", Reading, Learning, Decoding)
_FIRST_MENTIONS = {"any_mention": False, "n_targets": 1}


class ExtractorShim(Shim):
    """Holds the extractor, once there is one, and the settings it runs with."""

    def __init__(self, recipe: Recipe) -> None:
        super().__init__(None)
        self.recipe = recipe
        self.precision = "auto"
        self.sep_factor: float | None = None
        self.device: str | None = None
        self.extractor: Extractor | None = None
        self._learner: Learner | None = None

    def hold(self, extractor: Extractor) -> None:
        """Take over an extractor, and move it to the device."""
        device = choose_device(self.device) if self.device else get_torch_default_device()
        extractor.network.to(device)
        extractor.weights_changed()
        self.extractor, self._learner = extractor, None

    @property
    def held(self) -> Extractor:
        if self.extractor is None:
            raise InputError("The model has no weights yet. Initialize or load it.")
        return self.extractor

    @property
    def learner(self) -> Learner:
        if self._learner is None:
            self._learner = Learner(self.held, self.precision)
        return self._learner

    def predict(self, fwd_args: Sequence[str]) -> list[Template]:
        return self.held.predict(fwd_args, self.precision, self.sep_factor)

    def backward(self, documents: Sequence[Document], dropout: float) -> float:
        return self.learner.backward(documents, dropout)

    def finish_update(self, optimizer: Optimizer) -> None:
        """Step torch's AdamW with the settings of Thinc's optimizer.

        Thinc's own step would clip each tensor alone, and decay the biases.
        """
        if self._learner is not None:
            betas = optimizer.b1, optimizer.b2
            self._learner.step(
                Adam(
                    optimizer.learn_rate,
                    betas,
                    optimizer.eps,
                    optimizer.L2,
                    optimizer.grad_clip,
                )
            )

    def to_device(self, device_type: str, device_id: int) -> None:
        self.move("cpu" if device_type == "cpu" else f"cuda:{device_id}")

    def move(self, device: str) -> None:
        self.device = device
        if self.extractor is not None:
            self.hold(self.extractor)

    def to_bytes(self) -> bytes:
        files = storage.to_files(self.extractor) if self.extractor else {}
        packed: bytes = srsly.msgpack_dumps(files)
        return packed

    def from_bytes(self, data: bytes) -> "ExtractorShim":
        if files := srsly.msgpack_loads(data):
            self.hold(storage.from_files(self.recipe, files))
        return self


def build_gtt(
    encoder: str = DEFAULT_ENCODER,
    reading: dict[str, Any] | None = None,
    learning: dict[str, Any] | None = None,
    decoding: dict[str, Any] | None = None,
) -> Model[list[Doc], list[Template]]:
    """Build `spacy_gtt.GTT.v1`. Nothing is loaded until it is initialized."""
    return _build("GTT", encoder, reading, learning, decoding)


def build_nst(
    encoder: str = DEFAULT_ENCODER,
    reading: dict[str, Any] | None = None,
    learning: dict[str, Any] | None = None,
    decoding: dict[str, Any] | None = None,
) -> Model[list[Doc], list[Template]]:
    """Build `spacy_gtt.NST.v1`, which tags each piece."""
    return _build("NST", encoder, reading, _FIRST_MENTIONS | (learning or {}), decoding)


def build_span_classifier(
    encoder: str = DEFAULT_ENCODER,
    reading: dict[str, Any] | None = None,
    learning: dict[str, Any] | None = None,
    decoding: dict[str, Any] | None = None,
) -> Model[list[Doc], list[Template]]:
    """Build `spacy_gtt.SpanClassifier.v1`, which classifies each span."""
    return _build("SpanClassifier", encoder, reading, _FIRST_MENTIONS | (learning or {}), decoding)


def _build(
    architecture: str,
    encoder: str,
    reading: dict[str, Any] | None,
    learning: dict[str, Any] | None,
    decoding: dict[str, Any] | None,
) -> Model[list[Doc], list[Template]]:
    recipe = Recipe(
        encoder,
        _settings(Reading, reading or {}),
        _settings(Learning, learning or {}),
        _settings(Decoding, decoding or {}),
        architecture,
    )
    return Model("gtt", _forward, shims=[ExtractorShim(recipe)])


def _settings(group: type[_Group], values: dict[str, Any]) -> _Group:
    types: dict[str, Any] = {item.name: item.type for item in fields(group)}
    section = group.__name__.lower()
    if unknown := [name for name in values if name not in types]:
        raise InputError(
            f"The model's {section} has no setting {listed(unknown)}. Its settings "
            f"are {listed(types)}."
        )
    for name, value in values.items():
        kind = {float: int | float, int: int, bool: bool}.get(types[name], object)
        if not isinstance(value, kind):
            raise InputError(
                f"The model's {section}.{name} must be of the type "
                f"{types[name].__name__}, but is {value!r}."
            )
    return group(**values)


def _forward(
    model: Model[list[Doc], list[Template]], docs: list[Doc], is_train: bool
) -> tuple[list[Template], Callable[[Any], NoReturn]]:
    def backprop(_: Any) -> NoReturn:
        raise NotImplementedError("GTT needs its targets to learn: use nlp.update.")

    return model.shims[0].predict([doc.text for doc in docs]), backprop
