"""`spacy gtt tune`."""

from pathlib import Path
from typing import Annotated

from typer import Argument

from . import options


def tune(
    model: Annotated[Path, Argument(help="A saved pipeline, which is changed in place.")],
    dev: Annotated[Path, Argument(help="Annotated documents that it did not train on.")],
    device: options.Device = "auto",
    roles: options.Roles = None,
    text_column: options.TextColumn = "text",
    id_column: options.IdColumn = None,
    spans_key: options.SpansKey = None,
    type_column: options.TypeColumn = None,
    row_per_event: options.RowPerEvent = False,
    choices: options.Choice = None,
    format: options.Format = None,
) -> None:
    """Tune a pipeline's factors on stopping, and calibrate its confidences."""
    from ..display.tables import tuning_tables
    from ..errors import InputError, listed, warn
    from ..model import storage, tuning
    from ..pipeline.files import read_annotated
    from ..pipeline.loading import ModelChoice, filler_of, match_of, open_pipeline
    from ..pipeline.starting import saved_component

    saved_component(model)
    wanted = options.build_wanted(
        text_column=text_column,
        id_column=id_column,
        roles=roles,
        spans_key=spans_key,
        type_column=type_column,
        row_per_event=row_per_event,
        choices=choices,
        format=format,
    )
    documents = read_annotated(dev, wanted)
    filler = filler_of(open_pipeline(ModelChoice(str(model), device)))
    if set(documents[0].template) != set(filler.labels):
        raise InputError(
            f"{dev} has the roles {listed(documents[0].template)}, and the model "
            f"{listed(filler.labels)}. Tune on documents with the model's roles."
        )
    extractor, schemas = filler.owner.extractor, [filler.owner.schema] * len(documents)
    if extractor is not filler.owner.savable:
        raise InputError(
            f"{model} holds another model than the one that fills its roles. "
            "Remove roles and events from its config."
        )
    result = tuning.tune(extractor, documents, match_of(filler), filler.precision, schemas)
    storage.save_description(extractor, model / filler.name)
    print(tuning_tables(result))
    if filler.sep_factor is not None:
        warn(
            f"The pipeline sets sep_factor to {filler.sep_factor:g}, which overrides the tuned one."
        )
