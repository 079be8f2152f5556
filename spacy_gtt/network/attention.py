"""The partially causal mask, and attention under it.

In the paper's mask, the source sees the source, and a target token sees the source
and the target up to itself. `attend_within_windows` is the first half and
`partially_causal_mask` the second, so the masked-out block is never computed.
"""

from collections.abc import Sequence
from math import ceil

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional
from torch.nn.attention import SDPBackend, sdpa_kernel

from ..pieces.tokenizer import Bools, Ints
from .dropout import drop
from .packing import Packing

# All but cuDNN, which compiles a plan for every shape. Nearly every call has a new one.
_GPU_BACKENDS = [SDPBackend.FLASH_ATTENTION, SDPBackend.EFFICIENT_ATTENTION, SDPBackend.MATH]
_WINDOW_MULTIPLE = 16


def round_up(size: int, multiple: int) -> int:
    return ceil(size / multiple) * multiple


def partially_causal_mask(target_ids: Ints, is_rival: Bools) -> Bools:
    """Say which target tokens each one sees, beside all of the source.

    Targets that share a source are kept apart, and a rival is seen by itself alone.
    Shapes: (n_tokens,) and (n_tokens,) give (n_tokens, n_tokens).
    """
    earlier = np.tril(target_ids[:, None] == target_ids[None, :])
    return earlier & ~is_rival | np.eye(len(target_ids), dtype=bool)


def attend(
    queries: Tensor, keys: Tensor, values: Tensor, visible: Tensor | None, dropout: float = 0.0
) -> Tensor:
    """Attend over tensors of shape (n_rows, n_heads, n_tokens, head_width)."""
    if queries.is_cpu:
        return functional.scaled_dot_product_attention(queries, keys, values, visible, dropout)
    with sdpa_kernel(_GPU_BACKENDS):
        return functional.scaled_dot_product_attention(queries, keys, values, visible, dropout)


def attend_within_windows(windows: Packing, projected: Tensor, dropout: float = 0.0) -> Tensor:
    """Let every window attend to itself.

    Shapes: (n_slots, 3, n_heads, head_width) gives (n_slots, n_heads, head_width).
    """
    if windows.is_batched:
        queries, keys, values = windows.pad(projected).permute(2, 0, 3, 1, 4)
        attended = attend(queries, keys, values, windows.is_token[:, None, None], dropout)
        return windows.unpad(attended.transpose(1, 2))
    parts = projected.split(windows.sizes)
    return torch.cat([_attend_window(part, dropout).transpose(0, 1) for part in parts])


def _attend_window(projected: Tensor, dropout: float) -> Tensor:
    if projected.dtype == torch.float32 and not dropout:
        queries, keys, values = projected.permute(1, 2, 0, 3).unsqueeze(1)
        return attend(queries, keys, values, None)[0]
    # On a CPU, the fused kernel gains little from bfloat16 and has no dropout. These
    # products are compiled for each new shape, so padding keeps the shapes few.
    size = len(projected)
    padded = functional.pad(projected, (0,) * 7 + (round_up(size, _WINDOW_MULTIPLE) - size,))
    queries, keys, values = padded.permute(1, 2, 0, 3)
    scores = (queries * queries.shape[-1] ** -0.5) @ keys.mT
    scores[..., size:] = -torch.inf
    weights = scores.softmax(-1) if scores.requires_grad else torch.softmax(scores, -1, out=scores)
    return (drop(weights, dropout) @ values)[:, :size]


class TargetAttention:
    """Lets the target tokens of each source attend to it, and under a mask to each other."""

    def __init__(self, sources: Packing, masks: Sequence[Bools]) -> None:
        self.sources = sources
        self.targets = Packing([len(mask) for mask in masks], sources.device)
        whole = [
            np.pad(mask, ((0, 0), (size, 0)), constant_values=True)
            for mask, size in zip(masks, sources.sizes, strict=True)
        ]
        if sources.is_batched:
            n_slots, n_tokens = max(sources.sizes), max(self.targets.sizes)
            joined = np.zeros((len(masks), 1, n_tokens, n_slots + n_tokens), dtype=bool)
            for row, mask, size in zip(joined[:, 0], masks, sources.sizes, strict=True):
                row[:, :size] = True
                row[: len(mask), n_slots : n_slots + len(mask)] = mask
            whole = [joined]
        self.visible = [torch.from_numpy(mask).to(sources.device) for mask in whole]

    def __call__(self, sources: Tensor, targets: Tensor, dropout: float = 0.0) -> Tensor:
        """Both inputs have the shape (n_tokens, 3, n_heads, head_width)."""
        if self.sources.is_batched:
            padded = self.sources.pad(sources), self.targets.pad(targets)
            return self.targets.unpad(_attend_joined(*padded, self.visible[0], dropout))
        parts = sources.split(self.sources.sizes), targets.split(self.targets.sizes)
        rows = zip(*parts, self.visible, strict=True)
        return torch.cat([_attend_joined(s[None], t[None], v, dropout)[0] for s, t, v in rows])


def _attend_joined(sources: Tensor, targets: Tensor, visible: Tensor, dropout: float) -> Tensor:
    _, keys, values = torch.cat([sources, targets], dim=1).permute(2, 0, 3, 1, 4)
    return attend(targets[:, :, 0].transpose(1, 2), keys, values, visible, dropout).transpose(1, 2)
