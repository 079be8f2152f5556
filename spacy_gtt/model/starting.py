"""Make an untrained model of an encoder."""

from collections.abc import Sequence

import torch
from torch import nn

from ..network.baselines import NETWORKS
from ..schema import Schema
from ..settings import ModelConfig
from .encoders import load_encoder
from .extractor import Extractor

# The logit of a typical output with itself.
_SELF_LOGIT, _CENTRED_SELF_LOGIT = 25.0, 20.0
# An output's dimension may vary this many times as much as the median one.
_WIDEST_SPREAD = 1.5


def from_encoder(config: ModelConfig, texts: Sequence[str]) -> Extractor:
    """Load the encoder, and fit its outputs to pointer selection on a few texts."""
    recipe = config.recipe()
    tokenizer, encoder = load_encoder(recipe.encoder)
    weights = {name: value.clone() for name, value in encoder.state_dict().items()}
    network = NETWORKS[recipe.architecture].from_weights(encoder.shape, weights)
    extractor = Extractor(recipe, tokenizer, network)
    _fit_outputs(extractor, texts)
    return extractor


@torch.no_grad()
def _fit_outputs(extractor: Extractor, texts: Sequence[str]) -> None:
    """Scale logits to the encoder's outputs, whose raw products saturate a softmax.

    RoBERTa's outputs also share one large vector, and a few dimensions drown the others.
    Centring takes both out in the last norm, which training would need many steps for.
    """
    network, learning = extractor.network, extractor.recipe.learning
    read = extractor.read(texts, [Schema({"text": "text"})] * len(texts))
    if not (sources := [own[0] for own in read if own]):
        return
    pairs = zip(sources, network.encode(sources), strict=True)
    outputs, self_logit = torch.cat([out[s.piece_slots] for s, out in pairs]), _SELF_LOGIT
    if learning.centre_outputs and len(outputs) > 1:
        norm = network.layers[-1].output_norm
        assert isinstance(norm, nn.LayerNorm)
        spread, mean = torch.std_mean(outputs, dim=0)
        factors = (_WIDEST_SPREAD * spread.median() / spread).clamp(max=1)
        norm.bias.sub_(mean).mul_(factors)
        norm.weight.mul_(factors)
        outputs, self_logit = (outputs - mean) * factors, _CENTRED_SELF_LOGIT
    if learning.scale_logits:
        network.logit_scale = self_logit / outputs.square().sum(-1).mean().item()
