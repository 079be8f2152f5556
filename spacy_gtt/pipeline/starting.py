"""The model that training starts from."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from spacy.util import load_config

from ..errors import InputError, listed
from ..model import storage
from ..model.encoders import load_encoder
from ..model.extractor import Extractor
from ..model.learner import fit_logit_scale
from ..model.ready import load_ready, ready_names
from ..network.baselines import NETWORKS
from ..settings import Recipe
from .factory import FACTORY

_WORD_BREAK = re.compile(r"_+|(?<=[a-z])(?=[A-Z])")
_SCALE_SAMPLE = 8


def default_cue(role: str) -> str:
    """Read a role's name as words: "PurchasePrice" gives "purchase price"."""
    return _WORD_BREAK.sub(" ", role).lower()


def start_model(
    recipe: Recipe,
    roles: Sequence[str],
    cues: Mapping[str, str],
    texts: Sequence[str],
    source: str | None = None,
) -> Extractor:
    """Start from the encoder, or from `source`: a saved pipeline or a ready model."""
    if unknown := [role for role in cues if role not in roles]:
        raise InputError(
            f"There are cues for {listed(unknown)}, but the roles are {listed(roles)}. "
            "Correct or remove those cues."
        )
    if source is None:
        tokenizer, encoder = load_encoder(recipe.encoder)
        network = NETWORKS[recipe.architecture].from_weights(encoder.shape, encoder.state_dict())
        extractor = Extractor(recipe, tokenizer, network, cues={})
        fit_logit_scale(extractor, texts[:_SCALE_SAMPLE])
    elif source in ready_names():
        extractor = load_ready(source, recipe)
    else:
        name, _ = saved_component(Path(source))
        extractor = storage.load(recipe, Path(source) / name)
    known = extractor.cues | dict(cues)
    extractor.set_cues({role: known.get(role) or default_cue(role) for role in roles})
    return extractor


def saved_component(pipeline: Path) -> tuple[str, dict[str, Any]]:
    """Return the name and the config of a saved pipeline's first template filler."""
    if (pipeline / "config.cfg").is_file():
        components = load_config(pipeline / "config.cfg", interpolate=True)["components"]
        for name, config in components.items():
            if config.get("factory") == FACTORY:
                return name, config
    raise InputError(
        f"{pipeline} is not a saved pipeline with a {FACTORY}. Give the folder that "
        "`spacy gtt train` or `nlp.to_disk` wrote."
    )
