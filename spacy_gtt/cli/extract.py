"""`spacy gtt extract`."""

import sys
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option
from typer.core import TyperCommand

from ..errors import InputError
from .options import Device, IdColumn, TextColumn, protect_inputs

if TYPE_CHECKING:
    from ..formats.options import Wanted
    from ..pipeline.loading import ModelChoice


class OptionalAddress(TyperCommand):
    """Lets --ray stand without an address. Typer has no option with an optional value."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        bare = (
            "--ray=local" if arg == "--ray" and following.startswith("--") else arg
            for arg, following in zip(args, [*args[1:], "--"], strict=False)
        )
        return super().parse_args(ctx, list(bare))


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
    ray: Annotated[
        str | None,
        Option(
            metavar="[ADDRESS]",
            help="Run on a Ray cluster, or on a local Ray. Reads and writes .jsonl or .parquet.",
        ),
    ] = None,
) -> None:
    """Fill a template for each text."""
    from ..formats.options import Wanted
    from ..pipeline.loading import ModelChoice

    protect_inputs(output, inputs)
    choice = ModelChoice(model, device, precision, sep_factor)
    wanted = Wanted(template=False, text_column=text_column, id_column=id_column)
    if ray is None:
        _extract_here(inputs, output, choice, wanted)
        return
    if output is None:
        raise InputError("--ray needs --output, a .jsonl or .parquet file.")
    if find_spec("ray") is None:
        raise InputError("--ray needs Ray. Install spacy-gtt with its extra [ray].")
    from ..archives.job import extract_on_ray

    extract_on_ray(inputs, output, choice, wanted, ray)


def _extract_here(
    inputs: list[Path], output: Path | None, choice: "ModelChoice", wanted: "Wanted"
) -> None:
    from ..display.page import write_page
    from ..display.progress import counted
    from ..formats.json_files import write_json_lines
    from ..pipeline import files
    from ..pipeline.loading import fill_documents, open_pipeline

    if output:
        files.check_writable(output, (*files.OUTPUT_ENDINGS, ".html"))
    texts = files.read_texts(inputs, wanted)
    documents = fill_documents(open_pipeline(choice), texts)
    # A bar would be drawn among the results if both went to the terminal.
    if output or not sys.stdout.isatty():
        documents = counted(documents, "Extracting")
    if output is None:
        with open(sys.stdout.fileno(), "w", encoding="utf-8", closefd=False) as file:
            write_json_lines(documents, file)
    elif output.suffix.lower() == ".html":
        write_page(output, list(documents))
    else:
        files.write_documents(documents, output)
