"""`spacy gtt extract`."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from .options import Device, IdColumn, TextColumn, protect_inputs


def extract(
    inputs: Annotated[
        list[Path],
        Argument(help=".txt, .jsonl, .json, .csv, .tsv, .spacy, a folder, or - for stdin."),
    ],
    model: Annotated[
        str | None, Option(help="A trained pipeline. By default, the ready model.")
    ] = None,
    output: Annotated[
        Path | None,
        Option(help=".jsonl, .csv, .tsv, .spacy or .html. By default, standard output."),
    ] = None,
    sep_factor: Annotated[
        float | None,
        Option(help="Lower finds more; higher errs less. By default, tuned."),
    ] = None,
    precision: Annotated[str, Option(help='"auto", "float32" or "bfloat16".')] = "auto",
    device: Device = "auto",
    text_column: TextColumn = "text",
    id_column: IdColumn = None,
) -> None:
    """Fill a template for each text."""
    from ..display.page import write_page
    from ..display.progress import counted
    from ..formats.json_files import write_json_lines
    from ..formats.options import Wanted
    from ..pipeline import files
    from ..pipeline.loading import fill_documents, filler_of, open_pipeline

    if output:
        files.check_writable(output, (*files.OUTPUT_ENDINGS, ".html"))
    protect_inputs(output, inputs)
    wanted = Wanted(template=False, text_column=text_column, id_column=id_column)
    texts = files.read_texts(inputs, wanted)
    nlp = open_pipeline(model, device, precision)
    if sep_factor is not None:
        filler_of(nlp).sep_factor = sep_factor
    # A bar would be drawn among the results if both went to the terminal.
    quiet = output is None and sys.stdout.isatty()
    documents = counted(fill_documents(nlp, texts), "Extracting", quiet)
    if output is None:
        with open(sys.stdout.fileno(), "w", encoding="utf-8", closefd=False) as file:
            write_json_lines(documents, file)
    elif output.suffix.lower() == ".html":
        write_page(output, list(documents))
    else:
        files.write_documents(documents, output)
