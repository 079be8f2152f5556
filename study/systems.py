"""The systems that are compared, as changes to the project's configs."""

from dataclasses import dataclass, field
from math import ceil
from typing import Any

from spacy.util import load_config
from thinc.api import Config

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

REPLICATION_EPOCHS, REPLICATION_RATE = 6, 5e-5
PASSES_PER_EPOCH = 1300


def replication(epochs: int) -> System:
    return System(f"paper.cfg, {epochs} of 18 epochs", "paper")
