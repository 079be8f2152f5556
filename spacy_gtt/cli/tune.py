"""`spacy gtt tune`."""

from pathlib import Path
from typing import Annotated

from typer import Argument

from .options import Device, IdColumn, Roles, SpansKey, TextColumn, split_roles


def tune(
    model: Annotated[Path, Argument(help="A saved pipeline, which is changed in place.")],
    dev: Annotated[Path, Argument(help="Annotated documents that it did not train on.")],
    device: Device = "auto",
    roles: Roles = None,
    text_column: TextColumn = "text",
    id_column: IdColumn = None,
    spans_key: SpansKey = None,
) -> None:
    """Tune a pipeline's [SEP] factor, and calibrate its confidences."""
    from ..display.tables import tuning_tables
    from ..errors import InputError, listed
    from ..formats.options import Wanted
    from ..model import storage, tuning
    from ..pipeline.files import read_annotated
    from ..pipeline.loading import ModelChoice, filler_of, match_of, open_pipeline
    from ..pipeline.starting import saved_component

    saved_component(model)
    wanted = Wanted(True, True, text_column, id_column, split_roles(roles), spans_key)
    documents = read_annotated(dev, wanted)
    filler = filler_of(open_pipeline(ModelChoice(str(model), device)))
    if set(documents[0].template) != set(filler.labels):
        raise InputError(
            f"{dev} has the roles {listed(documents[0].template)}, and the model "
            f"{listed(filler.labels)}. Tune on documents with the model's roles."
        )
    extractor = filler.load_extractor()
    result = tuning.tune(extractor, documents, match_of(filler), filler.shim.precision)
    storage.save_description(extractor, model / filler.name)
    print(tuning_tables(result))
