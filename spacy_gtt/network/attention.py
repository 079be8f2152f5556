"""The partially causal mask, and attention under it.

In the paper's mask, the source sees the source, and a target token sees the source
and the target up to itself. `attend_within_windows` is the first half and
`partially_causal_mask` the second, so the masked-out block is never computed.
"""

from collections.abc import Sequence
from itertools import groupby

import torch
from torch import Tensor
from torch.nn import functional

from .layers import drop


def partially_causal_mask(is_token: Tensor, target_ids: Tensor) -> Tensor:
    """Say what each target token sees. Targets that share a source are kept apart.

    Shapes: (n_slots,) and (n_tokens,) give (n_tokens, n_slots + n_tokens).
    """
    earlier = (target_ids[:, None] == target_ids[None, :]).tril()
    return torch.cat([is_token.expand(len(target_ids), -1), earlier], dim=1)


def attend(
    queries: Tensor, keys: Tensor, values: Tensor, visible: Tensor, dropout: float = 0.0
) -> Tensor:
    """Attend over tensors of shape (n_rows, n_heads, n_tokens, head_width)."""
    if queries.is_cuda or (queries.dtype == torch.float32 and not dropout):
        return functional.scaled_dot_product_attention(queries, keys, values, visible, dropout)
    # On a CPU, the fused kernel gains little from bfloat16 and has no dropout.
    bias = torch.zeros_like(visible, dtype=queries.dtype)
    scores = (queries * queries.shape[-1] ** -0.5) @ keys.mT
    scores += bias.masked_fill_(~visible, -torch.inf)
    weights = scores.softmax(-1) if scores.requires_grad else torch.softmax(scores, -1, out=scores)
    return drop(weights, dropout) @ values


def attend_within_windows(
    projected: Tensor, is_token: Tensor, sizes: Sequence[int], dropout: float = 0.0
) -> list[Tensor]:
    """Let every window attend to itself. A GPU takes a run of equal sizes in one call.

    `projected` has the shape (n_slots, 3, n_heads, head_width). The results, joined,
    have the shape (n_slots, n_heads, head_width).
    """
    if projected.is_cpu:
        # One window's scores stay in the processor's cache.
        runs = [(1, size) for size in sizes]
    else:
        runs = [(len(list(run)), size) for size, run in groupby(sizes)]
    totals = [count * size for count, size in runs]
    parts = zip(runs, projected.split(totals), is_token.split(totals), strict=True)
    results = []
    for (count, size), part, visible in parts:
        queries, keys, values = part.unflatten(0, (count, size)).permute(2, 0, 3, 1, 4)
        result = attend(queries, keys, values, visible.view(count, 1, 1, size), dropout)
        results.append(result.transpose(1, 2).flatten(0, 1))
    return results


def attend_from_target(
    source: Tensor, target: Tensor, visible: Tensor, dropout: float = 0.0
) -> Tensor:
    """Let the target tokens of one source attend to it and to each other.

    Both inputs have the shape (n_tokens, 3, n_heads, head_width).
    """
    _, keys, values = torch.cat([source, target]).permute(1, 2, 0, 3).unsqueeze(1)
    queries = target[:, 0].transpose(0, 1).unsqueeze(0)
    # Nearly every call has a new shape, and the fused kernel needs no compiling.
    attended = functional.scaled_dot_product_attention(queries, keys, values, visible, dropout)
    return attended[0].transpose(0, 1)
