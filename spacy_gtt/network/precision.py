"""Choose a device and a number format, and convert a network for prediction."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

from ..errors import InputError
from ..pieces.windows import Source
from .encoder import Encoder
from .low_rank import merged_weights

PRECISIONS = ("auto", "float32", "bfloat16", "int8")
# In a narrower network, rounding the inputs takes as long as integer products save.
_NARROWEST_INT8 = 256


def choose_device(name: str) -> torch.device:
    """Resolve "auto", "cpu", "cuda" or "cuda:N". Apple's "mps" falls back to the CPU."""
    if name == "auto":
        name = "cuda" if torch.cuda.is_available() else "cpu"
    if name.startswith("mps"):
        name = "cpu"
    gpus = [f"cuda:{index}" for index in range(torch.cuda.device_count())]
    available = ["auto", "cpu", *(["cuda", *gpus] if gpus else [])]
    if name not in available:
        raise InputError(f"This machine has no device {name!r}. Use one of {available}.")
    return torch.device(name)


def check_precision(name: str) -> str:
    if name not in PRECISIONS:
        raise InputError(f"precision must be one of {list(PRECISIONS)}, but is {name!r}.")
    return name


def choose_precision(name: str, network: Encoder) -> str:
    """Resolve a precision for prediction."""
    on_cpu = network.device.type == "cpu"
    if check_precision(name) == "int8" and not on_cpu:
        raise InputError(
            'The precision "int8" runs on a CPU. Use device "cpu", or "auto" precision.'
        )
    if name != "auto":
        return name
    if on_cpu and network.shape.width >= _NARROWEST_INT8:
        return "int8"
    return "bfloat16" if _has_bfloat16(network.device) else "float32"


def choose_dtype(precision: str, device: torch.device) -> torch.dtype:
    """Resolve a precision for training, where bfloat16 is avoided if it would be emulated.

    With float32, the frozen matrices of a low-rank change may still run in int8.
    """
    if check_precision(precision) == "auto":
        return torch.bfloat16 if _has_bfloat16(device) else torch.float32
    return torch.bfloat16 if precision == "bfloat16" else torch.float32


def _has_bfloat16(device: torch.device) -> bool:
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    features = torch.cpu.get_capabilities()
    return any(features.get(name) for name in ("avx512_bf16", "amx_bf16"))


class Bfloat16Linear(nn.Module):
    """A linear layer whose weights were converted once, ahead of all calls."""

    def __init__(self, linear: nn.Module) -> None:
        super().__init__()
        assert isinstance(linear, nn.Linear)
        self.weight, self.bias = linear.weight.bfloat16(), linear.bias.bfloat16()

    def forward(self, inputs: Tensor) -> Tensor:
        return functional.linear(inputs.bfloat16(), self.weight, self.bias)


def for_prediction(network: Encoder, precision: str, sample: Sequence[Source]) -> Encoder:
    """Copy a network with its matrix products in a precision. The rest stays float32."""
    copy = network.from_weights(network.shape, merged_weights(network)).requires_grad_(False)
    copy.logit_scale = network.logit_scale
    if precision == "bfloat16":
        copy.replace_linears(Bfloat16Linear)
        copy.dtype = torch.bfloat16
    elif precision == "int8":
        from .int8 import quantize

        quantize(copy, sample)
    return copy
