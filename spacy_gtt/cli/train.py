"""`spacy gtt train`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..errors import InputError
from .options import Device, IdColumn, Roles, SpansKey, TextColumn, split_roles


def train(
    data: Annotated[Path, Argument(help="Annotated documents.")],
    output: Annotated[Path, Option(help="The folder for the trained pipeline.")],
    dev: Annotated[
        Path | None, Option(help="Documents to tune on. By default, a fifth of DATA.")
    ] = None,
    encoder: Annotated[
        str | None, Option(help="A BERT or RoBERTa. By default, bert-base-uncased.")
    ] = None,
    source: Annotated[
        str | None, Option("--from", help='Go on from a pipeline, or from "muc4.v1".')
    ] = None,
    epochs: Annotated[int | None, Option(min=1, help="By default, fitted to the data.")] = None,
    config: Annotated[Path | None, Option(help="Use this config instead of fitting one.")] = None,
    device: Device = "auto",
    roles: Roles = None,
    text_column: TextColumn = "text",
    id_column: IdColumn = None,
    spans_key: SpansKey = None,
) -> None:
    """Train a pipeline. Repeat the command to resume it if it was stopped."""
    from spacy.util import load_config

    from ..display.tables import count_table, score_table
    from ..formats.options import Wanted
    from ..metrics.ceaf import score_templates
    from ..pipeline.loading import ModelChoice, fill_documents, filler_of, match_of, open_pipeline
    from ..training.data import prepare_data
    from ..training.fitting import fit_config
    from ..training.run import run_training

    if encoder and source:
        raise InputError("--from brings its own encoder. Leave out --encoder.")
    if config and (encoder or source or epochs):
        raise InputError("Set the encoder, source and epochs in the file of --config.")
    wanted = Wanted(True, True, text_column, id_column, split_roles(roles), spans_key)
    examples, held_out = prepare_data(data, dev, wanted)
    print(f"Training on {len(examples)} documents, and tuning on {len(held_out)}.")
    print(count_table(examples), end="\n\n", flush=True)
    settings = load_config(config) if config else fit_config(examples, encoder, source, epochs)
    if not run_training(settings, examples, held_out, output, device):
        print(f"{output} already holds the result of this run.")
        return

    nlp = open_pipeline(ModelChoice(str(output), device))
    predicted = [item.template for item in fill_documents(nlp, held_out)]
    gold = [item.template for item in held_out]
    print(score_table(score_templates(predicted, gold, match_of(filler_of(nlp)))))
    print("\nThe model was tuned on these documents, so new ones may score lower.")
    print(f"Saved the pipeline to {output}, with its config in {output / 'config.cfg'}.")
