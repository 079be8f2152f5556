"""Count the steps of a run, so that a killed one goes on exactly where it was."""

import time
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import TypeVar

from ..display.progress import progress_bar
from ..model.learner import Learner
from .checkpoint import Checkpoint

# Saving is kept to this share of the time: seconds apart for a small model, and about
# a minute for all of BERT-base.
_SAVING_SHARE = 0.01

_Batch = TypeVar("_Batch")


class Steps:
    """Restores a learner from its checkpoint, if there is one, and saves it between steps."""

    def __init__(self, learner: Learner, path: Path, total: int) -> None:
        self.learner, self.path, self.total = learner, path, total
        self.state = Checkpoint()
        if path.exists():
            self.state = Checkpoint.load(path)
            learner.set_weights(self.state.weights)
            learner.optimizer.set_moments(self.state.moments)
        self.bar = progress_bar("Training", "step", total, self.state.step)
        if self.state.step:
            self.bar.write(f"Resuming after step {self.state.step} of {total}.")
        self._began = time.monotonic() - self.state.seconds

    @property
    def seconds(self) -> float:
        return time.monotonic() - self._began

    def over(self, batches: Iterable[_Batch]) -> Iterator[_Batch]:
        """Yield the batches that are still to be learnt. `state.step` counts them from 1."""
        state, next_save, n_evaluations = self.state, 0.0, len(self.state.history)
        with self.bar:
            for batch in islice(batches, state.step, self.total):
                state.step += 1
                yield batch
                self.bar.update()
                now = self.seconds
                if (
                    now >= next_save
                    or len(state.history) > n_evaluations
                    or state.step == self.total
                ):
                    state.weights, state.moments = (
                        self.learner.weights(),
                        self.learner.optimizer.moments(),
                    )
                    state.seconds, n_evaluations = now, len(state.history)
                    state.save(self.path)
                    next_save = now + (self.seconds - now) / _SAVING_SHARE

    def report(self, loss: float) -> None:
        self.bar.set_postfix(loss=f"{loss:.2f}", refresh=False)
