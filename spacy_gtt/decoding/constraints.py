"""When a role stops, and when a mention repeats an earlier one.

The paper's other constraint, on offsets, is `pieces.pointers.possible_ends`.
"""

import math

import numpy as np

from ..pieces.tokenizer import Floats
from ..settings import Decoding, Repeats
from ..words import entity_words

# A best start with this share of the probability speaks neither for nor against its role.
_USUAL_SHARE = 0.4


def prefers_sep(start_logits: Floats, sep_logit: float, decoding: Decoding) -> bool:
    """Apply the paper's [SEP] downweighing, and tell whether [SEP] still wins.

    Its rival is the best start, or with `sum_starts` all starts together.
    """
    combine = np.logaddexp if decoding.sum_starts else np.maximum
    rival = combine.reduce(start_logits)
    return bool(sep_logit + math.log(decoding.sep_factor) >= rival)


def clarity_bonus(start_logits: Floats, decoding: Decoding) -> float:
    """Raise the log odds that a role is filled if one start stands out, and else lower them."""
    log_share = start_logits.max() - np.logaddexp.reduce(start_logits)
    return decoding.clarity * float(log_share - math.log(_USUAL_SHARE))


def comparable(text: str, repeats: Repeats) -> str:
    """Spell a mention so that `is_repeat` can compare it by whole words."""
    words = entity_words(text) if repeats == "contained" else None
    return f" {' '.join(words or text.casefold().split())} "


def is_repeat(one: str, other: str, repeats: Repeats) -> bool:
    """Tell whether two `comparable` strings count as the same entity."""
    if repeats == "equal":
        return one == other
    return one in other or other in one
