"""Train a low-rank change to each linear layer (LoRA, Hu et al. 2021)."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from .gtt import GTT
from .layers import Layer

_CHANGE_SCALE = 2.0


class LowRankLinear(nn.Module):
    """A frozen linear layer plus the product of two thin, trainable matrices."""

    frozen: Tensor

    def __init__(self, linear: nn.Linear, rank: int, dtype: torch.dtype) -> None:
        super().__init__()
        self.weight, self.bias = linear.weight, linear.bias
        self.register_buffer("frozen", linear.weight.detach().to(dtype), False)
        bound = linear.in_features**-0.5
        down = self.weight.new_empty(rank, linear.in_features).uniform_(-bound, bound)
        self.down = nn.Parameter(down)
        self.up = nn.Parameter(self.weight.new_zeros(linear.out_features, rank))

    def forward(self, inputs: Tensor) -> Tensor:
        inputs = inputs.to(self.frozen.dtype)
        outputs = functional.linear(inputs, self.frozen, self.bias)
        thin = functional.linear(inputs, self.down)
        return outputs.addmm_(thin, self.up.T.to(thin.dtype), alpha=_CHANGE_SCALE)


def add_low_rank(network: GTT, rank: int, dtype: torch.dtype) -> None:
    """Freeze the large matrices. Biases, norms and segments go on learning."""

    def convert(linear: nn.Module) -> nn.Module:
        if not isinstance(linear, nn.Linear):
            return linear
        linear.weight.requires_grad_(False)
        return LowRankLinear(linear, rank, dtype)

    network.embeddings.words.requires_grad_(False)
    network.embeddings.positions.requires_grad_(False)
    for layer in network.layers:
        assert isinstance(layer, Layer)
        layer.replace_linears(convert)


def merged_weights(network: GTT) -> dict[str, Tensor]:
    """Return the weights of a plain network that computes the same as this one."""
    weights = network.state_dict()
    for name, module in network.named_modules():
        if isinstance(module, LowRankLinear):
            up, down = weights.pop(f"{name}.up"), weights.pop(f"{name}.down")
            key = f"{name}.weight"
            weights[key] = torch.addmm(weights[key], up, down, alpha=_CHANGE_SCALE)
    return weights
