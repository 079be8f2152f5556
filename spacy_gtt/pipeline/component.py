"""The `gtt_template_filler` pipeline component."""

import multiprocessing
import os
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any, Self

import torch
from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.tokens import Doc
from spacy.training import Example, validate_examples, validate_get_examples
from spacy.vocab import Vocab
from thinc.api import Model, Optimizer

from ..errors import InputError, listed, warn
from ..formats.records import check_role
from ..model import storage
from ..model.extractor import Extractor
from ..model.ready import load_ready, ready_roles
from ..network.precision import check_precision
from ..settings import Decoding
from ..templates import Document, Template, roles_of
from .extensions import read_template, register_extensions, write_template
from .starting import default_cue, start_model
from .wrapper import ExtractorShim

# Marks a component saved before training, so that lost files are not mistaken for one.
_UNTRAINED = "untrained"


class TemplateFiller(TrainablePipe):
    """Fills `doc._.template` and `doc.spans[spans_key]`.

    Its settings come from the config alone, so `spacy.load(config=...)` can change them.
    """

    def __init__(
        self,
        vocab: Vocab,
        model: Model[list[Doc], list[Template]],
        name: str,
        *,
        spans_key: str,
        pretrained: str | None,
        precision: str,
        sep_factor: float | None,
        device: str | None,
        scorer: Callable[..., dict[str, Any]] | None,
    ) -> None:
        super().__init__(vocab, model, name)
        register_extensions()
        self.spans_key = spans_key
        self.pretrained = pretrained
        self.scorer = scorer
        self.sep_factor = sep_factor
        check_precision(precision)
        self.shim.precision, self.shim.device = precision, device
        self._added_roles: list[str] = []
        self._process = os.getpid()

    @property
    def shim(self) -> ExtractorShim:
        shim: ExtractorShim = self.model.shims[0]
        return shim

    @property
    def sep_factor(self) -> float | None:
        """Lower finds more, and higher errs less. None is the model's tuned value."""
        return self.shim.sep_factor

    @sep_factor.setter
    def sep_factor(self, value: float | None) -> None:
        self.shim.sep_factor = None if value is None else Decoding(value).sep_factor

    @property
    def labels(self) -> tuple[str, ...]:
        """The roles, in the model's order."""
        if self.shim.extractor is not None:
            return self.shim.extractor.roles
        return tuple(self._added_roles) or self._ready_roles()

    @property
    def label_data(self) -> list[str]:
        return list(self.labels)

    def add_label(self, label: str) -> int:
        """Add a role. A trained model can take more."""
        check_role(label)
        extractor = self.shim.extractor
        if label in (extractor.roles if extractor else self._added_roles):
            return 0
        if extractor is None:
            self._added_roles.append(label)
        else:
            extractor.set_cues(extractor.cues | {label: default_cue(label)})
            self.shim.hold(extractor)  # A baseline has new weights to learn.
        return 1

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        labels: list[str] | None = None,
        cues: dict[str, str] | None = None,
        source: str | None = None,
    ) -> None:
        """Start from the encoder if any example is annotated.

        `labels` come first among the roles, and the examples supply the others. `cues`
        replaces the names of roles with better words for them. `source` is a saved
        pipeline or a ready model to start from instead.
        """
        validate_get_examples(get_examples, "TemplateFiller.initialize")
        for label in labels or ():
            self.add_label(label)
        documents = self._documents(get_examples())
        if found := roles_of(document.template for document in documents):
            roles = list(dict.fromkeys([*self._added_roles, *(labels or ()), *found]))
            self._start(roles, documents, cues or {}, source)

    def predict(self, docs: Iterable[Doc]) -> list[Template]:
        """Fill a template for each Doc, without changing the Docs."""
        if os.getpid() != self._process and multiprocessing.parent_process():
            # A forked worker hangs in the thread pool that it inherited.
            torch.set_num_threads(1)
        self.load_extractor()
        templates: list[Template] = self.model.predict(list(docs))
        return templates

    def set_annotations(self, docs: Iterable[Doc], scores: Sequence[Template]) -> None:
        for doc, template in zip(docs, scores, strict=True):
            write_template(doc, template, self.spans_key)

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        """Learn from the examples whose reference has a template."""
        losses = {} if losses is None else losses
        losses.setdefault(self.name, 0.0)
        examples = list(examples)
        validate_examples(examples, "TemplateFiller.update")
        documents = self._documents(examples)
        if not documents:
            if examples:
                warn(f"No example of a batch has doc.spans[{self.spans_key!r}] to learn.")
            return losses
        if self.shim.extractor is None and self._added_roles and not self._is_ready():
            self._start(self._added_roles, documents, {}, None)
        roles = self.load_extractor().roles
        filled = {r for item in documents for r, found in item.template.items() if found}
        if unknown := sorted(filled - set(roles)):
            raise InputError(
                f"The examples fill {listed(unknown)}, but the model's roles are "
                f"{listed(roles)}. Initialize it with these examples, or call add_label."
            )
        losses[self.name] += self.shim.backward(documents, drop)
        if sgd:
            self.finish_update(sgd)
        return losses

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        if self.scorer is None:
            return {}
        return self.scorer(examples, **(kwargs | {"spans_key": self.spans_key}))

    def load_extractor(self) -> Extractor:
        """Return the model. If there is none yet, that is the ready one."""
        if self.shim.extractor is None:
            if not self.pretrained or not self._is_ready():
                raise InputError(
                    f"The component {self.name!r} is not trained, and no ready model "
                    f"has its encoder ({self.shim.recipe.encoder}) and roles "
                    f"({listed(self._added_roles) or 'none set'}) under pretrained = "
                    f"{self.pretrained!r}. Train it, or load a trained pipeline."
                )
            self.shim.hold(load_ready(self.pretrained, self.shim.recipe))
        return self.shim.held

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return b"" if "model" in exclude or not self._savable() else self.shim.to_bytes()

    def from_bytes(self, bytes_data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        if bytes_data and "model" not in exclude:
            self.shim.from_bytes(bytes_data)
        return self

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        """Save the whole model, so that it opens with no network and no cache."""
        Path(path).mkdir(parents=True, exist_ok=True)
        if "model" not in exclude and self._savable():
            storage.save(self.shim.held, Path(path))
            (Path(path) / _UNTRAINED).unlink(missing_ok=True)
        else:
            (Path(path) / _UNTRAINED).touch()

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        if "model" not in exclude and not (Path(path) / _UNTRAINED).exists():
            self.shim.hold(storage.load(self.shim.recipe, Path(path)))
        return self

    def _savable(self) -> bool:
        if self._is_ready():
            self.load_extractor()
        return self.shim.extractor is not None

    def _ready_roles(self) -> tuple[str, ...]:
        return ready_roles(self.pretrained, self.shim.recipe) if self.pretrained else ()

    def _is_ready(self) -> bool:
        if self.shim.extractor is not None:
            return False
        roles = self._ready_roles()
        return bool(roles) and set(self._added_roles or roles) == set(roles)

    def _start(
        self,
        roles: Sequence[str],
        documents: Sequence[Document],
        cues: dict[str, str],
        source: str | None,
    ) -> None:
        texts = [document.text for document in documents]
        self.shim.hold(start_model(self.shim.recipe, roles, cues, texts, source))

    def _documents(self, examples: Iterable[Example]) -> list[Document]:
        return [
            Document("", example.reference.text, template)
            for example in examples
            if (template := read_template(example.reference, self.spans_key)) is not None
        ]
