"""The model's settings. Defaults are the fast recipe; configs/paper.cfg has the paper's."""

from dataclasses import dataclass, field
from typing import Literal, get_args

from .errors import InputError

DEFAULT_ENCODER = "google-bert/bert-base-uncased"

Repeats = Literal["contained", "equal"]


def _require(holds: bool, name: str, rule: str, value: object) -> None:
    if not holds:
        raise InputError(f"The setting {name} must be {rule}, but is {value!r}.")


@dataclass(frozen=True)
class Reading:
    """How a text becomes sources, and what the decoder is fed and may point to."""

    window: int = 512
    overlap: int = 64
    max_windows: int = 8
    truncate: bool = False
    cues: bool = True
    sep_per_role: bool = False
    whole_words: bool = True
    max_mention_pieces: int = 20
    max_target_tokens: int | None = None

    def __post_init__(self) -> None:
        _require(self.window >= 8, "window", "8 or more", self.window)
        most = self.window // 2
        _require(0 <= self.overlap <= most, "overlap", f"0 to {most}", self.overlap)
        for name in ("max_windows", "max_mention_pieces"):
            _require(getattr(self, name) >= 1, name, "1 or more", getattr(self, name))


@dataclass(frozen=True)
class Learning:
    """What counts as a right answer, and which weights learn from it."""

    any_mention: bool = True
    n_targets: int = 3
    scale_logits: bool = True
    token_loss: float = 0.1
    attention_dropout: float = 0.0
    freeze_words: bool = True
    low_rank: int = 0

    def __post_init__(self) -> None:
        _require(self.n_targets >= 1, "n_targets", "1 or more", self.n_targets)
        _require(self.low_rank >= 0, "low_rank", "0 or more", self.low_rank)


@dataclass(frozen=True)
class Decoding:
    """When a role stops, and which spans it may emit."""

    sep_factor: float = 0.25
    sum_starts: bool = True
    n_candidates: int = 4
    min_probability: float = 0.1
    end_after_start: bool = True
    increasing: bool = False
    repeats: Repeats = "contained"
    max_entities: int = 100

    def __post_init__(self) -> None:
        _require(self.sep_factor > 0, "sep_factor", "above 0", self.sep_factor)
        known = get_args(Repeats)
        _require(self.repeats in known, "repeats", f"one of {known}", self.repeats)
        for name in ("n_candidates", "max_entities"):
            _require(getattr(self, name) >= 1, name, "1 or more", getattr(self, name))


@dataclass(frozen=True)
class Recipe:
    """Everything that a config says about the model."""

    encoder: str = DEFAULT_ENCODER
    reading: Reading = field(default_factory=Reading)
    learning: Learning = field(default_factory=Learning)
    decoding: Decoding = field(default_factory=Decoding)
    architecture: str = "GTT"
    """Or a baseline: "NST" or "SpanClassifier"."""
