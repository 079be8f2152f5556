"""`spacy gtt tune`."""

from pathlib import Path
from typing import Annotated

from typer import Argument

from ..formats.options import Wanted
from . import options
from .reading_options import with_reading_options


@with_reading_options
def tune(
    wanted: Wanted,
    model: Annotated[Path, Argument(help="A saved pipeline, which is changed in place.")],
    dev: Annotated[Path, Argument(help="Annotated documents that it did not train on.")],
    device: options.Device = "auto",
) -> None:
    """Tune a pipeline's factors on stopping, and calibrate its confidences."""
    from ..display.tables import tuning_tables
    from ..errors import InputError, listed, warn
    from ..model import storage, tuning
    from ..pipeline.files import read_annotated
    from ..pipeline.loading import ModelChoice, filler_of, match_of, open_pipeline
    from ..pipeline.starting import saved_component

    saved_component(model)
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
