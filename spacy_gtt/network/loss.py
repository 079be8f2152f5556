"""One pass over sources and their gold targets, and the loss."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from ..pieces.targets import Lesson
from .attention import attend_from_target, attend_within_windows, partially_causal_mask
from .gtt import GTT

# Turn the cosine of a piece and a cue into a logit that starts out near "no".
_COSINE_SCALE, _COSINE_BIAS = 20.0, -4.0


def joint_pass(
    network: GTT,
    lessons: Sequence[Lesson],
    dropout: float = 0.0,
    attention_dropout: float = 0.0,
) -> list[tuple[Tensor, Tensor]]:
    """Return each lesson's outputs: (n_slots, width) and (n_tokens, width)."""
    sources = [lesson.source for lesson in lessons]
    sizes = [*map(len, sources), *(len(lesson.tokens) for lesson in lessons)]
    is_token = [network.tensor(source.is_token) for source in sources]
    masks = [
        partially_causal_mask(visible, network.tensor(lesson.target_ids))
        for visible, lesson in zip(is_token, lessons, strict=True)
    ]

    def paired(packed: Tensor) -> list[tuple[Tensor, Tensor]]:
        parts = packed.split(sizes)
        return list(zip(parts[: len(sources)], parts[len(sources) :], strict=True))

    def attend(projected: Tensor) -> Tensor:
        encoded, decoded = [], []
        for index, (source, target) in enumerate(paired(projected)):
            encoded += attend_within_windows(
                source, is_token[index], sources[index].window_sizes, attention_dropout
            )
            decoded.append(attend_from_target(source, target, masks[index], attention_dropout))
        return torch.cat(encoded + decoded)

    targets = network.pointer_embeddings(sources, [item.tokens for item in lessons])
    embedded = torch.cat([network.embed_sources(sources), targets])
    return paired(network(embedded, [attend] * len(network.layers), dropout))


def lesson_logits(network: GTT, lesson: Lesson, source: Tensor, target: Tensor) -> Tensor:
    """Compute pointer logits from a joint pass. Shape: (n_tokens, n_pieces + n_seps)."""
    pieces = source[network.tensor(lesson.source.piece_slots)]
    seps = source[network.tensor(lesson.source.sep_slots)]
    return network.pointer_logits(target, pieces, seps)


def pointer_loss(network: GTT, lesson: Lesson, logits: Tensor) -> Tensor:
    """Sum, over steps, the negative log of the total probability of right answers."""
    rows = np.flatnonzero(lesson.right.any(axis=1))
    logits = logits[network.tensor(rows)]
    allowed, right = (
        logits.masked_fill(network.tensor(~mask[rows]), -torch.inf).logsumexp(-1)
        for mask in (lesson.allowed, lesson.right)
    )
    return (allowed - right).sum() / (int(lesson.target_ids[-1]) + 1)


def token_loss(network: GTT, lesson: Lesson, source: Tensor) -> Tensor:
    """Draw the pieces of a role's mentions towards its cue, and the others away.

    Every piece gets a gradient this way, and no parameter is added.
    """
    pieces = source[network.tensor(lesson.source.piece_slots)]
    average_word = network.embeddings.words[::64].mean(0)
    cues = (network.cue_vectors() - average_word).detach()
    cosines = functional.normalize(pieces) @ functional.normalize(cues).T
    in_mention = np.zeros(cosines.shape, dtype=np.float32)
    for role, first, last in lesson.mentions:
        in_mention[first : last + 1, role] = 1
    return functional.binary_cross_entropy_with_logits(
        cosines * _COSINE_SCALE + _COSINE_BIAS,
        network.tensor(in_mention),
        reduction="sum",
    )
