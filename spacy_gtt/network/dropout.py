"""Dropout that is quick on a CPU, and repeatable when several threads train at once."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from math import ceil

import torch
from torch import Tensor
from torch.nn import functional

_generator = ContextVar[torch.Generator | None]("generator", default=None)


def drop(values: Tensor, rate: float) -> Tensor:
    """Apply dropout. On a CPU, drawing the mask is the cost, so one draw serves eight."""
    if not rate:
        return values
    if values.is_cuda:
        return functional.dropout(values, rate)
    bits = torch.empty(ceil(values.numel() / 8), dtype=torch.int64)
    bits.random_(-(2**63), None, generator=_generator.get())
    cut = min(round(rate * 256), 255)
    keep = bits.view(torch.uint8)[: values.numel()].view(values.shape).ge_(cut).to(values.dtype)
    return values * keep.mul_(256 / (256 - cut))


@contextmanager
def seeded_dropout(seed: int) -> Iterator[None]:
    """Give this thread its own masks. Threads draw from torch's generator in no fixed order."""
    token = _generator.set(torch.Generator().manual_seed(seed))
    try:
        yield
    finally:
        _generator.reset(token)
