"""Save an extractor as JSON and safetensors, which hold everything it needs."""

import json
from collections.abc import Mapping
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
from ..settings import Recipe
from .extractor import Calibration, Extractor

FORMAT = 1
DESCRIPTION, TOKENIZER, WEIGHTS = "model.json", "tokenizer.json", "weights.safetensors"


def describe(extractor: Extractor) -> dict[str, Any]:
    """Return what was learnt apart from the weights."""
    return {
        "format": FORMAT,
        "architecture": extractor.recipe.architecture,
        "shape": asdict(extractor.network.shape),
        "cues": list(extractor.cues.items()),
        "logit_scale": extractor.network.logit_scale,
        "sep_factor": extractor.sep_factor,
        "calibration": asdict(extractor.calibration),
    }


def assemble(
    recipe: Recipe,
    description: Mapping[str, Any],
    tokenizer: PieceTokenizer,
    weights: dict[str, Tensor],
) -> Extractor:
    """Rebuild the extractor that `describe` described."""
    if description["format"] > FORMAT:
        raise InputError(
            f"The model is saved in format {description['format']}, and this version of "
            f"spacy-gtt reads up to {FORMAT}. Upgrade spacy-gtt."
        )
    if description["architecture"] != recipe.architecture:
        raise InputError(
            f"The saved model is a {description['architecture']}, and cannot be loaded as a "
            f"{recipe.architecture}. Use a config with its own architecture."
        )
    network = NETWORKS[recipe.architecture].from_weights(Shape(**description["shape"]), weights)
    network.logit_scale = description["logit_scale"]
    cues, calibration = dict(description["cues"]), description["calibration"]
    return Extractor(
        recipe,
        tokenizer,
        network,
        cues,
        description["sep_factor"],
        Calibration(**calibration),
    )


def to_files(extractor: Extractor) -> dict[str, bytes]:
    return {
        DESCRIPTION: _description_bytes(extractor),
        TOKENIZER: extractor.tokenizer.definition.encode(),
        WEIGHTS: safetensors.torch.save(merged_weights(extractor.network)),
    }


def from_files(recipe: Recipe, files: Mapping[str, bytes]) -> Extractor:
    weights = safetensors.torch.load(files[WEIGHTS])
    tokenizer = PieceTokenizer(files[TOKENIZER].decode())
    return assemble(recipe, json.loads(files[DESCRIPTION]), tokenizer, weights)


def save(extractor: Extractor, folder: Path) -> None:
    """Write the files. Loaded weights are mapped from theirs, so it is replaced."""
    with replacing(folder / WEIGHTS) as draft:
        safetensors.torch.save_file(merged_weights(extractor.network), draft)
    with replacing(folder / TOKENIZER) as draft:
        draft.write_bytes(extractor.tokenizer.definition.encode())
    save_description(extractor, folder)
    # safetensors makes its files readable by their owner alone.
    (folder / WEIGHTS).chmod((folder / DESCRIPTION).stat().st_mode)


def save_description(extractor: Extractor, folder: Path) -> None:
    with replacing(folder / DESCRIPTION) as draft:
        draft.write_bytes(_description_bytes(extractor))


def load(recipe: Recipe, folder: Path) -> Extractor:
    try:
        description = json.loads((folder / DESCRIPTION).read_bytes())
        definition = (folder / TOKENIZER).read_bytes().decode()
        json.loads(definition)
        weights = safetensors.torch.load_file(folder / WEIGHTS)
    except (OSError, ValueError, SafetensorError) as error:
        raise InputError(
            f"The model in {folder} is damaged or incomplete ({error}). Copy it again."
        ) from error
    return assemble(recipe, description, PieceTokenizer(definition), weights)


def _description_bytes(extractor: Extractor) -> bytes:
    return json.dumps(describe(extractor), indent=2).encode()
