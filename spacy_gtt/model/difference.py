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
from ..network.encoder import Encoder
from ..network.low_rank import low_rank_factors, merged_weights, set_low_rank_factors
from ..settings import Recipe
from .encoders import is_pinned, load_encoder
from .extractor import Extractor
from .storage import assemble, describe, save_tensors

_UP, _DOWN = ":up", ":down"


def write_difference(extractor: Extractor, path: Path, rank: int) -> None:
    """Write each changed matrix as two factors of this rank, in 16 bits.

    This loses nothing but rounding if the model was trained at that rank.
    """
    _, encoder = load_encoder(extractor.recipe.encoder)
    original = encoder.state_dict()
    tensors, trained = {}, low_rank_factors(extractor.network)
    frozen = extractor.network.state_dict()
    for name, value in merged_weights(extractor.network).items():
        change = value.cpu() - original[name]
        if not change.any():
            continue
        if change.ndim == 1 or min(change.shape) <= rank:
            tensors[name] = change
        elif name in trained and torch.equal(frozen[name].cpu(), original[name]):
            tensors[name + _UP], tensors[name + _DOWN] = trained[name]
        else:
            left, values, right = torch.linalg.svd(change, full_matrices=False)
            root = values[:rank].sqrt()
            tensors[name + _UP] = left[:, :rank] * root
            tensors[name + _DOWN] = root[:, None] * right[:rank]
    header = describe(extractor) | {"encoder_sha256": _digest(encoder)}
    halved = {name: value.cpu().half().contiguous() for name, value in tensors.items()}
    save_tensors(halved, path, header)
    path.chmod(0o644)


def read_header(path: Path) -> dict[str, Any]:
    """Return a difference's description, without loading any weight."""
    with safe_open(path, "pt") as file:
        header: dict[str, Any] = json.loads(file.metadata()["gtt"])
    return header


def read_difference(recipe: Recipe, path: Path, as_factors: bool = False) -> Extractor:
    """Fetch the encoder, check that it is the right one, and add the difference.

    With `as_factors`, the changes to matrices stay apart, so that they can be trained on.
    """
    header = read_header(path)
    tokenizer, encoder = load_encoder(recipe.encoder)
    # A pinned commit is known to be right, and hashing it would double the start-up.
    is_known = recipe.encoder == header["encoder"] and is_pinned(recipe.encoder)
    if not is_known and _digest(encoder) != header["encoder_sha256"]:
        raise InputError(
            f"The ready model is a difference from {header['encoder']}, but the weights "
            f"of {recipe.encoder!r} here are not that encoder's. Leave out the "
            "setting encoder, or train a model on this one."
        )
    weights: dict[str, Tensor] = encoder.state_dict()
    del encoder
    changes = safetensors.torch.load_file(path)
    factors = {
        name: (changes[name + _UP].float(), changes[name + _DOWN].float())
        for name in weights
        if name + _UP in changes
    }
    for name in weights:
        if name in changes:
            weights[name] = weights[name] + changes[name]
        elif name in factors and not as_factors:
            weights[name] = torch.addmm(weights[name], *factors[name])
        else:
            # One tensor mapped from the encoder's file would keep all of it in memory.
            weights[name] = weights[name].clone()
    extractor = assemble(recipe, header, tokenizer, weights)
    if as_factors:
        set_low_rank_factors(extractor.network, factors)
    return extractor


def _digest(network: Encoder) -> str:
    digest = hashlib.sha256()
    for _, value in sorted(network.state_dict().items()):
        digest.update(value.contiguous().numpy().data)
    return digest.hexdigest()
