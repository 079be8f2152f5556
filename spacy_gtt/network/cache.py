"""Encode sources once, then decode against their cached keys and values."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from ..pieces.windows import Source, batch_by_slots, round_up
from .attention import attend, attend_within_windows
from .gtt import GTT

_TARGET_ROOM = 48
# Slots in one encoder call. A CPU is fastest while activations stay in its cache.
_ENCODER_SLOTS = {"cpu": 1024, "cuda": 65536}


@dataclass
class Cache:
    """One row for each source: its slots, then room for its target."""

    sources: list[Source]
    layers: list[Tensor]
    """Keys and values. Shape of each: (2, n_rows, n_heads, n_columns, head_width)."""
    is_token: Tensor
    """Shape: (n_rows, n_slots)."""
    pieces: Tensor
    """The source's outputs. Shape: (n_rows, n_pieces, width)."""
    seps: Tensor
    """Shape: (n_rows, n_windows, n_seps, width)."""

    def copy(self) -> "Cache":
        layers = [layer.clone() for layer in self.layers]
        return Cache(
            self.sources, layers, self.is_token.clone(), self.pieces.clone(), self.seps.clone()
        )

    def keep(self, rows: Sequence[int]) -> list[int]:
        """Drop all but these ascending rows, and return them in their new order.

        The last rows move into the gaps, so that most are not copied at all.
        """
        size, kept = len(rows), set(rows)
        last = reversed(rows)
        order = [row if row in kept else next(last) for row in range(size)]
        by_row = [layer.transpose(0, 1) for layer in self.layers]
        for gap, row in enumerate(order):
            if gap != row:
                for tensor in (*by_row, self.is_token, self.pieces, self.seps):
                    tensor[gap] = tensor[row]
        self.sources = [self.sources[row] for row in order]
        self.layers = [layer[:, :size] for layer in self.layers]
        self.is_token, self.pieces = self.is_token[:size], self.pieces[:size]
        self.seps = self.seps[:size]
        return order

    def reserve(self, n_tokens: int) -> None:
        """Make room for targets of this length. Nearly all fit from the start."""
        room = self.layers[0].shape[3] - self.is_token.shape[1]
        if n_tokens > room:
            extra = round_up(2 * n_tokens - room, 16)
            for index, layer in enumerate(self.layers):
                self.layers[index] = functional.pad(layer, (0, 0, 0, extra))


def encode(
    network: GTT,
    sources: Sequence[Source],
    layers: Sequence[Tensor] = (),
    dropout: float = 0.0,
    attention_dropout: float = 0.0,
) -> list[Tensor]:
    """Return each source's (n_slots, width) outputs, filling `layers` if given."""
    outputs: list[Tensor] = []
    budget = _ENCODER_SLOTS.get(network.device.type, _ENCODER_SLOTS["cpu"])
    for rows in batch_by_slots(map(len, sources), budget):
        own_layers = [part[:, rows] for part in layers]
        outputs += _encode(network, sources[rows], own_layers, dropout, attention_dropout)
    return outputs


def _encode(
    network: GTT,
    sources: Sequence[Source],
    layers: Sequence[Tensor],
    dropout: float,
    attention_dropout: float,
) -> Sequence[Tensor]:
    lengths = [len(source) for source in sources]
    windows = [size for source in sources for size in source.window_sizes]
    is_token = network.tensor(np.concatenate([source.is_token for source in sources]))

    def attend_and_store(index: int, projected: Tensor) -> Tensor:
        if layers:
            for row, part in enumerate(projected.split(lengths)):
                layers[index][:, row, :, : len(part)] = part[:, 1:].permute(1, 2, 0, 3)
        return torch.cat(attend_within_windows(projected, is_token, windows, attention_dropout))

    attends = [partial(attend_and_store, index) for index in range(len(network.layers))]
    return network(network.embed_sources(sources), attends, dropout).split(lengths)


def prefill(network: GTT, sources: Sequence[Source], dtype: torch.dtype) -> Cache:
    """Encode sources into a new cache. They never see the target, so once is enough."""
    shape = network.shape
    n_columns = max(map(len, sources)) + _TARGET_ROOM
    size = (2, len(sources), shape.n_heads, n_columns, shape.width // shape.n_heads)
    layers = [_zeros(size, dtype, network.device) for _ in network.layers]
    seps_shape = max(source.sep_slots.shape for source in sources)
    pieces, seps = [], []
    for source, output in zip(sources, encode(network, sources, layers), strict=True):
        pieces.append(output[network.tensor(source.piece_slots)])
        seps.append(output[network.tensor(np.resize(source.sep_slots, seps_shape))])
    is_token = [network.tensor(source.is_token) for source in sources]
    return Cache(
        list(sources),
        layers,
        pad_sequence(is_token, batch_first=True),
        pad_sequence(pieces, batch_first=True),
        torch.stack(seps),
    )


def _zeros(size: tuple[int, ...], dtype: torch.dtype, device: torch.device) -> Tensor:
    if device.type != "cpu":
        return torch.zeros(size, dtype=dtype, device=device)
    # NumPy asks Linux for huge pages and torch does not, at a page fault for every 4 kB.
    return torch.from_numpy(np.empty(size, f"i{dtype.itemsize}")).view(dtype).zero_()


def step(
    network: GTT,
    cache: Cache,
    tokens: Sequence[Sequence[int]],
    lengths: Sequence[int],
    alternatives: bool = False,
) -> NDArray[np.float32]:
    """Feed each row's `tokens` after the first `lengths` tokens of its target.

    With `alternatives`, a row's tokens are rivals for one place, hidden from each
    other. Returns logits of the shape (n_rows, n_tokens, n_pieces + n_seps); copying them
    is the step's only wait for a GPU.
    """
    n_rows, n_tokens = len(tokens), max(map(len, tokens))
    cache.reserve(max(lengths) + n_tokens)
    n_slots = cache.is_token.shape[1]
    kept = network.tensor(lengths)[:, None, None]
    places = kept + torch.arange(n_tokens, device=network.device)[:, None]
    room = torch.arange(cache.layers[0].shape[3] - n_slots, device=network.device)
    seen = (room < kept) | (room == places) if alternatives else room <= places
    source = cache.is_token[:, None].expand(-1, n_tokens, -1)
    visible = torch.cat([source, seen], dim=-1).unsqueeze(1)
    rows, columns = torch.arange(n_rows, device=network.device)[:, None], n_slots + places[..., 0]

    def attend_cached(layer: Tensor, projected: Tensor) -> Tensor:
        new = projected.unflatten(0, (n_rows, n_tokens))
        # On a CPU, scatter_ would convert the whole layer to float32 and back.
        layer[:, rows, :, columns] = new[:, :, 1:]
        queries = new[:, :, 0].transpose(1, 2)
        return attend(queries, layer[0], layer[1], visible).transpose(1, 2).flatten(0, 1)

    padded = np.zeros((n_rows, n_tokens), dtype=np.int64)
    for row, own in zip(padded, tokens, strict=True):
        row[: len(own)] = own
    embedded = network.pointer_embeddings(cache.sources, list(padded))
    attends = [partial(attend_cached, layer) for layer in cache.layers]
    outputs = network(embedded, attends).unflatten(0, (n_rows, n_tokens))
    return network.pointer_logits(outputs, cache.pieces, cache.seps).cpu().numpy()
