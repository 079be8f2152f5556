"""The systems that are compared, as changes to the project's configs."""

from dataclasses import dataclass, field
from math import ceil
from typing import Any

from spacy.util import load_config
from thinc.api import Config

from spacy_gtt.settings import DEFAULT_ENCODER

MODEL = "components.gtt_template_filler.model"
SCHEDULE = "training.optimizer.learn_rate"
N_EVALUATIONS = 3


@dataclass(frozen=True)
class System:
    title: str
    config: str
    changes: dict[str, Any] = field(default_factory=dict)

    def load(self, encoder: str, rate: float, passes: int) -> Config:
        """Fit the schedule to a number of document passes, whatever the batch size."""
        path = f"configs/{self.config}.cfg"
        steps = passes // load_config(path)["training"]["batcher"]["size"]
        budget = {
            f"{MODEL}.encoder": encoder,
            f"{SCHEDULE}.initial_rate": rate,
            f"{SCHEDULE}.total_steps": steps,
            "training.max_steps": steps,
            "training.eval_frequency": ceil(steps / N_EVALUATIONS),
        }
        return load_config(path, overrides=self.changes | budget)


def _baseline(architecture: str) -> dict[str, Any]:
    return {
        f"{MODEL}.@architectures": f"spacy_gtt.{architecture}.v1",
        f"{MODEL}.learning.any_mention": False,
        f"{MODEL}.learning.n_targets": 1,
    }


COMPARED = {
    "gtt": System("GTT, our recipe", "small"),
    "nst": System("NST", "small", _baseline("NST")),
    "spans": System("span model", "small", _baseline("SpanClassifier")),
    "paper-recipe": System("GTT, the paper's recipe", "paper"),
    "five-seps": System("GTT, five [SEP]s", "paper", {f"{MODEL}.reading.sep_per_role": True}),
}
PASSES = 2580
"""Three epochs of the fast recipe, and about two of the paper's."""

PAPER_EPOCHS, REPLICATION_EPOCHS, PASSES_PER_EPOCH = 18, 6, 1300
SMALL_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"


@dataclass(frozen=True)
class Replication:
    """A run of paper.cfg at one learning rate, whatever encoder the others are compared on."""

    title: str
    encoder: str
    rate: float
    epochs: int


def replications(epochs: int) -> dict[str, Replication]:
    """Shorten the schedule to `epochs` on the paper's encoder, and keep it whole on a small one."""
    return {
        "replication": Replication(
            f"paper.cfg, {epochs} of {PAPER_EPOCHS} epochs", DEFAULT_ENCODER, 5e-5, epochs
        ),
        # Half the width takes twice the paper's rate.
        "full-schedule": Replication(
            f"paper.cfg on MiniLM, all {PAPER_EPOCHS} epochs", SMALL_ENCODER, 1e-4, PAPER_EPOCHS
        ),
    }
