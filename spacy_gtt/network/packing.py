"""Rows of different lengths, packed end to end or padded into a batch."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
import torch
from torch import Tensor

BATCHING_DEVICES = {"cuda"}
"""A GPU's time goes to launching kernels, so it takes all rows in one padded call. A CPU
takes them one by one: nothing is spent on padding, and a row stays in the cache."""


class Packing:
    """The lengths of the rows in a packed tensor of shape (n_tokens, ...)."""

    def __init__(self, sizes: Sequence[int], device: torch.device) -> None:
        self.sizes, self.device = list(sizes), device
        self.is_batched = device.type in BATCHING_DEVICES

    @cached_property
    def is_token(self) -> Tensor:
        """False on padding. Shape: (n_rows, longest)."""
        return self._moved(self._is_token)

    def pad(self, packed: Tensor) -> Tensor:
        """Shape: (n_rows, longest, ...). The padding repeats a token, so it is finite."""
        return packed.index_select(0, self._sources).unflatten(0, self._is_token.shape)

    def unpad(self, padded: Tensor) -> Tensor:
        return padded.flatten(0, 1).index_select(0, self._places)

    @cached_property
    def _is_token(self) -> np.ndarray:
        return np.arange(max(self.sizes)) < np.array(self.sizes)[:, None]

    @cached_property
    def _sources(self) -> Tensor:
        return self._moved((self._is_token.cumsum() - 1).clip(min=0))

    @cached_property
    def _places(self) -> Tensor:
        return self._moved(np.flatnonzero(self._is_token))

    def _moved(self, array: np.ndarray) -> Tensor:
        return torch.from_numpy(array).to(self.device, non_blocking=True)
