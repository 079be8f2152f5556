"""Train a low-rank change to each linear layer (LoRA, Hu et al. 2021)."""

from collections.abc import Callable

import torch
from torch import Tensor, nn
from torch.nn import functional

from .encoder import Encoder

_CHANGE_SCALE = 2.0


class LowRankLinear(nn.Module):
    """A frozen linear layer plus the product of two thin, trainable matrices."""

    frozen: Tensor
    product: Callable[[Tensor], Tensor] | None = None
    """A faster way to multiply by the frozen matrix."""

    def __init__(self, linear: nn.Linear, rank: int, dtype: torch.dtype) -> None:
        super().__init__()
        self.weight, self.bias = linear.weight, linear.bias
        self.register_buffer("frozen", linear.weight.detach().to(dtype), False)
        bound = linear.in_features**-0.5
        down = self.weight.new_empty(rank, linear.in_features).uniform_(-bound, bound)
        self.down = nn.Parameter(down)
        self.up = nn.Parameter(self.weight.new_zeros(linear.out_features, rank))

    def __getstate__(self) -> dict[str, object]:
        # ONNX Runtime's sessions cannot be pickled.
        return super().__getstate__() | {"product": None}

    def forward(self, inputs: Tensor) -> Tensor:
        inputs = inputs.to(self.frozen.dtype)
        if self.product:
            outputs = self.product(inputs).add_(self.bias)
        else:
            outputs = functional.linear(inputs, self.frozen, self.bias)
        thin = functional.linear(inputs, self.down)
        return outputs.addmm_(thin, self.up.T.to(thin.dtype), alpha=_CHANGE_SCALE)


def add_low_rank(network: Encoder, rank: int, dtype: torch.dtype) -> None:
    """Freeze the large matrices. Biases, norms and segments go on learning."""

    def convert(linear: nn.Module) -> nn.Module:
        if isinstance(linear, LowRankLinear):
            linear.frozen, linear.product = linear.weight.detach().to(dtype), None
            return linear
        assert isinstance(linear, nn.Linear)
        linear.weight.requires_grad_(False)
        return LowRankLinear(linear, rank, dtype)

    network.embeddings.words.requires_grad_(False)
    network.embeddings.positions.requires_grad_(False)
    network.replace_linears(convert)


Factors = dict[str, tuple[Tensor, Tensor]]
"""For each matrix, by its name, two whose product is its change."""


def low_rank_factors(network: Encoder) -> Factors:
    return {
        f"{name}.weight": (module.up.detach() * _CHANGE_SCALE, module.down.detach())
        for name, module in network.named_modules()
        if isinstance(module, LowRankLinear)
    }


def set_low_rank_factors(network: Encoder, factors: Factors) -> None:
    add_low_rank(network, 1, network.dtype)
    for name, (up, down) in factors.items():
        module = network.get_submodule(name.removesuffix(".weight"))
        module.up, module.down = nn.Parameter(up / _CHANGE_SCALE), nn.Parameter(down)


def merged_weights(network: Encoder) -> dict[str, Tensor]:
    """Return the weights of a plain network that computes the same as this one."""
    weights = network.state_dict()
    for name, (up, down) in low_rank_factors(network).items():
        weights[name] = torch.addmm(weights[name], up, down)
    return {name: value for name, value in weights.items() if not name.endswith((".up", ".down"))}
