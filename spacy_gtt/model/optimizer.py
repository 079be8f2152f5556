"""AdamW, and for low-rank factors a step that learns more from little data."""

from collections.abc import Mapping
from dataclasses import dataclass

import torch
from torch import Tensor, nn

# An orthogonal step's root mean square, in learning rates.
_STEP_SIZE = 0.4
# Directions with less than this share of the strongest one's energy are mostly noise.
_DAMPING = 1e-4


@dataclass(frozen=True)
class Adam:
    """The settings of one step."""

    learn_rate: float
    betas: tuple[float, float] = (0.9, 0.999)
    epsilon: float = 1e-8
    weight_decay: float = 0.01
    max_norm: float = 1.0


class Optimizer:
    """Clips the whole gradient, and spares biases and norms from decay.

    With `orthogonal`, a low-rank factor moves equally far in every direction of its
    momentum, as in Muon (Jordan et al. 2024).
    """

    def __init__(self, parameters: Mapping[str, nn.Parameter], orthogonal: bool) -> None:
        self._parameters = list(parameters.values())
        self._factors = {
            name: (value, torch.zeros_like(value))
            for name, value in parameters.items()
            if orthogonal and name.endswith((".up", ".down"))
        }
        others = [value for name, value in parameters.items() if name not in self._factors]
        self._adam = torch.optim.AdamW([value for value in others if value.ndim > 1], fused=True)
        vectors = [value for value in others if value.ndim == 1]
        self._adam.add_param_group({"params": vectors, "weight_decay": 0.0})

    @torch.no_grad()
    def step(self, adam: Adam) -> None:
        if adam.max_norm:
            nn.utils.clip_grad_norm_(self._parameters, adam.max_norm)
        for group in self._adam.param_groups:
            group.update(lr=adam.learn_rate, betas=adam.betas, eps=adam.epsilon)
        self._adam.param_groups[0]["weight_decay"] = adam.weight_decay
        self._adam.step()
        for factor, momentum in self._factors.values():
            if factor.grad is not None:
                momentum.mul_(adam.betas[0]).add_(factor.grad)
                direction = _orthogonal(factor.grad.add(momentum, alpha=adam.betas[0]))
                factor.mul_(1 - adam.learn_rate * adam.weight_decay)
                factor.sub_(direction, alpha=adam.learn_rate * _STEP_SIZE)
        for value in self._parameters:
            value.grad = None

    def moments(self) -> dict[str, Tensor]:
        """Return the state as flat, named tensors."""
        return {name: momentum for name, (_, momentum) in self._factors.items()} | {
            f"{index}/{kind}": value
            for index, state in self._adam.state_dict()["state"].items()
            for kind, value in state.items()
        }

    def set_moments(self, moments: Mapping[str, Tensor]) -> None:
        saved = self._adam.state_dict()
        for name, value in moments.items():
            if name in self._factors:
                self._factors[name][1].copy_(value)
            else:
                index, kind = name.split("/")
                saved["state"].setdefault(int(index), {})[kind] = value
        self._adam.load_state_dict(saved)


def _orthogonal(matrix: Tensor) -> Tensor:
    """Level a thin matrix's singular values, to a root mean square of 1 over its entries.

    torch's Muon iterates in bfloat16, which many processors lack. This is exact and cheap.
    """
    if len(matrix) > matrix.shape[1]:
        return _orthogonal(matrix.T).T
    energies, directions = torch.linalg.eigh(matrix @ matrix.T)
    tiny = torch.finfo(matrix.dtype).tiny
    scales = (energies.clamp(min=0) + _DAMPING * energies[-1] + tiny).rsqrt()
    levelled: Tensor = (directions * scales) @ directions.T @ matrix
    return levelled / (levelled.square().mean() + tiny).sqrt()
