"""Linear layers that multiply 8-bit integers, on ONNX Runtime.

Each token has its own scale, so its result does not depend on the others in the batch.
"""

from collections.abc import Sequence
from functools import partial
from math import gcd
from typing import Any

import onnx
import onnxruntime
import torch
from scipy.linalg import hadamard
from torch import Tensor, nn

from ..pieces.windows import Source
from .encoder import Encoder
from .low_rank import LowRankLinear
from .threads import spread_rows

_LARGEST = 127
# A few input dimensions are far larger than the rest. This power of their excess is moved
# into the weights (SmoothQuant, Xiao et al. 2023).
_SMOOTHING = 0.3
# What is left of an outlier is spread over this many dimensions by a rotation, which the
# weights share (QuaRot, Ashkboos et al. 2024).
_BLOCK = 16
_GRAPH = """
<ir_version: 9, opset_import: ["" : 17, "com.microsoft" : 1]>
linear (float[n_tokens, n_inputs] inputs) => (float[n_tokens, n_outputs] outputs)
<float one = {1.0}, uint8 zero = {128}> {
    rounded = QuantizeLinear(inputs, one, zero)
    outputs = com.microsoft.MatMulIntegerToFloat(rounded, weights, one, steps, zero)
}
"""


class Int8Linear(nn.Module):
    """Stands in for a linear layer, given some (n_tokens, n_inputs) typical inputs to it."""

    def __init__(self, weight: Tensor, bias: Tensor | float, typical: Tensor) -> None:
        super().__init__()
        centre = typical.median(0).values
        reach = (typical - centre).abs().amax(0)
        excess = (reach / reach.median().clamp(min=1e-6)).clamp(min=1) ** _SMOOTHING
        self.scale, self.shift = 1 / excess, -centre / excess
        self.bias = weight @ centre + bias
        size = gcd(weight.shape[1], _BLOCK)
        self.rotation = torch.from_numpy(hadamard(size)).float() * size**-0.5
        weights = self._rotate(weight * excess)
        # Without VNNI, a processor adds the products of two neighbours in 16 bits. That cannot
        # overflow if the sum of their weights is no larger than one weight may be.
        steps = torch.maximum(_reach(weights), _reach(weights[:, :-1:2] + weights[:, 1::2]))
        steps /= _LARGEST
        rounded = weights.div_(steps).round_().to(torch.int8)
        self._session = _make_session(weights=rounded.T.contiguous(), steps=steps[:, 0])

    def forward(self, inputs: Tensor) -> Tensor:
        # A helper thread would record gradients, whatever the mode of this one.
        return spread_rows(self._multiply, inputs.detach())

    def _multiply(self, inputs: Tensor) -> Tensor:
        smooth = self._rotate(torch.addcmul(self.shift, inputs, self.scale))
        steps = _reach(smooth).div_(_LARGEST)
        [products] = self._session.run(None, {"inputs": smooth.div_(steps).numpy()})
        outputs = torch.from_numpy(products)
        return torch.addcmul(self.bias, outputs, steps, out=outputs)

    def _rotate(self, rows: Tensor) -> Tensor:
        return (rows.reshape(-1, len(self.rotation)) @ self.rotation).view(rows.shape)


def _reach(rows: Tensor) -> Tensor:
    """Find each row's largest magnitude, which is never 0. Shape: (n_rows, 1)."""
    return torch.maximum(rows.amax(1, True), rows.amin(1, True).neg_()).clamp_(min=1e-12)


def _make_session(**constants: Tensor) -> Any:
    model = onnx.parser.parse_model(_GRAPH)
    for name, value in constants.items():
        model.graph.initializer.append(onnx.numpy_helper.from_array(value.numpy(), name))
    options = onnxruntime.SessionOptions()
    # A pool of threads and of memory for each layer would be far too many.
    options.intra_op_num_threads, options.enable_cpu_mem_arena = 1, False
    return onnxruntime.InferenceSession(
        model.SerializeToString(), options, ["CPUExecutionProvider"]
    )


class _FrozenProduct(torch.autograd.Function):
    """Multiplies by a frozen matrix on the way forward, and by its transpose on the way back."""

    @staticmethod
    def forward(context: Any, inputs: Tensor, ahead: Int8Linear, back: Int8Linear) -> Tensor:
        context.back = back
        return ahead(inputs)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, None, None]:
        return context.back(gradient.contiguous()), None, None


@torch.no_grad()
def quantize(network: Encoder, sample: Sequence[Source]) -> None:
    """Replace a plain network's linear layers, by what they get while it encodes a sample."""
    typical = _typical_inputs(network, sample, nn.Linear)
    replacements = {old: Int8Linear(old.weight, old.bias, inputs) for old, inputs in typical}
    network.replace_linears(replacements.__getitem__)
    network.is_int8 = True


@torch.no_grad()
def quantize_frozen(network: Encoder, sample: Sequence[Source]) -> None:
    """Do the same for the frozen matrices of a network whose low-rank change is trained."""
    for linear, inputs in _typical_inputs(network, sample, LowRankLinear):
        ahead = Int8Linear(linear.weight, 0.0, inputs)
        back = Int8Linear(linear.weight.T, 0.0, torch.zeros(1, len(linear.weight)))
        linear.product = partial(_apply, ahead, back)


def _apply(ahead: Int8Linear, back: Int8Linear, inputs: Tensor) -> Tensor:
    return _FrozenProduct.apply(inputs, ahead, back)


def _typical_inputs(
    network: Encoder, sample: Sequence[Source], kind: type[nn.Module]
) -> list[tuple[Any, Tensor]]:
    seen: list[tuple[Any, Tensor]] = []
    hooks = [
        module.register_forward_pre_hook(lambda own, inputs: seen.append((own, inputs[0])))
        for module in network.modules()
        if isinstance(module, kind)
    ]
    network.encode(sample)
    for hook in hooks:
        hook.remove()
    return seen
