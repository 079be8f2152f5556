"""`spacy gtt view`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from . import options


def view(
    file: Annotated[Path, Argument(help="Predicted or annotated documents.")],
    output: Annotated[Path, Option(help="The .html page to write.")],
    gold: Annotated[Path | None, Option(help="Right templates, to mark the errors.")] = None,
    match: options.Matching = "paper",
    roles: options.Roles = None,
    text_column: options.TextColumn = "text",
    id_column: options.IdColumn = None,
    spans_key: options.SpansKey = None,
    type_column: options.TypeColumn = None,
    row_per_event: options.RowPerEvent = False,
    choice: options.Choice = None,
    format: options.Format = None,
) -> None:
    """Write an offline page in which to read and correct templates and events."""
    from ..display.page import write_page
    from ..pipeline.files import check_writable, read_annotated, read_predictions

    check_writable(output, (".html",))
    options.protect_inputs(output, [file, gold])
    wanted = options.build_wanted(
        text=not gold,
        text_column=text_column,
        id_column=id_column,
        roles=roles,
        spans_key=spans_key,
        type_column=type_column,
        row_per_event=row_per_event,
        choices=choice,
        format=format,
    )
    if gold:
        answers = read_annotated(gold, wanted)
        write_page(output, read_predictions(file, wanted), answers, match)
    else:
        write_page(output, read_annotated(file, wanted))
    print(f"Wrote {output}. Open it in a browser.")
