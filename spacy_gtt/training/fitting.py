"""Fit a training config to a user's data."""

from collections.abc import Sequence
from dataclasses import asdict
from itertools import combinations
from math import ceil
from pathlib import Path
from typing import Any

from spacy.util import load_config
from thinc.api import Config

from ..decoding.constraints import comparable, is_repeat
from ..model.extractor import Extractor
from ..model.ready import ready_names
from ..pipeline.factory import FACTORY
from ..pipeline.starting import saved_component, start_model
from ..settings import DEFAULT_ENCODER, Decoding, Reading, Recipe, Repeats
from ..templates import Document, Entity

_PIECES_PER_STEP = 2000
_PIECES_PER_RUN = 1_200_000
_FEWEST_EPOCHS, _MOST_EPOCHS, _FEWEST_STEPS = 4, 15, 150
_N_EVALUATIONS = 3
_WARM_UP = 0.06


def fit_config(
    documents: Sequence[Document],
    encoder: str | None,
    source: str | None,
    epochs: int | None,
) -> Config:
    """Choose the settings for placed documents, and an encoder or a model to go on from."""
    if source and source not in ready_names():
        encoder = saved_component(Path(source))[1]["model"]["encoder"]
        source = str(Path(source).resolve())
    # Only the tokenizer and the sizes matter here, and any encoder has this window.
    recipe = Recipe(encoder or DEFAULT_ENCODER, Reading(window=8, overlap=0))
    start = start_model(recipe, [], {}, [], source)
    n_filled = sum(item.has_entities for item in documents)
    n_empty = len(documents) - n_filled
    empty_share = round(min(1.0, n_filled / 2 / max(n_empty, 1)), 2)
    n_docs = n_filled + round(n_empty * empty_share)
    mean_pieces = sum(len(start.tokenizer(d.text)) for d in documents) / len(documents)
    batch_size = min(4, max(1, round(_PIECES_PER_STEP / mean_pieces)))
    steps_per_epoch = ceil(n_docs / batch_size)
    if epochs is None:
        wanted = ceil(_PIECES_PER_RUN / (n_docs * mean_pieces))
        epochs = min(max(wanted, _FEWEST_EPOCHS), _MOST_EPOCHS)
        epochs = max(epochs, ceil(_FEWEST_STEPS / steps_per_epoch))
    n_steps = epochs * steps_per_epoch
    schedule = {
        "initial_rate": usual_rate(start.network.shape.width),
        "warmup_steps": ceil(n_steps * _WARM_UP),
        "total_steps": n_steps,
    }
    config = load_config(Path(__file__).with_name("default.cfg"))
    return config.merge(
        {
            "components": {FACTORY: {"model": _model(documents, start)}},
            "corpora": {"train": {"empty_share": empty_share}},
            "training": {
                "max_steps": n_steps,
                "eval_frequency": ceil(n_steps / _N_EVALUATIONS),
                "batcher": {"size": batch_size},
                "optimizer": {"learn_rate": schedule},
            },
            "initialize": {"components": {FACTORY: {"source": source}}},
        }
    )


def usual_rate(width: int) -> float:
    """Return the fast recipe's learning rate for an encoder of some width."""
    return 2e-4 if width <= 384 else 6e-5


def _model(documents: Sequence[Document], start: Extractor) -> dict[str, Any]:
    roles = [entities for item in documents for entities in item.template.values()]
    strings = {mention.text for role in roles for entity in role for mention in entity}
    longest = max(len(start.tokenizer(string)) for string in strings)
    max_pieces = max(Reading().max_mention_pieces, ceil(longest * 1.25))
    window = min(Reading().window, start.network.shape.n_positions)
    reading = Reading(
        window=window,
        overlap=min(max(Reading().overlap, 2 * max_pieces), window // 2),
        max_mention_pieces=max_pieces,
    )
    most = max(map(len, roles))
    decoding = Decoding(
        # Entities that are still to come share the probability of the next one.
        min_probability=round(min(Decoding().min_probability, 0.5 / most), 4),
        repeats=_repeats(roles),
        max_entities=max(Decoding().max_entities, 2 * most),
    )
    return {
        "encoder": start.recipe.encoder,
        "reading": asdict(reading),
        "learning": asdict(start.recipe.learning),
        "decoding": asdict(decoding),
    }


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
