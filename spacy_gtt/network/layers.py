"""BERT's layers, over the tokens of many documents packed into one matrix."""

from collections.abc import Callable
from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional

from .dropout import drop

Attend = Callable[[Tensor], Tensor]
"""Maps queries, keys and values of shape (n_tokens, 3, n_heads, head_width) to
(n_tokens, n_heads, head_width). It alone decides which token sees which."""

LINEARS = ("attention_in", "attention_out", "expand", "contract")


@dataclass(frozen=True)
class Shape:
    """The sizes of a BERT."""

    n_words: int
    n_positions: int
    n_layers: int
    n_heads: int
    width: int
    inner_width: int
    norm_epsilon: float


class Embeddings(nn.Module):
    """The sum of word, position and segment embeddings."""

    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.words = nn.Parameter(torch.empty(shape.n_words, shape.width))
        self.positions = nn.Parameter(torch.empty(shape.n_positions, shape.width))
        self.segments = nn.Parameter(torch.empty(2, shape.width))
        self.norm = nn.LayerNorm(shape.width, shape.norm_epsilon)

    def look_up(self, token_ids: Tensor) -> Tensor:
        return functional.embedding(token_ids, self.words)

    def forward(self, words: Tensor, positions: Tensor, segment: int) -> Tensor:
        """Embed word vectors (..., width) at their positions (...)."""
        places = functional.embedding(positions, self.positions)
        return self.norm(words + places + self.segments[segment])


class Layer(nn.Module):
    """A transformer layer, with queries, keys and values in one projection."""

    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.n_heads = shape.n_heads
        self.attention_in: nn.Module = nn.Linear(shape.width, 3 * shape.width)
        self.attention_out: nn.Module = nn.Linear(shape.width, shape.width)
        self.attention_norm = nn.LayerNorm(shape.width, shape.norm_epsilon)
        self.expand: nn.Module = nn.Linear(shape.width, shape.inner_width)
        self.contract: nn.Module = nn.Linear(shape.inner_width, shape.width)
        self.output_norm = nn.LayerNorm(shape.width, shape.norm_epsilon)

    def forward(self, hidden: Tensor, attend: Attend, dropout: float = 0.0) -> Tensor:
        """Transform `hidden`, of shape (n_tokens, width)."""
        projected = self.attention_in(hidden).unflatten(-1, (3, self.n_heads, -1))
        attended = self.attention_out(attend(projected).flatten(1))
        hidden = self.attention_norm(hidden + drop(attended, dropout))
        expanded = functional.gelu(self.expand(hidden))
        return self.output_norm(hidden + drop(self.contract(expanded), dropout))
