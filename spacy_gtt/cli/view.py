"""`spacy gtt view`."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..formats.options import Wanted
from . import options
from .reading_options import with_reading_options


@with_reading_options
def view(
    wanted: Wanted,
    file: Annotated[Path, Argument(help="Predicted or annotated documents.")],
    output: Annotated[Path, Option(help="The .html page to write.")],
    gold: Annotated[Path | None, Option(help="Right templates, to mark the errors.")] = None,
    match: options.Matching = "paper",
) -> None:
    """Write an offline page in which to read and correct templates and events."""
    from ..display.page import write_page
    from ..pipeline.files import check_writable, read_annotated, read_predictions

    check_writable(output, (".html",))
    options.protect_inputs(output, [file, gold])
    wanted = replace(wanted, text=not gold)
    if gold:
        answers = read_annotated(gold, wanted)
        write_page(output, read_predictions(file, wanted), answers, match)
    else:
        write_page(output, read_annotated(file, wanted))
    print(f"Wrote {output}. Open it in a browser.")
