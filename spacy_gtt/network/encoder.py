"""The BERT that GTT and its baselines are built on."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, Self

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from ..pieces.windows import Source
from .attention import attend_within_windows, round_up
from .dropout import drop
from .layers import LINEARS, Attend, Embeddings, Layer, Shape
from .packing import Packing

SOURCE_SEGMENT, TARGET_SEGMENT = 0, 1


class Encoder(nn.Module):
    """BERT's embeddings and layers, over the tokens of many sources packed end to end."""

    logit_scale = 1.0
    """What the product of two outputs is multiplied by, to give a logit."""
    dtype = torch.float32
    """The type of queries, keys and values."""
    is_int8 = False

    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.shape = shape
        self.embeddings = Embeddings(shape)
        self.layers = nn.ModuleList(Layer(shape) for _ in range(shape.n_layers))

    @classmethod
    def from_weights(cls, shape: Shape, weights: dict[str, Tensor]) -> Self:
        """Build the network around existing tensors, without copying them."""
        with torch.device("meta"):
            network = cls(shape)
        network.load_state_dict(weights, assign=True)
        return network

    @property
    def device(self) -> torch.device:
        return self.embeddings.words.device

    def tensor(self, array: NDArray[Any] | Sequence[int]) -> Tensor:
        return torch.as_tensor(array).to(self.device, non_blocking=True)

    def replace_linears(self, convert: Callable[[nn.Module], nn.Module]) -> None:
        for layer in self.layers:
            for name in LINEARS:
                setattr(layer, name, convert(getattr(layer, name)))

    def embed_sources(self, sources: Sequence[Source]) -> Tensor:
        """Embed sources end to end. Shape: (n_slots, width)."""
        ids = self.tensor(np.concatenate([source.token_ids for source in sources]))
        positions = self.tensor(np.concatenate([item.positions for item in sources]))
        return self.embeddings(self.embeddings.look_up(ids), positions, SOURCE_SEGMENT)

    def windows(self, sources: Sequence[Source]) -> Packing:
        return Packing([size for source in sources for size in source.window_sizes], self.device)

    def encode(
        self, sources: Sequence[Source], dropout: float = 0.0, attention_dropout: float = 0.0
    ) -> Sequence[Tensor]:
        """Return each source's (n_slots, width) outputs."""
        attend = partial(attend_within_windows, self.windows(sources), dropout=attention_dropout)
        outputs: Tensor = self(self.embed_sources(sources), [attend] * len(self.layers), dropout)
        return outputs.split([len(source) for source in sources])

    def forward(self, embedded: Tensor, attends: Sequence[Attend], dropout: float = 0.0) -> Tensor:
        """Run all layers, each with its own attention. Shape: (n_tokens, width)."""
        n_tokens, padding = len(embedded), 0
        if self.dtype == torch.bfloat16 and embedded.is_cpu:
            # Here a kernel is compiled for each new shape, so keep the shapes few.
            multiple = 64 if n_tokens > 512 else 16 if n_tokens > 64 else 4
            padding = round_up(n_tokens, multiple) - n_tokens
        hidden = drop(functional.pad(embedded, (0, 0, 0, padding)), dropout)
        for layer, attend in zip(self.layers, attends, strict=True):
            hidden = layer(hidden, _ignoring(padding, attend), dropout)
        return hidden[:n_tokens]


def _ignoring(padding: int, attend: Attend) -> Attend:
    if not padding:
        return attend

    def attend_unpadded(projected: Tensor) -> Tensor:
        tokens, _ = projected.split([len(projected) - padding, padding])
        return functional.pad(attend(tokens), (0, 0, 0, 0, 0, padding))

    return attend_unpadded
