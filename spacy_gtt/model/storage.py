"""Save an extractor as JSON and safetensors, which hold everything it needs."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Any

import safetensors.torch
from safetensors import SafetensorError
from torch import Tensor

from ..errors import InputError
from ..formats.files import replacing
from ..network.baselines import NETWORKS
from ..network.layers import Shape
from ..network.low_rank import merged_weights
from ..pieces.tokenizer import PieceTokenizer
from ..schema import Schema
from ..settings import ModelConfig, Recipe
from .calibration import Tuned
from .extractor import Extractor

FORMAT = 2
DESCRIPTION, TOKENIZER, WEIGHTS = "model.json", "tokenizer.json", "weights.safetensors"

Description = Mapping[str, Any]
"""All of a model but its weights and its tokenizer. Format 1 has no settings, events or
choices, and reads as a model without any."""


def describe(extractor: Extractor) -> dict[str, Any]:
    recipe, schema = extractor.recipe, extractor.schema
    return {
        "format": FORMAT,
        "architecture": recipe.architecture,
        "encoder": recipe.encoder,
        "settings": recipe.settings,
        "shape": asdict(extractor.network.shape),
        "cues": list(schema.roles.items()),
        "events": schema.events,
        "choices": schema.choices,
        "logit_scale": extractor.network.logit_scale,
        **asdict(extractor.tuned),
    }


def schema_of(description: Description) -> Schema:
    events, choices = (
        {name: tuple(own) for name, own in description.get(key, {}).items()}
        for key in ("events", "choices")
    )
    return Schema(dict(description["cues"]), events, choices)


def recipe_of(config: ModelConfig, description: Description) -> Recipe:
    """Lay a config over the encoder and the settings that a model brings."""
    if description["format"] > FORMAT:
        raise InputError(
            f"The model is saved in format {description['format']}, and this version of "
            f"spacy-gtt reads up to {FORMAT}. Upgrade spacy-gtt."
        )
    if description["architecture"] != config.architecture:
        raise InputError(
            f"The saved model is a {description['architecture']}, and cannot be loaded as a "
            f"{config.architecture}. Use a config with its own architecture."
        )
    return config.recipe(description.get("encoder"), description.get("settings"))


def assemble(
    recipe: Recipe, description: Description, tokenizer: PieceTokenizer, weights: dict[str, Tensor]
) -> Extractor:
    """Rebuild the extractor that `describe` described."""
    network = NETWORKS[recipe.architecture].from_weights(Shape(**description["shape"]), weights)
    network.logit_scale = description["logit_scale"]
    return Extractor(recipe, tokenizer, network, schema_of(description), Tuned.parse(description))


def to_files(extractor: Extractor) -> dict[str, bytes]:
    return {
        DESCRIPTION: _description_bytes(extractor),
        TOKENIZER: extractor.tokenizer.definition.encode(),
        WEIGHTS: safetensors.torch.save(merged_weights(extractor.network)),
    }


def from_files(config: ModelConfig, files: Mapping[str, bytes]) -> Extractor:
    with _reporting_damage("The saved model"):
        weights = safetensors.torch.load(files[WEIGHTS])
        return _from_parts(config, files[DESCRIPTION], files[TOKENIZER], weights)


def save(extractor: Extractor, folder: Path) -> None:
    save_tensors(merged_weights(extractor.network), folder / WEIGHTS)
    with replacing(folder / TOKENIZER) as draft:
        draft.write_bytes(extractor.tokenizer.definition.encode())
    save_description(extractor, folder)
    # safetensors makes its files readable by their owner alone.
    (folder / WEIGHTS).chmod((folder / DESCRIPTION).stat().st_mode)


def save_description(extractor: Extractor, folder: Path) -> None:
    with replacing(folder / DESCRIPTION) as draft:
        draft.write_bytes(_description_bytes(extractor))


def save_tensors(tensors: dict[str, Tensor], path: Path, header: object = None) -> None:
    """Write tensors. An earlier file stays until the new one is complete."""
    metadata = None if header is None else {"gtt": json.dumps(header)}
    try:
        with replacing(path) as draft:
            safetensors.torch.save_file(tensors, draft, metadata)
    except SafetensorError as error:
        raise OSError(
            f"{path} could not be written ({error}). Make room on the disk, and try again."
        ) from error


def load(config: ModelConfig, folder: Path) -> Extractor:
    with _reporting_damage(f"The model in {folder}"):
        texts = [(folder / name).read_bytes() for name in (DESCRIPTION, TOKENIZER)]
        # Mapped weights would change with their file, or crash the process if it shrinks.
        mapped = safetensors.torch.load_file(folder / WEIGHTS)
        return _from_parts(config, texts[0], texts[1], {k: v.clone() for k, v in mapped.items()})


def _from_parts(
    config: ModelConfig, described: bytes, definition: bytes, weights: dict[str, Tensor]
) -> Extractor:
    description = json.loads(described)
    json.loads(definition)
    recipe = recipe_of(config, description)
    return assemble(recipe, description, PieceTokenizer(definition.decode()), weights)


@contextmanager
def _reporting_damage(subject: str) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except (OSError, ValueError, KeyError, SafetensorError) as error:
        raise InputError(f"{subject} is damaged or incomplete ({error}). Copy it again.") from error


def _description_bytes(extractor: Extractor) -> bytes:
    return json.dumps(describe(extractor), indent=2).encode()
