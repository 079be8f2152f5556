"""What is kept of a finished system: small enough to commit, enough for every table."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from spacy_gtt.formats.files import replacing
from spacy_gtt.formats.muc4 import ROLE_SLOTS
from spacy_gtt.metrics.ceaf import Scores

from .systems import COMPARED

FOLDER = Path("study/results")
FULL = "both constraints"


@dataclass
class Result:
    title: str
    encoder: str
    test: dict[str, list[list[list[int]]]]
    """For each decoding, CEAF-TF's counts. Shape: (n_docs, n_roles, 3)."""
    passes: int | None = None
    added_parameters: int = 0
    rates: dict[str, float] = field(default_factory=dict)
    """The dev F1 at each learning rate tried."""
    evaluations: list[dict[str, Any]] = field(default_factory=list)
    """The best rate's dev scores as it trained."""
    hardware: str = ""
    """What the best rate was timed on."""

    def scores(self, decoding: str = FULL) -> Scores:
        return Scores(tuple(ROLE_SLOTS), np.array(self.test[decoding]), "paper")

    def save(self, path: Path) -> None:
        with replacing(path) as draft:
            draft.write_text(json.dumps(asdict(self), separators=(",", ":")) + "\n")


def path_of(name: str, encoder: str | None = None) -> Path:
    """Systems that are compared have a folder for each encoder."""
    return FOLDER / (Path(encoder).name if encoder and name in COMPARED else "") / f"{name}.json"


def load(name: str, encoder: str | None = None) -> Result | None:
    path = path_of(name, encoder)
    return Result(**json.loads(path.read_bytes())) if path.exists() else None
