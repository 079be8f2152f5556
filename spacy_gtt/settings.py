"""The model's settings. Defaults are the fast recipe; configs/paper.cfg has the paper's."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, fields
from typing import Any, Literal, TypeVar, get_args

from .errors import InputError, listed

FACTORY = "gtt_template_filler"
DEFAULT_ENCODER = "google-bert/bert-base-uncased"
V2_ENCODER = "FacebookAI/roberta-base"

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
    prefix: bool = False
    line_breaks: bool = False
    fold_capitals: bool = False

    def __post_init__(self) -> None:
        _require(self.window >= 8, "window", "8 or more", self.window)
        most = self.window // 2
        _require(0 <= self.overlap <= most, "overlap", f"0 to {most}", self.overlap)
        for name in ("max_windows", "max_mention_pieces"):
            _require(getattr(self, name) >= 1, name, "1 or more", getattr(self, name))
        _require(self.cues or not self.prefix, "cues", "true where prefix is", self.cues)


@dataclass(frozen=True)
class Learning:
    """What counts as a right answer, and which weights learn from it."""

    any_mention: bool = True
    n_targets: int = 3
    scale_logits: bool = True
    centre_outputs: bool = False
    token_loss: float = 0.1
    attention_dropout: float = 0.0
    freeze_words: bool = True
    low_rank: int = 0
    orthogonal: bool = False
    events: bool = False
    partial: bool = False

    def __post_init__(self) -> None:
        _require(self.n_targets >= 1, "n_targets", "1 or more", self.n_targets)
        _require(self.low_rank >= 0, "low_rank", "0 or more", self.low_rank)


@dataclass(frozen=True)
class Decoding:
    """When a role or the list of events stops, and which spans may be emitted."""

    sep_factor: float = 0.25
    sum_starts: bool = True
    n_candidates: int = 4
    min_probability: float = 0.1
    end_after_start: bool = True
    increasing: bool = False
    repeats: Repeats = "contained"
    max_entities: int = 100
    event_factor: float = 1.0
    crowded: int = 4
    read_apart: bool = False
    nearness: float = 1.5
    reuse_factor: float = 0.03
    clarity: float = 3.0

    def __post_init__(self) -> None:
        for name in ("sep_factor", "event_factor", "reuse_factor"):
            _require(getattr(self, name) > 0, name, "above 0", getattr(self, name))
        for name in ("nearness", "clarity"):
            _require(getattr(self, name) >= 0, name, "0 or more", getattr(self, name))
        _require(self.crowded >= 2, "crowded", "2 or more", self.crowded)
        known = get_args(Repeats)
        _require(self.repeats in known, "repeats", f"one of {known}", self.repeats)
        for name in ("n_candidates", "max_entities"):
            _require(getattr(self, name) >= 1, name, "1 or more", getattr(self, name))


@dataclass(frozen=True)
class Recipe:
    """Every setting of a model."""

    encoder: str = DEFAULT_ENCODER
    reading: Reading = field(default_factory=Reading)
    learning: Learning = field(default_factory=Learning)
    decoding: Decoding = field(default_factory=Decoding)
    architecture: str = "GTT"
    """Or a baseline: "NST" or "SpanClassifier"."""

    @property
    def settings(self) -> dict[str, dict[str, Any]]:
        return {name: asdict(getattr(self, name)) for name in _GROUPS}


Settings = Mapping[str, Mapping[str, Any]]
"""Some of the values of "reading", "learning" and "decoding"."""

V2: Settings = {
    "reading": {
        "prefix": True,
        "line_breaks": True,
        "fold_capitals": True,
        "max_mention_pieces": 30,
    },
    "learning": {"centre_outputs": True, "events": True},
}
"""What makes GTT.v2 of GTT.v1."""

_GROUPS = ("reading", "learning", "decoding")
_Group = TypeVar("_Group", Reading, Learning, Decoding)


@dataclass(frozen=True)
class ModelConfig:
    """What a config says about the model. It changes only the settings that it names."""

    encoder: str = DEFAULT_ENCODER
    given: Settings = field(default_factory=dict)
    architecture: str = "GTT"

    def recipe(self, encoder: str | None = None, brought: Settings | None = None) -> Recipe:
        """Lay the config over the encoder and the settings that a model brings, if any."""
        values = overlay(brought or {}, self.given)
        return Recipe(
            encoder or self.encoder,
            _group(Reading, values["reading"]),
            _group(Learning, values["learning"]),
            _group(Decoding, values["decoding"]),
            self.architecture,
        )


def overlay(base: Settings, changes: Settings) -> dict[str, dict[str, Any]]:
    return {name: {**base.get(name, {}), **changes.get(name, {})} for name in _GROUPS}


def _group(group: type[_Group], values: dict[str, Any]) -> _Group:
    types: dict[str, Any] = {item.name: item.type for item in fields(group)}
    section = group.__name__.lower()
    if unknown := [name for name in values if name not in types]:
        raise InputError(
            f"The model's {section} has no setting {listed(unknown)}. Its settings "
            f"are {listed(types, len(types))}."
        )
    for name, value in values.items():
        kind = {float: int | float, int: int, bool: bool}.get(types[name], object)
        if not isinstance(value, kind):
            raise InputError(
                f"The model's {section}.{name} must be of the type "
                f"{types[name].__name__}, but is {value!r}."
            )
    return group(**values)
