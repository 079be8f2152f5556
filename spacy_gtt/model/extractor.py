"""Documents in, and the same documents out, with their templates and events."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

import torch

from ..decoding.drafts import Draft, Filler
from ..decoding.merging import merge_drafts, merge_forms
from ..decoding.sources import decode_sources
from ..errors import InputError
from ..network.baselines import Baseline
from ..network.encoder import Encoder
from ..network.precision import choose_precision, for_prediction
from ..pieces.cues import make_cues
from ..pieces.groups import split_schema
from ..pieces.tokenizer import PieceTokenizer
from ..pieces.windows import Source, read_sources
from ..schema import UNTYPED, Schema
from ..settings import Decoding, Recipe
from ..templates import Document, Entity, Event, Mention, Template
from .calibration import Tuned

MAX_CHARACTERS = 1_000_000
_SAMPLE_SCHEMA = Schema({"who": "person in charge", "when": "date", "cost": "amount paid"})
_SAMPLE_TEXT = """Re: order 4471 (urgent)
On Tuesday, 3 March 2020, Maria Lindqvist of Harbour Tools Ltd. told reporters in Oslo that the
firm had paid $2.5 million for two cranes, which were damaged by a storm. "Nobody was hurt," she
said, but police closed the road; it may not open before 10:30 tomorrow. Who will repair them?"""


def check_length(document: Document) -> Document:
    if len(document.text) > MAX_CHARACTERS:
        raise InputError(
            f"{document.where}: a text may have {MAX_CHARACTERS:,} characters, but this "
            f"one has {len(document.text):,}. Split it into several documents."
        )
    return document


@dataclass
class Extractor:
    """A network, with its tokenizer, its own schema and what was tuned on dev."""

    recipe: Recipe
    tokenizer: PieceTokenizer
    network: Encoder
    schema: Schema = field(default_factory=Schema)
    tuned: Tuned = field(default_factory=Tuned)

    def __post_init__(self) -> None:
        window, most = self.recipe.reading.window, self.network.shape.n_positions
        if window > most:
            raise InputError(
                f"The encoder has {most} positions, too few for a window of {window}. "
                "Lower the model's reading.window."
            )
        self._converted: dict[str, Encoder] = {}
        self.set_schema(self.schema)

    def __getstate__(self) -> dict[str, object]:
        # Weights that are laid out for this processor cannot be pickled.
        return vars(self) | {"_converted": {}}

    def set_schema(self, schema: Schema) -> None:
        """Change the model's own schema. No weight of GTT belongs to a role, so none is lost."""
        reading, n_roles = self.recipe.reading, len(schema.roles)
        if reading.sep_per_role and 4 * n_roles > reading.window:
            raise InputError(
                f"With sep_per_role, {n_roles} roles need a window of {4 * n_roles}. "
                "Raise the model's reading.window, or turn sep_per_role off."
            )
        n_cues = n_roles + len(schema.events) + sum(map(len, schema.choices.values()))
        if not reading.prefix and n_cues > self.network.shape.n_positions:
            raise InputError(
                f"The encoder has {self.network.shape.n_positions} positions, too few for "
                f"{n_cues} roles. Use fewer, or spacy_gtt.GTT.v2, which asks them in groups."
            )
        if isinstance(self.network, Baseline):
            self.network.change_roles(list(self.schema.roles), list(schema.roles))
            self.weights_changed()
        self.schema = schema

    def weights_changed(self) -> None:
        """Forget the copies of the network that were converted for prediction."""
        self._converted.clear()

    def converted(self, precision: str) -> Encoder:
        """Return the network as it predicts, converting it on first use."""
        precision = choose_precision(precision, self.network)
        if precision not in self._converted:
            self._converted = {precision: for_prediction(self.network, precision, self.sample())}
        return self._converted[precision]

    def sample(self) -> list[Source]:
        """Read an ordinary text, from which int8 takes the usual sizes of activations."""
        return self.read([_SAMPLE_TEXT], [_SAMPLE_SCHEMA])[0]

    def read(self, texts: Sequence[str], schemas: Sequence[Schema]) -> list[list[Source]]:
        """Return each text's sources: one for each stretch and each group of its schema."""
        reading, tokenizer = self.recipe.reading, self.tokenizer
        results, previous, cues = [], None, []
        for pieces, schema in zip(tokenizer.split(texts, reading), schemas, strict=True):
            if schema is not previous:
                groups = split_schema(schema) if reading.prefix else [schema]
                cues = [make_cues(tokenizer, group, reading) for group in groups if group.roles]
            results.append(
                [source for own in cues for source in read_sources(pieces, own, reading)]
            )
            previous = schema
        return results

    def decoding(self, sep_factor: float | None = None) -> Decoding:
        """Return the settings to predict with: this factor, else the tuned, else the config's."""
        base = self.recipe.decoding
        return replace(
            base,
            sep_factor=sep_factor or self.tuned.sep_factor or base.sep_factor,
            event_factor=self.tuned.event_factor or base.event_factor,
        )

    def predict(
        self,
        documents: Sequence[Document],
        schema: Schema | None = None,
        precision: str = "auto",
        sep_factor: float | None = None,
    ) -> list[Document]:
        """Replace each document's annotations with the model's."""
        schemas = [schema or self.schema] * len(documents)
        [drafts] = self.decode(documents, [self.decoding(sep_factor)], schemas, precision)
        return [*map(self.fill, documents, drafts, schemas)]

    @torch.no_grad()
    def decode(
        self,
        documents: Sequence[Document],
        decodings: Sequence[Decoding],
        schemas: Sequence[Schema],
        precision: str,
    ) -> list[list[Draft]]:
        """Encode once, and return each decoding's draft of each document."""
        sources = self.read([check_length(item).text for item in documents], schemas)
        queue = [source for own in sources for source in own]
        drafts = iter(
            decode_sources(self.converted(precision), queue, self.recipe.reading, decodings)
        )
        parts = [[next(drafts) for _ in own] for own in sources]
        return [
            [merge_drafts([part[index] for part in own], decoding.repeats) for own in parts]
            for index, decoding in enumerate(decodings)
        ]

    def fill(self, document: Document, draft: Draft, schema: Schema) -> Document:
        """Annotate a document with a draft, and score what is in it."""
        whole = merge_forms(draft.forms, self.recipe.decoding.repeats)
        events = tuple(
            Event(
                self._template(form.fillers, schema.events[form.type]),
                None if form.type == UNTYPED else form.type,
                self.tuned.event_calibration(form),
                form.cats,
            )
            for form in draft.forms
            if form.type is not None
        )
        return replace(
            document,
            template=self._template(whole.fillers, schema.roles),
            events=events if schema.events else None,
            cats={} if schema.events else whole.cats,
            doubt=round(draft.mistakes / (1 + draft.mistakes), 4),
        )

    def _template(self, fillers: Sequence[Filler], roles: Iterable[str]) -> Template:
        entities: dict[str, list[Entity]] = {role: [] for role in roles}
        for item in fillers:
            score = self.tuned.calibration(item)
            entities[item.role].append((Mention(item.text, item.start, item.end, score),))
        return {role: tuple(found) for role, found in entities.items()}
