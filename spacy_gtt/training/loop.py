"""Train a config's pipeline so that a killed run goes on exactly where it was.

`spacy train` runs the same configs, but it cannot resume, and it compares checkpoints
without first tuning the [SEP] factor, which matters more than their difference.
"""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.schemas import ConfigSchemaTraining
from spacy.training.initialize import init_nlp
from spacy.training.loop import create_train_batches, subdivide_batch
from spacy.util import registry, resolve_dot_names
from thinc.api import Config, fix_random_seed

from ..model.calibration import Tuned
from ..model.tuning import tune
from ..network.precision import choose_device
from ..pipeline.component import TemplateFiller
from ..pipeline.loading import filler_of, match_of
from ..templates import Document
from .checkpoint import best_evaluation
from .configs import check_supported, reporting_config_errors
from .steps import Steps

# spaCy's default, whose place the progress bar takes.
_USUAL_LOGGER = "spacy.ConsoleLogger.v1"


def train(config: Config, dev: Sequence[Document], checkpoint_path: Path, device: str) -> Language:
    """Return the pipeline at its best dev F1, tuned there. Without dev, return the last."""
    choose_device(device)
    with reporting_config_errors():
        nlp = init_nlp(config)
        filled = nlp.config.interpolate()
        check_supported(nlp, filled)
        settings = registry.resolve(filled["training"], schema=ConfigSchemaTraining)
        [corpus] = resolve_dot_names(filled, [settings["train_corpus"]])
    filler, optimizer = filler_of(nlp), settings["optimizer"]
    filler.owner.device = device
    steps = Steps(filler.owner.learner, checkpoint_path, settings["max_steps"])
    state = steps.state
    for _ in range(state.step):
        optimizer.step_schedules()
    fix_random_seed(settings["seed"])
    batches = create_train_batches(nlp, corpus, settings["batcher"], max_epochs=-1)

    with _logging(nlp, settings["logger"]) as log:
        for epoch, batch in steps.over(batches):
            fix_random_seed((settings["seed"] * 1_000_003 + state.step) % 2**32)
            if settings["before_update"]:
                settings["before_update"](nlp, {"step": state.step - 1, "epoch": epoch})
            losses: dict[str, float] = {}
            for part in subdivide_batch(batch, settings["accumulate_gradient"]):
                filler.update(part, drop=settings["dropout"], losses=losses)
            filler.finish_update(optimizer)
            optimizer.step_schedules()
            steps.report(losses[filler.name])
            if not dev or (state.step % settings["eval_frequency"] and state.step < steps.total):
                log(None)
                continue
            _evaluate(filler, dev, steps)
            log({"epoch": epoch, "losses": losses} | _as_spacy_logs(filler, state.history))
            first_best = max(state.history, key=lambda entry: entry["f"])
            if 0 < settings["patience"] <= state.step - first_best["step"]:
                break
    nlp.meta["gtt"] = {"seconds": round(steps.seconds), "evaluations": state.history}
    if state.history:
        best = best_evaluation(state.history)
        steps.learner.set_weights(state.best_weights)
        filler.owner.extractor.tuned = Tuned.parse(best)
        nlp.meta["performance"] = _performance(filler, best)
    return settings["before_to_disk"](nlp) if settings["before_to_disk"] else nlp


@contextmanager
def _logging(nlp: Language, logger: Any) -> Iterator[Callable[[dict[str, Any] | None], None]]:
    if nlp.config["training"]["logger"]["@loggers"] == _USUAL_LOGGER:
        yield lambda _: None
        return
    log, finish = logger(nlp, sys.stdout, sys.stderr)
    try:
        yield log
    finally:
        finish()


def _evaluate(filler: TemplateFiller, dev: Sequence[Document], steps: Steps) -> None:
    extractor, state = filler.owner.extractor, steps.state
    tuning = tune(extractor, dev, match_of(filler), filler.precision)
    scores = tuning.scores.prf()
    if all(scores["f"] >= earlier["f"] for earlier in state.history):
        state.best_weights = steps.learner.weights()
    curve = {f"{factor:g}": found.prf() for factor, found in tuning.curve.items()}
    when = {"step": state.step, "seconds": round(steps.seconds)}
    state.history.append(when | scores | asdict(extractor.tuned) | {"curve": curve})
    figures = " / ".join(f"{100 * value:.2f}" for value in scores.values())
    steps.bar.write(
        f"Step {state.step}: dev P / R / F1 {figures} at [SEP] factor {tuning.sep_factor:g}"
    )


def _performance(filler: TemplateFiller, evaluation: dict[str, Any]) -> dict[str, float]:
    kind = "events" if evaluation.get("event_factor") else "spans"
    return {f"{kind}_{filler.spans_key}_{name}": evaluation[name] for name in "prf"}


def _as_spacy_logs(filler: TemplateFiller, history: list[dict[str, Any]]) -> dict[str, Any]:
    last = history[-1]
    return {
        "step": last["step"],
        "score": last["f"],
        "other_scores": _performance(filler, last),
        "checkpoints": [(entry["f"], entry["step"]) for entry in history],
        "seconds": last["seconds"],
        "words": 0,
    }
