"""The state of a run, in one file that is replaced atomically."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import safetensors.torch
from safetensors import SafetensorError, safe_open
from torch import Tensor

from ..errors import InputError
from ..model.storage import save_tensors

_GROUPS = ("weights", "moments", "best_weights")


def best_evaluation(history: Sequence[dict[str, Any]]) -> dict[str, Any]:
    """Pick the evaluation whose weights are kept: the latest with the best F1."""
    return max(reversed(history), key=lambda entry: entry["f"])


@dataclass
class Checkpoint:
    """Data order, learning rate and random draws all follow from `step`."""

    step: int = 0
    weights: dict[str, Tensor] = field(default_factory=dict)
    moments: dict[str, Tensor] = field(default_factory=dict)
    best_weights: dict[str, Tensor] = field(default_factory=dict)
    history: list[dict[str, Any]] = field(default_factory=list)
    """One entry for each evaluation so far."""
    seconds: float = 0.0

    def save(self, path: Path) -> None:
        tensors = {
            f"{group}/{name}": value.cpu()
            for group in _GROUPS
            for name, value in getattr(self, group).items()
        }
        state = {"step": self.step, "history": self.history, "seconds": self.seconds}
        save_tensors(tensors, path, state)

    @classmethod
    def load(cls, path: Path) -> "Checkpoint":
        try:
            with safe_open(path, "pt") as file:
                checkpoint = cls(**json.loads(file.metadata()["gtt"]))
            tensors = safetensors.torch.load_file(path)
        except SafetensorError as error:
            raise InputError(f"{path} is damaged. Delete it to start again.") from error
        for key, value in tensors.items():
            group, _, name = key.partition("/")
            getattr(checkpoint, group)[name] = value.clone()
        return checkpoint
