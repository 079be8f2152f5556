"""Train a config's pipeline so that a killed run goes on exactly where it was.

`spacy train` runs the same configs, but it cannot resume, and it compares checkpoints
without first tuning the [SEP] factor, which matters more than their difference.
"""

import time
from collections.abc import Sequence
from dataclasses import asdict
from itertools import islice
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.schemas import ConfigSchemaTraining
from spacy.training.initialize import init_nlp
from spacy.training.loop import create_train_batches, subdivide_batch
from spacy.util import registry, resolve_dot_names
from thinc.api import Config, fix_random_seed
from tqdm import tqdm

from ..display.progress import progress_bar
from ..errors import InputError
from ..model.extractor import Calibration
from ..model.tuning import tune
from ..network.precision import choose_device
from ..pipeline.component import TemplateFiller
from ..pipeline.loading import filler_of, match_of
from ..templates import Document
from .checkpoint import Checkpoint, best_evaluation

# Saving is kept to this share of the time: seconds apart for a small model, and about
# a minute for all of BERT-base.
_SAVING_SHARE = 0.01


def train(config: Config, dev: Sequence[Document], checkpoint_path: Path, device: str) -> Language:
    """Return the pipeline at its best dev F1, with its factor and scores tuned."""
    choose_device(device)
    nlp = init_nlp(config)
    filler = filler_of(nlp)
    filler.shim.move(device)
    learner = filler.shim.learner
    filled = nlp.config.interpolate()
    settings = registry.resolve(filled["training"], schema=ConfigSchemaTraining)
    _check_supported(nlp, settings)
    n_steps, optimizer = settings["max_steps"], settings["optimizer"]

    state = Checkpoint()
    if checkpoint_path.exists():
        state = Checkpoint.load(checkpoint_path)
        learner.set_weights(state.weights)
        learner.set_moments(state.moments)
    for _ in range(state.step):
        optimizer.step_schedules()
    fix_random_seed(settings["seed"])
    [corpus] = resolve_dot_names(filled, [settings["train_corpus"]])
    batches = create_train_batches(nlp, corpus, settings["batcher"], max_epochs=-1)

    began, next_save = time.monotonic() - state.seconds, 0.0
    with progress_bar("Training", "step", n_steps, state.step) as bar:
        if state.step:
            bar.write(f"Resuming after step {state.step} of {n_steps}.")
        for _, batch in islice(batches, state.step, n_steps):
            state.step += 1
            fix_random_seed((settings["seed"] * 1_000_003 + state.step) % 2**32)
            losses: dict[str, float] = {}
            for part in subdivide_batch(batch, settings["accumulate_gradient"]):
                filler.update(part, drop=settings["dropout"], losses=losses)
            filler.finish_update(optimizer)
            optimizer.step_schedules()
            bar.set_postfix(loss=f"{losses[filler.name]:.2f}", refresh=False)
            bar.update()
            due = state.step % settings["eval_frequency"] == 0 or state.step == n_steps
            if due:
                state.seconds = time.monotonic() - began
                _evaluate(filler, dev, state, bar)
            if due or time.monotonic() >= next_save:
                now = time.monotonic()
                state.weights, state.moments = learner.weights(), learner.moments()
                state.seconds = now - began
                state.save(checkpoint_path)
                next_save = now + (time.monotonic() - now) / _SAVING_SHARE
    _restore_best(nlp, filler, state)
    return nlp


def _check_supported(nlp: Language, settings: dict[str, Any]) -> None:
    others = [
        name
        for name, pipe in nlp.pipeline
        if getattr(pipe, "is_trainable", False)
        and pipe is not filler_of(nlp)
        and name not in settings["frozen_components"]
    ]
    if others or settings["max_epochs"] != -1 or settings["max_steps"] < 1:
        raise InputError(
            "`spacy gtt train` trains one template filler, with training.max_epochs = -1 "
            "and training.max_steps above 0. Change the config, or use `spacy train`."
        )


def _evaluate(
    filler: TemplateFiller, dev: Sequence[Document], state: Checkpoint, bar: "tqdm[Any]"
) -> None:
    extractor = filler.shim.held
    tuning = tune(extractor, dev, match_of(filler), filler.shim.precision)
    scores = tuning.scores.prf()
    if all(scores["f"] >= earlier["f"] for earlier in state.history):
        state.best_weights = filler.shim.learner.weights()
    tuned = {
        "sep_factor": tuning.sep_factor,
        "calibration": asdict(extractor.calibration),
        "curve": {f"{factor:g}": found.prf() for factor, found in tuning.curve.items()},
    }
    state.history.append({"step": state.step, "seconds": round(state.seconds), **scores, **tuned})
    figures = " / ".join(f"{100 * value:.2f}" for value in scores.values())
    bar.write(f"Step {state.step}: dev P / R / F1 {figures} at [SEP] factor {tuning.sep_factor:g}")


def _restore_best(nlp: Language, filler: TemplateFiller, state: Checkpoint) -> None:
    best = best_evaluation(state.history)
    filler.shim.learner.set_weights(state.best_weights)
    extractor = filler.shim.held
    extractor.sep_factor = best["sep_factor"]
    extractor.calibration = Calibration(**best["calibration"])
    nlp.meta["performance"] = {f"spans_{filler.spans_key}_{k}": best[k] for k in "prf"}
    nlp.meta["gtt"] = {"seconds": round(state.seconds), "evaluations": state.history}
