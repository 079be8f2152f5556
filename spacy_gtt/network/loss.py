"""One pass over sources and their gold targets, and the loss."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from ..pieces.targets import Lesson
from ..pieces.tokenizer import Bools
from .attention import TargetAttention, attend_within_windows, partially_causal_mask
from .gtt import GTT
from .packing import Packing

# Turn the cosine of a piece and a cue into a logit that starts out near "no".
_COSINE_SCALE, _COSINE_BIAS = 20.0, -4.0
# Finite, since a total of nothing but infinities has no gradient.
_IMPOSSIBLE = -1e9


def joint_pass(
    network: GTT,
    lessons: Sequence[Lesson],
    dropout: float = 0.0,
    attention_dropout: float = 0.0,
) -> list[tuple[Tensor, Tensor]]:
    """Return each lesson's outputs: (n_slots, width) and (n_tokens, width)."""
    sources = [lesson.source for lesson in lessons]
    windows, slots = network.windows(sources), Packing([*map(len, sources)], network.device)
    masks = [partially_causal_mask(item.target_ids, item.is_rival) for item in lessons]
    attend_from_targets = TargetAttention(slots, masks)
    halves = [sum(slots.sizes), sum(map(len, masks))]

    def attend(projected: Tensor) -> Tensor:
        source, target = projected.split(halves)
        encoded = attend_within_windows(windows, source, attention_dropout)
        return torch.cat([encoded, attend_from_targets(source, target, attention_dropout)])

    targets = network.pointer_embeddings(sources, [item.tokens for item in lessons])
    embedded = torch.cat([network.embed_sources(sources), targets])
    outputs = network(embedded, [attend] * len(network.layers), dropout)
    parts = outputs.split([*slots.sizes, *map(len, masks)])
    return list(zip(parts[: len(lessons)], parts[len(lessons) :], strict=True))


def lesson_logits(network: GTT, lesson: Lesson, source: Tensor, target: Tensor) -> Tensor:
    """Compute pointer logits from a joint pass. Shape: (n_tokens, n_pieces + n_seps)."""
    pieces = source[network.tensor(lesson.source.piece_slots)]
    seps = source[network.tensor(lesson.source.sep_slots)]
    return network.pointer_logits(target, pieces, seps)


def pointer_loss(network: GTT, lesson: Lesson, logits: Tensor) -> Tensor:
    """Sum, over steps, the negative log of the total probability of right answers."""
    rows = np.flatnonzero(lesson.right.any(axis=1))
    steps = logits[network.tensor(rows)]
    allowed, right = (_log_total(network, steps, m[rows]) for m in (lesson.allowed, lesson.right))
    total = (allowed - right).sum()
    if lesson.choices:
        # A rival's odds are those of any start against [SEP]. Taking none has the logit 0.
        can_start = lesson.source.pieces.can_start
        odds = _log_total(network, logits[:, : len(can_start)], can_start) - logits[:, -1]
        for rivals, chosen in lesson.choices:
            own = functional.pad(odds[rivals], (1, 0))
            total = total + own.logsumexp(-1) - _log_total(network, own, np.array(chosen))
    return total / (int(lesson.target_ids[-1]) + 1)


def _log_total(network: GTT, logits: Tensor, counted: Bools) -> Tensor:
    return logits.masked_fill(network.tensor(~counted), _IMPOSSIBLE).logsumexp(-1)


def token_loss(network: GTT, lesson: Lesson, source: Tensor) -> Tensor:
    """Draw the pieces of a role's mentions towards its cue, and the others away.

    Every piece gets a gradient this way, and no parameter is added.
    """
    pieces = source[network.tensor(lesson.source.piece_slots)]
    average_word = network.embeddings.words[::64].mean(0)
    wordings = lesson.source.cues.words[: len(lesson.source.cues.roles)]
    cues = (network.pool(wordings) - average_word).detach()
    cosines = functional.normalize(pieces) @ functional.normalize(cues).T
    in_mention = np.zeros(cosines.shape, dtype=np.float32)
    for role, first, last in lesson.mentions:
        in_mention[first : last + 1, role] = 1
    return functional.binary_cross_entropy_with_logits(
        cosines * _COSINE_SCALE + _COSINE_BIAS,
        network.tensor(in_mention),
        reduction="sum",
    )
