"""Store a trained model as its small difference from the encoder it started as."""

import hashlib
import json
from pathlib import Path
from typing import Any

import safetensors.torch
import torch
from safetensors import safe_open
from torch import Tensor

from ..errors import InputError
from ..formats.files import replacing
from ..network.gtt import GTT
from ..network.low_rank import merged_weights
from ..settings import Recipe
from .encoders import load_encoder
from .extractor import Extractor
from .storage import assemble, describe

_UP, _DOWN = ":up", ":down"


def write_difference(extractor: Extractor, path: Path, rank: int) -> None:
    """Write each changed matrix as two factors of this rank, in 16 bits.

    This loses nothing but rounding if the model was trained at that rank.
    """
    _, encoder = load_encoder(extractor.recipe.encoder)
    original = encoder.state_dict()
    tensors = {}
    for name, value in merged_weights(extractor.network).items():
        change = value.cpu() - original[name]
        if not change.any():
            continue
        if change.ndim == 1 or min(change.shape) <= rank:
            tensors[name] = change
        else:
            left, values, right = torch.linalg.svd(change, full_matrices=False)
            root = values[:rank].sqrt()
            tensors[name + _UP] = left[:, :rank] * root
            tensors[name + _DOWN] = root[:, None] * right[:rank]
    header = describe(extractor) | {
        "encoder": extractor.recipe.encoder,
        "encoder_sha256": _digest(encoder),
    }
    halved = {name: value.half().contiguous() for name, value in tensors.items()}
    with replacing(path) as draft:
        draft.write_bytes(safetensors.torch.save(halved, {"gtt": json.dumps(header)}))


def read_header(path: Path) -> dict[str, Any]:
    """Return a difference's description, without loading any weight."""
    with safe_open(path, "pt") as file:
        header: dict[str, Any] = json.loads(file.metadata()["gtt"])
    return header


def read_difference(recipe: Recipe, path: Path) -> Extractor:
    """Fetch the encoder, check that it is the right one, and add the difference."""
    header = read_header(path)
    tokenizer, encoder = load_encoder(recipe.encoder)
    if _digest(encoder) != header["encoder_sha256"]:
        raise InputError(
            f"The ready model is a difference from {header['encoder']}, but the weights "
            f"of {recipe.encoder!r} here are not that encoder's. Delete it from the "
            "Hugging Face cache to fetch it again, or train a model on this encoder."
        )
    weights: dict[str, Tensor] = encoder.state_dict()
    del encoder
    changes = safetensors.torch.load_file(path)
    for name in weights:
        if name in changes:
            weights[name] = weights[name] + changes[name]
        elif name + _UP in changes:
            up, down = changes[name + _UP].float(), changes[name + _DOWN].float()
            weights[name] = torch.addmm(weights[name], up, down)
        else:
            # One tensor mapped from the encoder's file would keep all of it in memory.
            weights[name] = weights[name].clone()
    return assemble(recipe, header, tokenizer, weights)


def _digest(network: GTT) -> str:
    digest = hashlib.sha256()
    for _, value in sorted(network.state_dict().items()):
        digest.update(value.contiguous().numpy().data)
    return digest.hexdigest()
