"""`spacy gtt train`."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from ..formats.options import Wanted
from . import options
from .reading_options import with_reading_options

if TYPE_CHECKING:
    from ..metrics.matching import Match
    from ..templates import Document


@with_reading_options
def train(
    wanted: Wanted,
    data: Annotated[list[Path], Argument(help="Annotated documents, in one or more files.")],
    output: Annotated[Path, Option(help="The folder for the trained pipeline.")],
    dev: Annotated[
        Path | None, Option(help="Documents to tune on. By default, a fifth of a large DATA.")
    ] = None,
    encoder: Annotated[
        str | None, Option(help="Train all weights of this BERT or RoBERTa instead.")
    ] = None,
    source: Annotated[
        str | None,
        Option("--from", help="Go on from a pipeline or a ready model. By default, general.v1."),
    ] = None,
    epochs: Annotated[int | None, Option(min=1, help="By default, fitted to the data.")] = None,
    config: Annotated[Path | None, Option(help="Use this config instead of fitting one.")] = None,
    folds: Annotated[
        int | None, Option(min=2, help="Also train this many times, for a cross-validated score.")
    ] = None,
    lang: Annotated[
        str | None, Option(help='The language of spaCy\'s tokenizer, such as "zh".')
    ] = None,
    device: options.Device = "auto",
    partial: options.Partial = False,
) -> None:
    """Train a pipeline. Repeat the command to resume it if it was stopped."""
    from ..display.tables import count_table
    from ..pipeline.loading import ModelChoice, fill_documents, filler_of, match_of, open_pipeline
    from ..training.data import FEWEST_TO_TUNE, as_examples, hold_out, make_folds, read_data
    from ..training.job import Job
    from ..training.run import is_finished, locked, train_into, workspace_of

    job, workspace = (
        Job(output, device, config, encoder, source, epochs, lang, partial),
        workspace_of(output),
    )
    named = [Path(name) for name in (encoder, source) if name]
    options.protect_inputs(workspace, [*data, dev, config, *named])
    wanted = replace(wanted, partial=partial)
    documents = learnt = read_data(data, wanted)
    if dev:
        held_out = read_data([dev], wanted)
    else:
        learnt, held_out = hold_out(documents, always=config is not None)
    tuning = held_out if config or len(held_out) >= FEWEST_TO_TUNE else []
    examples, splits = as_examples(learnt, held_out), make_folds(documents, folds) if folds else []
    purpose = f", and tuning on {len(tuning)}" if tuning else ""
    print(f"Training on {len(examples)} documents{purpose}.\n{count_table(examples)}\n", flush=True)

    predicted: list[Document] = []
    with locked(output):
        run = job.plan(examples, tuning)
        options.protect_inputs(workspace, run.other_inputs if config else [])
        if not is_finished(run, output):
            train_into(run, output, device)
        elif not folds:
            print(f"{output} already holds the result of this run.")
            return
        for number, split in enumerate(splits, 1):
            print(f"Fold {number} of {folds}", flush=True)
            predicted += job.predict_fold(*split)

    if folds or held_out:
        nlp = open_pipeline(ModelChoice(str(output), device))
        gold = [document for _, held in splits for document in held] or held_out
        _print_scores(predicted or list(fill_documents(nlp, gold)), gold, match_of(filler_of(nlp)))
    print(_explain_scores(folds, bool(held_out), bool(tuning)))
    print(f"Saved the pipeline to {output}, with its config in {output / 'config.cfg'}.")


def _print_scores(predicted: list["Document"], gold: list["Document"], match: "Match") -> None:
    from ..display.score_report import ScoreReport
    from ..model.tuning import as_annotated

    report = ScoreReport([*map(as_annotated, predicted, gold)], gold, match)
    report.add_events()
    report.add_choices()
    print("\n\n".join(report.tables), end="\n\n")


def _explain_scores(folds: int | None, is_scored: bool, is_tuned: bool) -> str:
    if folds:
        return "Each document was scored by a model that was neither trained nor tuned on it."
    if is_tuned:
        return "The model was tuned on these documents, so new ones may score lower."
    if is_scored:
        return "These documents are too few to tune on, so the model has never seen them."
    return "Every document was learnt, so none is left to score. For a score, add --folds 5."
