"""The `gtt_template_filler` pipeline component."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, Self

import torch
from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.tokens import Doc
from spacy.training import Example, validate_examples, validate_get_examples
from spacy.util import minibatch
from spacy.vocab import Vocab
from thinc.api import Optimizer

from ..errors import warn
from ..formats.options import Wanted
from ..formats.records import check_role
from ..model.owner import Owner
from ..network.precision import check_precision
from ..schema import Schema
from ..settings import Decoding
from ..templates import Document
from . import saving
from .extensions import register_extensions
from .files import read_annotated
from .starting import load_source
from .storage import read_document, write_document
from .wrapper import FillerModel, owner_of

Roles = Sequence[str] | Mapping[str, str]
Events = Mapping[str, Roles]

_PROCESS = os.getpid()


class TemplateFiller(TrainablePipe):
    """Fills `doc._.template`, `doc._.templates` and `doc.spans[spans_key]`."""

    def __init__(
        self,
        vocab: Vocab,
        model: FillerModel,
        name: str,
        *,
        spans_key: str,
        pretrained: str | None,
        precision: str,
        sep_factor: float | None,
        device: str | None,
        scorer: Callable[..., dict[str, Any]] | None,
        roles: Roles | None = None,
        events: Events | None = None,
    ) -> None:
        super().__init__(vocab, model, name)
        register_extensions()
        self.spans_key, self.scorer = spans_key, scorer
        self.owner.pretrained, self.owner.device = pretrained, device
        self.precision, self.sep_factor = precision, sep_factor
        self.ask(roles, events)
        self.configured = saving.settings_of(self)

    @property
    def owner(self) -> Owner:
        return owner_of(self.model)

    @property
    def pretrained(self) -> str | None:
        return self.owner.pretrained

    @property
    def precision(self) -> str:
        return self.owner.precision

    @precision.setter
    def precision(self, value: str) -> None:
        self.owner.precision = check_precision(value)

    @property
    def sep_factor(self) -> float | None:
        """Lower finds more, and higher errs less. None is the model's tuned value."""
        return self.owner.sep_factor

    @sep_factor.setter
    def sep_factor(self, value: float | None) -> None:
        self.owner.sep_factor = None if value is None else Decoding(value).sep_factor

    @property
    def roles(self) -> Mapping[str, str] | None:
        """The roles that were asked for, with their wordings. Assigning them ends `events`."""
        return dict(self.owner.asked.roles) if self.owner.asked else None

    @roles.setter
    def roles(self, value: Roles | None) -> None:
        self.ask(value, None)

    @property
    def events(self) -> Events | None:
        """The event types that were asked for, with their roles. They replace `roles`."""
        asked = self.owner.asked
        if asked is None or not asked.events:
            return None
        return {name: list(own) for name, own in asked.events.items()}

    @events.setter
    def events(self, value: Events | None) -> None:
        self.ask(None, value)

    def ask(self, roles: Roles | None, events: Events | None) -> None:
        """Fill these in place of the model's own. Beside `events`, `roles` gives wordings."""
        schema = Schema.parse(roles, events)
        for role in schema.roles:
            check_role(role)
        self.owner.asked = schema if schema.roles else None

    @property
    def labels(self) -> tuple[str, ...]:
        """The roles, in the model's order."""
        return tuple(self.owner.schema.roles)

    @property
    def label_data(self) -> list[str]:
        return list(self.labels)

    def add_label(self, label: str) -> int:
        """Add a role to those that the model has."""
        check_role(label)
        is_new = label not in self.labels
        self.owner.add_roles([label])
        return int(is_new)

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        labels: list[str] | None = None,
        cues: dict[str, str] | None = None,
        source: str | None = None,
        data: Path | None = None,
    ) -> None:
        """Begin a new model if any example is annotated, or if roles were added.

        `labels` come first among the roles, and the examples supply the others. `cues`
        replaces the names of roles with better wordings. `source` is a saved pipeline or a
        ready model to start from. `data` is an annotated file that joins the examples, of
        which spaCy shows only the first hundred if the corpus is streamed.
        """
        validate_get_examples(get_examples, "TemplateFiller.initialize")
        for label in labels or ():
            check_role(label)
        documents = self._documents(get_examples())
        if data:
            documents += read_annotated(Path(data), Wanted(partial=True))
        if any(document.template for document in documents):
            start = load_source(source, self.owner.config) if source else None
            self.owner.start(documents, labels or [], cues or {}, start)
        else:
            self.owner.start_later(labels or [])

    def predict(self, docs: Iterable[Doc]) -> list[Document]:
        """Find each Doc's template and events, without changing the Docs."""
        if os.getpid() != _PROCESS and torch.get_num_threads() > 1:
            # A forked process hangs in the thread pool that it inherited.
            torch.set_num_threads(1)
        documents: list[Document] = self.model.predict(list(docs))
        return documents

    def set_annotations(self, docs: Iterable[Doc], scores: Sequence[Document]) -> None:
        for doc, document in zip(docs, scores, strict=True):
            write_document(doc, document, self.spans_key)

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        """Fill Docs in batches. The error handler gets the Docs that fail, not their batch."""
        for docs in minibatch(stream, batch_size):
            yield from self._fill(docs)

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
        losses[self.name] += self.owner.backward(documents, drop)
        if sgd:
            self.finish_update(sgd)
        return losses

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        if self.scorer is None:
            return {}
        return self.scorer(examples, **(kwargs | {"spans_key": self.spans_key}))

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return saving.to_bytes(self, "model" not in exclude)

    def from_bytes(self, bytes_data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        saving.from_bytes(self, bytes_data, "model" not in exclude)
        return self

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        """Save the whole model, so that it opens with no network and no cache."""
        saving.to_disk(self, Path(path), "model" not in exclude)

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        saving.from_disk(self, Path(path), "model" not in exclude)
        return self

    def _fill(self, docs: list[Doc]) -> Iterator[Doc]:
        try:
            self.set_annotations(docs, self.predict(docs))
        except Exception as error:
            if len(docs) == 1:
                self.get_error_handler()(self.name, self, docs, error)
                return
        else:
            yield from docs
            return
        for half in (docs[: len(docs) // 2], docs[len(docs) // 2 :]):
            yield from self._fill(half)

    def _documents(self, examples: Iterable[Example]) -> list[Document]:
        found = (read_document(example.reference, self.spans_key) for example in examples)
        return [document for document in found if document is not None]
