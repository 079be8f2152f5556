"""Take over the weights of a Hugging Face encoder."""

from collections.abc import Mapping
from typing import Any

import torch
from torch import Tensor

from ..errors import InputError
from .encoder import Encoder
from .layers import Shape

_MODEL_TYPES = ("bert", "roberta", "xlm-roberta", "camembert")
_LAYER_PARTS = {
    "attention_in": [f"attention.self.{name}" for name in ("query", "key", "value")],
    "attention_out": ["attention.output.dense"],
    "attention_norm": ["attention.output.LayerNorm"],
    "expand": ["intermediate.dense"],
    "contract": ["output.dense"],
    "output_norm": ["output.LayerNorm"],
}


def check_encoder(name: str, config: Any) -> None:
    """Refuse an encoder whose layers are not BERT's."""
    positions = getattr(config, "position_embedding_type", None) or "absolute"
    if config.model_type not in _MODEL_TYPES:
        reason = f"it is of the type {config.model_type!r}"
    elif positions != "absolute" or config.hidden_act != "gelu":
        reason = f"it has {positions} positions and the activation {config.hidden_act}"
    else:
        return
    raise InputError(
        f"The encoder {name!r} cannot be used: {reason}. Pointer embeddings need "
        "BERT's layers, with learnt absolute positions and GELU. Choose an encoder of "
        f"one of the types {', '.join(_MODEL_TYPES)}."
    )


def convert_encoder(config: Any, weights: Mapping[str, Tensor]) -> Encoder:
    """Build the network from the weights of a `BertModel` or one of its relatives."""
    theirs = {_current_name(name, config.model_type): value for name, value in weights.items()}
    words = theirs["embeddings.word_embeddings.weight"]
    # RoBERTa counts positions from after its padding id.
    first = 0 if config.model_type == "bert" else config.pad_token_id + 1
    positions = theirs["embeddings.position_embeddings.weight"][first:].clone()
    segments = theirs["embeddings.token_type_embeddings.weight"][:2]
    if len(segments) == 1:
        # RoBERTa has no second segment, so the target is marked by the padding word.
        segments = torch.cat([segments, segments + words[config.pad_token_id]])
    ours = {
        "embeddings.words": words,
        "embeddings.positions": positions,
        "embeddings.segments": segments,
    }
    for kind in ("weight", "bias"):
        ours[f"embeddings.norm.{kind}"] = theirs[f"embeddings.LayerNorm.{kind}"]
        for index in range(config.num_hidden_layers):
            for name, parts in _LAYER_PARTS.items():
                found = [theirs[f"encoder.layer.{index}.{p}.{kind}"] for p in parts]
                joined = torch.cat(found) if len(found) > 1 else found[0]
                ours[f"layers.{index}.{name}.{kind}"] = joined
    shape = Shape(
        n_words=len(words),
        n_positions=len(positions),
        n_layers=config.num_hidden_layers,
        n_heads=config.num_attention_heads,
        width=config.hidden_size,
        inner_width=config.intermediate_size,
        norm_epsilon=config.layer_norm_eps,
    )
    return Encoder.from_weights(shape, {name: ours[name].float() for name in ours})


def _current_name(name: str, model_type: str) -> str:
    """Rename a weight as it is in a file, where it may stand beside a pretraining head."""
    name = name.removeprefix(f"{model_type}.")
    return name.replace("Norm.gamma", "Norm.weight").replace("Norm.beta", "Norm.bias")
