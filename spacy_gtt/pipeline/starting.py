"""Find what training starts from: a ready model, or a model or an encoder in a pipeline."""

from pathlib import Path
from typing import Any

import spacy
from spacy.util import load_config

from ..errors import InputError, listed
from ..model import storage
from ..model.extractor import Extractor
from ..model.ready import Ready, ready_names
from ..settings import FACTORY, ModelConfig


def load_source(source: str, config: ModelConfig) -> Extractor:
    """Load the model that training is to go on from."""
    if source in ready_names():
        return Ready.named(source).load(config)
    name, _ = saved_component(Path(source))
    return storage.load(config, Path(source) / name)


def export_encoder(pipeline: Path, folder: Path) -> None:
    """Save the encoder of a spacy-transformers pipeline as a Hugging Face model."""
    from spacy_transformers import TransformerModel

    models = (pipe.model for _, pipe in spacy.load(pipeline).components if hasattr(pipe, "model"))
    found = (
        node for model in models for node in model.walk() if isinstance(node, TransformerModel)
    )
    if (model := next(found, None)) is None:
        raise InputError(
            f"The pipeline {pipeline} has no transformer to take the encoder from. To go on "
            "from its template filler, use --from."
        )
    model.transformer.save_pretrained(folder)
    model.tokenizer.save_pretrained(folder)


def saved_component(pipeline: Path) -> tuple[str, dict[str, Any]]:
    """Return the name and the config of a saved pipeline's first template filler."""
    if (pipeline / "config.cfg").is_file():
        components = load_config(pipeline / "config.cfg", interpolate=True)["components"]
        for name, config in components.items():
            if config.get("factory") == FACTORY:
                return name, config
    raise InputError(
        f"{pipeline} is not a saved pipeline with a {FACTORY}. Give the folder that "
        f"`spacy gtt train` or `nlp.to_disk` wrote, or one of {listed(ready_names())}."
    )
