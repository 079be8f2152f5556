"""Choose a device and a number format, and convert a network for prediction."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from ..errors import InputError
from .gtt import GTT
from .layers import Layer
from .low_rank import merged_weights

PRECISIONS = {"float32": torch.float32, "bfloat16": torch.bfloat16}
_USUAL_TOKENS = 256


def choose_device(name: str) -> torch.device:
    """Resolve "auto", "cpu", "cuda" or "cuda:N"."""
    if name == "auto":
        name = "cuda" if torch.cuda.is_available() else "cpu"
    gpus = [f"cuda:{index}" for index in range(torch.cuda.device_count())]
    available = ["auto", "cpu", *(["cuda", *gpus] if gpus else [])]
    if name not in available:
        raise InputError(f"This machine has no device {name!r}. Use one of {available}.")
    return torch.device(name)


def check_precision(name: str) -> None:
    if name != "auto" and name not in PRECISIONS:
        raise InputError(f"precision must be one of {['auto', *PRECISIONS]}, but is {name!r}.")


def choose_dtype(precision: str, device: torch.device) -> torch.dtype:
    """Resolve a precision. "auto" avoids bfloat16 where it would be emulated."""
    check_precision(precision)
    if precision != "auto":
        return PRECISIONS[precision]
    return torch.bfloat16 if _has_bfloat16(device) else torch.float32


def _has_bfloat16(device: torch.device) -> bool:
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    features = torch.cpu.get_capabilities()
    return any(features.get(name) for name in ("avx512_bf16", "amx_bf16"))


class CastLinear(nn.Module):
    """A linear layer whose weights were converted once, ahead of all calls."""

    def __init__(self, linear: nn.Module, dtype: torch.dtype) -> None:
        super().__init__()
        assert isinstance(linear, nn.Linear)
        self.weight = linear.weight.detach().to(dtype)
        self.bias = linear.bias.detach().to(dtype)
        if (
            dtype == torch.bfloat16
            and self.weight.is_cpu
            and _has_bfloat16(self.weight.device)
            and torch.backends.mkldnn.is_available()
        ):
            # Otherwise oneDNN lays the weights out anew in every call, which costs as much
            # as a decoding step. These two operators are those that torch.compile emits.
            self.weight = torch.ops.mkldnn._reorder_linear_weight(self.weight, _USUAL_TOKENS)

    def forward(self, inputs: Tensor) -> Tensor:
        inputs = inputs.to(self.weight.dtype)
        if self.weight.is_mkldnn:
            return torch.ops.mkldnn._linear_pointwise(
                inputs, self.weight, self.bias, "none", [], ""
            )
        return functional.linear(inputs, self.weight, self.bias)


def for_prediction(network: GTT, dtype: torch.dtype) -> GTT:
    """Copy a network with its matrix products in `dtype`. The rest stays float32."""
    copy = network.from_weights(network.shape, merged_weights(network))
    copy.cues, copy.logit_scale = network.cues, network.logit_scale
    for layer in copy.layers:
        assert isinstance(layer, Layer)
        layer.replace_linears(lambda linear: CastLinear(linear, dtype))
    return copy.requires_grad_(False)
