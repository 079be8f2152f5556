"""`spacy gtt view`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from .options import IdColumn, Matching, Roles, SpansKey, TextColumn, split_roles


def view(
    file: Annotated[Path, Argument(help="Predicted or annotated documents.")],
    output: Annotated[Path, Option(help="The .html page to write.")],
    gold: Annotated[Path | None, Option(help="Right templates, to mark the errors.")] = None,
    match: Matching = "paper",
    roles: Roles = None,
    text_column: TextColumn = "text",
    id_column: IdColumn = None,
    spans_key: SpansKey = None,
) -> None:
    """Write an offline page that shows texts beside their templates, to correct them."""
    from ..display.page import write_page
    from ..formats.options import Wanted
    from ..pipeline.files import check_writable, read_annotated, read_predictions

    check_writable(output, (".html",))
    wanted = Wanted(not gold, True, text_column, id_column, split_roles(roles), spans_key)
    if gold:
        answers = read_annotated(gold, wanted)
        write_page(output, read_predictions(file, wanted), answers, match)
    else:
        write_page(output, read_annotated(file, wanted))
    print(f"Wrote {output}")
