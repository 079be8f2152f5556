"""Fit a training config to a user's data."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from math import ceil, sqrt
from pathlib import Path
from typing import Any, Self

from spacy.util import load_config
from thinc.api import Config

from ..decoding.constraints import comparable, is_repeat
from ..model.encoders import load_encoder
from ..model.ready import GENERAL, ready_names
from ..network.layers import Shape
from ..pieces.tokenizer import PieceTokenizer
from ..pipeline.starting import load_source, saved_component
from ..schema import Schema
from ..settings import FACTORY, V2, Decoding, ModelConfig, Recipe, Repeats, overlay
from ..templates import Document, Entity

_PIECES_PER_STEP = 2000
_N_EVALUATIONS = 3
_WARM_UP = 0.06
# Training all weights, from an encoder or from a model that knows only its own roles.
_PIECES_PER_RUN = 1_200_000
_FEWEST_EPOCHS, _MOST_EPOCHS, _FEWEST_STEPS = 4, 15, 150
# Training a low-rank change to a model that reads its schema.
_ADAPTING = {"learning": {"low_rank": 40, "orthogonal": True, "n_targets": 3}}
_ADAPTING_RATE, _ADAPTING_EPOCHS = 5e-4, 3
# Steps for each square root of the number of documents. A longer run helps a few short
# texts, but harms a few long ones, so it gets no more than a budget of pieces.
_FEWEST_PER_ROOT, _MOST_PER_ROOT, _ADAPTING_PIECES = 12, 30, 40_000


@dataclass(frozen=True)
class Start:
    """What training starts from: an encoder, or with `source` a model."""

    tokenizer: PieceTokenizer
    shape: Shape
    recipe: Recipe
    source: str | None = None
    lang: str = "en"

    @classmethod
    def open(cls, encoder: str | None, source: str | None) -> Self:
        """Look at an encoder, a saved pipeline or a ready model. By default, the general one."""
        if encoder:
            tokenizer, network = load_encoder(encoder)
            return cls(tokenizer, network.shape, Recipe(encoder))
        source, config, lang = source or GENERAL, ModelConfig(), "en"
        if source not in ready_names():
            model = saved_component(Path(source))[1]["model"]
            config = ModelConfig(model["encoder"], {"reading": model.get("reading") or {}})
            lang = load_config(Path(source) / "config.cfg")["nlp"]["lang"]
            source = str(Path(source).resolve())
        extractor = load_source(source, config)
        return cls(extractor.tokenizer, extractor.network.shape, extractor.recipe, source, lang)

    @property
    def adapts(self) -> bool:
        return self.recipe.reading.prefix


def fit_config(
    documents: Sequence[Document], start: Start, epochs: int | None, partial: bool = False
) -> Config:
    """Choose the settings for placed documents."""
    n_filled = sum(item.has_entities for item in documents)
    n_empty = len(documents) - n_filled
    empty_share = round(min(1.0, n_filled / 2 / max(n_empty, 1)), 2)
    if start.adapts and n_empty < 100:
        empty_share = 1.0
    n_docs = n_filled + round(n_empty * empty_share)
    mean_pieces = sum(len(start.tokenizer(d.text)) for d in documents) / len(documents)
    batch_size = min(4, max(1, round(_PIECES_PER_STEP / mean_pieces)))
    steps_per_epoch = ceil(n_docs / batch_size)
    if epochs is None and start.adapts:
        root, affordable = sqrt(n_docs), _ADAPTING_PIECES / (batch_size * mean_pieces)
        steps = min(max(affordable, _FEWEST_PER_ROOT * root), _MOST_PER_ROOT * root)
        epochs = max(_ADAPTING_EPOCHS, round(steps / steps_per_epoch))
    elif epochs is None:
        wanted = ceil(_PIECES_PER_RUN / (n_docs * mean_pieces))
        epochs = min(max(wanted, _FEWEST_EPOCHS), _MOST_EPOCHS)
        epochs = max(epochs, ceil(_FEWEST_STEPS / steps_per_epoch))
    n_steps = epochs * steps_per_epoch
    schedule = {
        "initial_rate": _ADAPTING_RATE if start.adapts else usual_rate(start.shape.width),
        "warmup_steps": ceil(n_steps * _WARM_UP),
        "total_steps": n_steps,
    }
    config = load_config(Path(__file__).with_name("default.cfg"))
    config["components"][FACTORY]["model"] = _model(documents, start, partial)
    return config.merge(
        {
            "nlp": {"lang": start.lang},
            "corpora": {"train": {"empty_share": empty_share, "partial": partial}},
            "training": {
                "max_steps": n_steps,
                "eval_frequency": ceil(n_steps / _N_EVALUATIONS),
                "batcher": {"size": batch_size},
                "optimizer": {"learn_rate": schedule},
            },
            "initialize": {"components": {FACTORY: {"source": start.source}}},
        }
    )


def usual_rate(width: int) -> float:
    """Return the fast recipe's learning rate for an encoder of some width."""
    return 2e-4 if width <= 384 else 6e-5


def _model(documents: Sequence[Document], start: Start, partial: bool) -> dict[str, Any]:
    schema = Schema.of(documents)
    has_events = bool(schema.events or schema.choices)
    is_v2 = start.adapts or (has_events and start.source is None)
    settings = overlay(start.recipe.settings, _ADAPTING) if start.adapts else V2 if is_v2 else {}
    base = ModelConfig(given=settings).recipe()

    roles = [entities for item in documents for entities in item.template.values()]
    strings = {mention.text for role in roles for entity in role for mention in entity}
    longest = max(len(start.tokenizer(string)) for string in strings)
    max_pieces = max(base.reading.max_mention_pieces, ceil(longest * 1.25))
    window = min(base.reading.window, start.shape.n_positions)
    overlap = min(max(base.reading.overlap, 2 * max_pieces), window // 2)
    most = max(map(len, roles))
    fitted = Recipe(
        reading=replace(
            base.reading, window=window, overlap=overlap, max_mention_pieces=max_pieces
        ),
        learning=replace(base.learning, events=is_v2 or has_events, partial=partial),
        decoding=replace(
            base.decoding,
            # Entities that are still to come share the probability of the next one.
            min_probability=round(min(Decoding().min_probability, 0.5 / most), 4),
            repeats=_repeats(roles),
            max_entities=max(Decoding().max_entities, 2 * most),
        ),
    )
    name = "spacy_gtt.GTT.v2" if is_v2 else "spacy_gtt.GTT.v1"
    return {"@architectures": name, "encoder": start.recipe.encoder, **fitted.settings}


def _repeats(roles: Sequence[tuple[Entity, ...]]) -> Repeats:
    """Allow "Acme" beside "Acme Holdings" if the annotations do so now and then."""
    nested = sum(
        is_repeat(one, other, "contained")
        for entities in roles
        for one, other in combinations(
            [comparable(entity[0].text, "contained") for entity in entities], 2
        )
    )
    return "equal" if nested > 0.005 * sum(map(len, roles)) else "contained"
