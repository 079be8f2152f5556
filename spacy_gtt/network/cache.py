"""Encode sources once, then decode against their cached keys and values."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from ..pieces.pointers import Token
from ..pieces.tokenizer import Floats
from ..pieces.windows import Source, batch_by_slots
from .attention import attend, attend_within_windows, round_up
from .gtt import GTT
from .packing import Packing

TARGET_ROOM = 96
"""The columns that a row has for its target at first, after those of its slots."""
# Slots in one encoder call. A CPU is fastest while activations stay in its cache.
_ENCODER_SLOTS = {"cpu": 512, "cuda": 65536}


class Feed(NamedTuple):
    """New tokens for a target, after the first `length` that the cache holds."""

    length: int
    chain: Sequence[Token]
    """Each follows the one before."""
    rivals: Sequence[Token] = ()
    """Each follows the chain, hidden from the others."""


class Cache:
    """One row for each source: the keys and values of its slots, then those of its target.

    A source never sees its target, so the same cache serves one target after another.
    """

    def __init__(self, network: GTT, sources: Sequence[Source]) -> None:
        self.network, self.sources = network, sources
        self.slots = Packing([len(source) for source in sources], network.device)
        heads, n_columns = network.shape.n_heads, max(self.slots.sizes) + TARGET_ROOM
        size = (2, len(sources), heads, round_up(n_columns, 16), network.shape.width // heads)
        # One large block goes back to the system when it is freed, where small ones pile up.
        self.layers = list(self._allocate((len(network.layers), *size)))
        outputs = [
            output
            for rows in batch_by_slots(self.slots.sizes, _ENCODER_SLOTS[network.device.type])
            for output in self._encode(range(rows.start, rows.stop)).split(self.slots.sizes[rows])
        ]
        seps_shape = tuple(np.max([source.sep_slots.shape for source in sources], axis=0))
        pairs = list(zip(sources, outputs, strict=True))
        self.pieces = pad_sequence([out[network.tensor(s.piece_slots)] for s, out in pairs], True)
        """Shape: (n_rows, n_pieces, width)."""
        self.seps = torch.stack(
            [out[network.tensor(np.resize(s.sep_slots, seps_shape))] for s, out in pairs]
        )
        """Shape: (n_rows, n_windows, n_seps, width)."""

    def step(self, feeds: Mapping[int, Feed]) -> list[Floats]:
        """Feed some rows, in ascending order, and return the logits of each one's tokens.

        Their shape is (n_tokens, n_pieces + n_seps), with padding before the [SEP]s.
        Copying them is the step's only wait for a GPU.
        """
        rows, network = list(feeds), self.network
        tokens = [[*feed.chain, *feed.rivals] for feed in feeds.values()]
        firsts = [self.slots.sizes[row] + feed.length for row, feed in feeds.items()]
        self._reserve(max(first + len(own) for first, own in zip(firsts, tokens, strict=True)))
        step_type = _BatchedStep if self.slots.is_batched else _Step
        step = step_type(self, rows, firsts, list(feeds.values()))
        embedded = network.pointer_embeddings([self.sources[row] for row in rows], tokens)
        return step.logits(network(embedded, [partial(step.attend, own) for own in self.layers]))

    def _allocate(self, size: tuple[int, ...]) -> Tensor:
        dtype = self.network.dtype
        if self.slots.is_batched:
            return torch.zeros(size, dtype=dtype, device=self.network.device)
        # NumPy asks Linux for huge pages and torch does not, at a page fault for every 4 kB.
        return torch.from_numpy(np.empty(size, f"i{dtype.itemsize}")).view(dtype)

    def _encode(self, rows: range) -> Tensor:
        network, sources = self.network, self.sources[rows.start : rows.stop]
        windows, slots = network.windows(sources), Packing([*map(len, sources)], network.device)

        def store_and_attend(layer: Tensor, projected: Tensor) -> Tensor:
            if slots.is_batched:
                padded = slots.pad(projected[:, 1:]).permute(2, 0, 3, 1, 4)
                layer[:, rows.start : rows.stop, :, : padded.shape[3]] = padded
            else:
                for row, part in zip(rows, projected.split(slots.sizes), strict=True):
                    layer[:, row, :, : len(part)] = part[:, 1:].permute(1, 2, 0, 3)
            return attend_within_windows(windows, projected)

        attends = [partial(store_and_attend, layer) for layer in self.layers]
        outputs: Tensor = network(network.embed_sources(sources), attends)
        return outputs

    def _reserve(self, n_columns: int) -> None:
        """Make room for longer targets. Nearly all fit from the start."""
        if (lacking := n_columns - self.layers[0].shape[3]) > 0:
            extra = round_up(lacking + n_columns // 4, 16)
            for index, layer in enumerate(self.layers):
                self.layers[index] = functional.pad(layer, (0, 0, 0, extra))


def _visible(
    first: Tensor | int, n_chained: Tensor | int, tokens: Tensor, n_columns: int
) -> Tensor:
    """Say which columns the new tokens see. Shape: (..., n_tokens, n_columns)."""
    columns = torch.arange(n_columns, device=tokens.device)
    before = first + tokens.clamp(max=n_chained)
    return (columns < before[..., None]) | (columns == (first + tokens)[..., None])


class _Step:
    """Takes the rows one by one, so that a row's result does not depend on the others."""

    def __init__(self, cache: Cache, rows: list[int], firsts: list[int], feeds: list[Feed]) -> None:
        self.cache, self.rows, self.firsts = cache, rows, firsts
        self.sizes = [len(feed.chain) + len(feed.rivals) for feed in feeds]
        self.visible = [
            _visible(first, len(feed.chain), torch.arange(size), first + size)
            for first, feed, size in zip(firsts, feeds, self.sizes, strict=True)
        ]

    def attend(self, layer: Tensor, projected: Tensor) -> Tensor:
        results = []
        parts = zip(self.rows, self.firsts, self.visible, projected.split(self.sizes), strict=True)
        for row, first, visible, part in parts:
            own, new = layer[:, row : row + 1, :, : first + len(part)], part.permute(1, 2, 0, 3)
            own[:, 0, :, first:] = new[1:]
            results.append(attend(new[:1], own[0], own[1], visible)[0].transpose(0, 1))
        return torch.cat(results)

    def logits(self, outputs: Tensor) -> list[Floats]:
        cache, results = self.cache, []
        for row, part in zip(self.rows, outputs.split(self.sizes), strict=True):
            source = cache.sources[row]
            pieces = cache.pieces[row, : len(source.pieces)]
            seps = cache.seps[row, : len(source.window_sizes)]
            results.append(cache.network.pointer_logits(part, pieces, seps).numpy())
        return results


class _BatchedStep:
    """Takes all rows of the cache in one call. Those that are not fed hold padding alone."""

    def __init__(self, cache: Cache, rows: list[int], firsts: list[int], feeds: list[Feed]) -> None:
        self.cache, self.rows = cache, rows
        tensor, device = cache.network.tensor, cache.network.device
        facts = np.zeros((3, len(cache.sources)), dtype=np.int64)
        facts[:, rows] = [firsts, *np.array([(len(f.chain), len(f.rivals)) for f in feeds]).T]
        sizes = facts[1] + facts[2]
        self.tokens = Packing(sizes.tolist(), device)
        first, n_chained, _ = tensor(facts)[..., None]
        places = torch.arange(sizes.max(), device=device).expand(len(sizes), -1)
        self.visible = _visible(first, n_chained, places, cache.layers[0].shape[3]).unsqueeze(1)
        self.token_rows = tensor(np.repeat(np.arange(len(sizes)), sizes))
        self.token_columns = self.tokens.unpad(first + places)

    def attend(self, layer: Tensor, projected: Tensor) -> Tensor:
        layer[:, self.token_rows, :, self.token_columns] = projected[:, 1:]
        queries = self.tokens.pad(projected[:, 0]).transpose(1, 2)
        return self.tokens.unpad(attend(queries, layer[0], layer[1], self.visible).transpose(1, 2))

    def logits(self, outputs: Tensor) -> list[Floats]:
        cache = self.cache
        padded = cache.network.pointer_logits(self.tokens.pad(outputs), cache.pieces, cache.seps)
        copied = padded.cpu().numpy()
        return [copied[row, : self.tokens.sizes[row]] for row in self.rows]
