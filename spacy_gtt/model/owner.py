"""The one object that knows whether there is a model, where it comes from, and how it runs."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace

from ..errors import InputError, listed, warn
from ..network.precision import choose_device
from ..schema import UNTYPED, Schema
from ..settings import ModelConfig
from ..templates import Document
from .extractor import Extractor
from .learner import Learner
from .optimizer import Adam
from .ready import GENERAL, Ready
from .starting import from_encoder

_SCALE_SAMPLE = 8


class Owner:
    """Holds a trained or loaded model of its own, or else loads a ready one when it is needed."""

    def __init__(self, config: ModelConfig, usual_device: Callable[[], str]) -> None:
        self.config = config
        self.pretrained: str | None = None
        self.precision = "auto"
        self.sep_factor: float | None = None
        self.asked: Schema | None = None
        """The roles or events to fill in place of the model's own."""
        self.added: list[str] = []
        """Roles that were added before the model was there to take them."""
        self.starts_afresh = False
        """Whether training is to start from the encoder, with the added roles alone."""
        self._device: str | None = None
        self._usual_device = usual_device
        self._own: Extractor | None = None
        self._ready: dict[str, Extractor] = {}
        self._learner: Learner | None = None

    @property
    def device(self) -> str | None:
        return self._device

    @device.setter
    def device(self, name: str | None) -> None:
        self._device = name
        for extractor in filter(None, [self._own, *self._ready.values()]):
            self._place(extractor)

    @property
    def schema(self) -> Schema:
        """What a prediction fills. Finding it out loads no weights."""
        ready = self._ready_choice()
        known = ready.schema if ready else self._own.schema if self._own else Schema()
        return (self.asked.worded(known.roles) if self.asked else known).adding(self.added)

    @property
    def extractor(self) -> Extractor:
        """The model that predicts."""
        if ready := self._ready_choice():
            if ready.name not in self._ready:
                if self._own:
                    warn(f"The loaded model fills only its own roles, so {GENERAL} fills these.")
                config = self.config if ready.fits(self.config) else ModelConfig()
                self._ready = {ready.name: self._place(ready.load(config))}
            return self._ready[ready.name]
        if self._own is None:
            raise InputError(
                f"The template filler is not trained, and no ready model has its encoder "
                f"({self.config.encoder}) and roles ({listed(self.added) or 'none set'}) under "
                f"pretrained = {self.pretrained!r}. Train it, or load a trained pipeline."
            )
        return self._own

    @property
    def savable(self) -> Extractor | None:
        """The model to save, so that it opens with no network. Its own is never given up."""
        return self._own or (self.extractor if self._ready_choice() else None)

    def hold(self, extractor: Extractor) -> None:
        """Make an extractor the owner's own, with the roles that were added."""
        self._own, self._ready = self._place(extractor), {}
        self.starts_afresh, self._learner = False, None
        self.add_roles(())

    def add_roles(self, roles: Iterable[str]) -> None:
        self.added = list(dict.fromkeys([*self.added, *roles]))
        if self._own and self.added and not self.asked:
            self._own.set_schema(self._own.schema.adding(self.added))
            self.added, self._learner = [], None  # A baseline has new weights to learn.

    def start(
        self,
        documents: Sequence[Document],
        first_roles: Sequence[str],
        wordings: Mapping[str, str],
        source: Extractor | None,
    ) -> None:
        """Begin a new model for annotated documents: from `source`, or else from the encoder.

        A ready model that reads its schema takes the encoder's place if it was asked for.
        """
        found, first = Schema.of(documents), Schema().adding([*self.added, *first_roles])
        schema = self.asked or replace(found, roles={**first.roles, **found.roles})
        if unknown := [role for role in wordings if role not in schema.roles]:
            raise InputError(
                f"There are cues for {listed(unknown)}, but the roles are {listed(schema.roles)}. "
                "Correct or remove those cues."
            )
        self._own, self._ready = None, {}
        if source is None and (ready := self._ready_choice()) and ready.reads_schema:
            source = self.extractor
        texts = [document.text for document in documents[:_SCALE_SAMPLE]]
        extractor = source or from_encoder(self.config, texts)
        schema = schema.worded({**extractor.schema.roles, **wordings})
        extractor.set_schema(schema if extractor.recipe.learning.events else Schema(schema.roles))
        self.hold(extractor)

    def start_later(self, roles: Iterable[str]) -> None:
        """Add roles. Unless they are the ready model's, the first update begins a new model."""
        self.add_roles(roles)
        if self.added and not self._own and not self.asked and (ready := self._ready_choice()):
            self.starts_afresh = not ready.reads_schema and set(self.added) != set(
                ready.schema.roles
            )

    def predict(self, documents: Sequence[Document]) -> list[Document]:
        extractor, schema = self.extractor, self.schema
        if not schema.roles:
            raise InputError(
                "This model has no roles of its own. Name them with the setting roles or "
                "events, or with --roles, --event or --schema."
            )
        return extractor.predict(documents, schema, self.precision, self.sep_factor)

    @property
    def learner(self) -> Learner:
        """Training makes a ready model the owner's own."""
        if self._learner is None or self._learner.extractor is not self.extractor:
            extractor = self.extractor
            extractor.set_schema(self.schema)
            self.hold(extractor)
            self._learner = Learner(extractor, self.precision)
        return self._learner

    def backward(self, documents: Sequence[Document], dropout: float) -> float:
        """Add the gradient of some annotated documents, and return their mean loss."""
        if self._own is None and self.added and not self._ready_choice():
            self.start(documents, [], {}, None)
        learner, schema = self.learner, self.schema
        _check_known(documents, schema)
        return learner.backward(documents, dropout, schema)

    def step(self, adam: Adam) -> None:
        if self._learner is not None:
            self._learner.step(adam)

    def _ready_choice(self) -> Ready | None:
        """Say which ready model predicts, if the owner's own does not."""
        if self._own:
            reads_schema = self._own.recipe.reading.prefix
            return Ready.named(GENERAL) if self.asked and not reads_schema else None
        if self.pretrained is None or self.starts_afresh:
            return None
        ready = Ready.named(self.pretrained)
        if self.asked and not ready.reads_schema:
            ready = Ready.named(GENERAL)
        return ready if ready.fits(self.config) else None

    def _place(self, extractor: Extractor) -> Extractor:
        device = choose_device(self._device or self._usual_device())
        if extractor.network.device != device:
            extractor.network.to(device)
            extractor.weights_changed()
            self._learner = None
        return extractor


def _check_known(documents: Sequence[Document], schema: Schema) -> None:
    filled = {role for item in documents for role, found in item.template.items() if found}
    types = {event.type or UNTYPED for item in documents for event in item.events or ()}
    if unknown := sorted(filled - set(schema.roles)):
        raise InputError(
            f"The examples fill {listed(unknown)}, but the model's roles are "
            f"{listed(schema.roles)}. Initialize it with these examples, or call add_label."
        )
    if schema.events and (unknown := sorted(types - set(schema.events))):
        raise InputError(
            f"The examples have events of the types {listed(unknown)}, but the model's are "
            f"{listed(schema.events)}. Initialize it with these examples, or set its events."
        )
