"""The model as Thinc sees it, and the registered architectures."""

from collections.abc import Callable, Sequence
from typing import Any, NoReturn

import srsly
from spacy.tokens import Doc
from thinc.api import Model, Optimizer, Shim, get_torch_default_device

from ..errors import InputError
from ..model import storage
from ..model.optimizer import Adam
from ..model.owner import Owner
from ..settings import DEFAULT_ENCODER, V2, V2_ENCODER, ModelConfig, Settings, overlay
from ..templates import Document

FillerModel = Model[list[Doc], list[Document]]
Section = dict[str, Any] | None

_FIRST_MENTIONS = {"learning": {"any_mention": False, "n_targets": 1}}


class _OwnerShim(Shim):
    """Passes on what Thinc does to a model."""

    def __init__(self, owner: Owner) -> None:
        super().__init__(None)
        self.owner = owner

    def predict(self, fwd_args: Sequence[Document]) -> list[Document]:
        return self.owner.predict(fwd_args)

    def finish_update(self, optimizer: Optimizer) -> None:
        """Step torch's AdamW with the settings of Thinc's optimizer.

        Thinc's own step would clip each tensor alone, and decay the biases.
        """
        if not (optimizer.b1 > 0 and optimizer.b2 > 0) or optimizer.use_radam:
            raise InputError(
                "The template filler learns with AdamW, but the optimizer is SGD or RAdam. "
                "Use Adam.v1, whose settings it follows."
            )
        betas = optimizer.b1, optimizer.b2
        self.owner.step(
            Adam(optimizer.learn_rate, betas, optimizer.eps, optimizer.L2, optimizer.grad_clip)
        )

    def to_device(self, device_type: str, device_id: int) -> None:
        self.owner.device = "cpu" if device_type == "cpu" else f"cuda:{device_id}"

    def to_bytes(self) -> bytes:
        extractor = self.owner.savable
        packed: bytes = srsly.msgpack_dumps(storage.to_files(extractor) if extractor else {})
        return packed

    def from_bytes(self, data: bytes) -> "_OwnerShim":
        if files := srsly.msgpack_loads(data):
            self.owner.hold(storage.from_files(self.owner.config, files))
        return self


def owner_of(model: FillerModel) -> Owner:
    [shim] = model.shims
    assert isinstance(shim, _OwnerShim)
    return shim.owner


def build_gtt(
    encoder: str = DEFAULT_ENCODER,
    reading: Section = None,
    learning: Section = None,
    decoding: Section = None,
) -> FillerModel:
    """Build `spacy_gtt.GTT.v1`. Nothing is loaded until it is needed."""
    return _build("GTT", {}, encoder, reading, learning, decoding)


def build_gtt_v2(
    encoder: str = V2_ENCODER,
    reading: Section = None,
    learning: Section = None,
    decoding: Section = None,
) -> FillerModel:
    """Build `spacy_gtt.GTT.v2`, which reads its schema beside the text and writes events."""
    return _build("GTT", V2, encoder, reading, learning, decoding)


def build_nst(
    encoder: str = DEFAULT_ENCODER,
    reading: Section = None,
    learning: Section = None,
    decoding: Section = None,
) -> FillerModel:
    """Build `spacy_gtt.NST.v1`, which tags each piece."""
    return _build("NST", _FIRST_MENTIONS, encoder, reading, learning, decoding)


def build_span_classifier(
    encoder: str = DEFAULT_ENCODER,
    reading: Section = None,
    learning: Section = None,
    decoding: Section = None,
) -> FillerModel:
    """Build `spacy_gtt.SpanClassifier.v1`, which classifies each span."""
    return _build("SpanClassifier", _FIRST_MENTIONS, encoder, reading, learning, decoding)


def _build(
    architecture: str,
    defaults: Settings,
    encoder: str,
    reading: Section,
    learning: Section,
    decoding: Section,
) -> FillerModel:
    given = {"reading": reading or {}, "learning": learning or {}, "decoding": decoding or {}}
    config = ModelConfig(encoder, overlay(defaults, given), architecture)
    config.recipe()  # A wrong setting is refused now, not when the model is first used.
    return Model("gtt", _forward, shims=[_OwnerShim(Owner(config, _usual_device))])


def _usual_device() -> str:
    return str(get_torch_default_device())


def _forward(
    model: FillerModel, docs: list[Doc], is_train: bool
) -> tuple[list[Document], Callable[[Any], NoReturn]]:
    def backprop(_: Any) -> NoReturn:
        raise NotImplementedError("GTT needs its targets to learn: use nlp.update.")

    documents = [Document(str(n), doc.text, origin=f"text {n}") for n, doc in enumerate(docs, 1)]
    return owner_of(model).predict(documents), backprop
