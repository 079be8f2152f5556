"""`spacy gtt extract`."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option
from typer.core import TyperCommand

from ..formats.options import Wanted
from .options import Device, OutputFormat, Scores
from .reading_options import Format, IdColumn, RowPerEvent, TextColumn


class OptionalAddress(TyperCommand):
    """Lets --ray stand without an address. Typer has no option with an optional value."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        bare = (
            "--ray=local" if arg == "--ray" and _is_no_address(following) else arg
            for arg, following in zip(args, [*args[1:], "--"], strict=False)
        )
        return super().parse_args(ctx, list(bare))


def extract(
    inputs: Annotated[
        list[Path],
        Argument(help=".txt, .jsonl, .csv, .xlsx and so on, a folder, or - for standard input."),
    ],
    model: Annotated[
        str | None, Option(help="A ready model, such as attacks.v1, or a trained pipeline.")
    ] = None,
    roles: Annotated[
        str | None, Option(help='Any roles, with no training, as in "buyer, price".')
    ] = None,
    events: Annotated[
        list[str] | None,
        Option(
            "--event",
            metavar="TYPE:ROLES",
            help='An event type, as in "sale: buyer, price". Repeatable.',
        ),
    ] = None,
    schema: Annotated[Path | None, Option(help="The roles or events, as JSON or YAML.")] = None,
    output: Annotated[
        Path | None,
        Option(help=".jsonl, .csv, .xlsx, .html and so on. By default, standard output."),
    ] = None,
    scores: Scores = False,
    min_score: Annotated[
        float | None, Option(min=0, max=1, help="Drop the fillers that score lower.")
    ] = None,
    least_sure: Annotated[
        int | None, Option(min=1, metavar="N", help="Keep only the N most doubtful documents.")
    ] = None,
    skip_bad: Annotated[
        bool, Option("--skip-bad", help="Set bad records aside in OUTPUT.rejects.jsonl.")
    ] = False,
    sep_factor: Annotated[
        float | None,
        Option(help="Lower finds more; higher errs less. By default, tuned."),
    ] = None,
    precision: Annotated[str, Option(help='"auto", "float32", "bfloat16" or "int8".')] = "auto",
    device: Device = "auto",
    text_column: TextColumn = "text",
    id_column: IdColumn = None,
    row_per_event: RowPerEvent = False,
    format: Format = None,
    output_format: OutputFormat = None,
    ray: Annotated[
        str | None,
        Option(
            metavar="[ADDRESS]",
            help="Run on a Ray cluster, or on a local Ray. Reads .jsonl or .parquet.",
        ),
    ] = None,
) -> None:
    """Fill a template, or find the events, in each text."""
    from ..pipeline.formats import assign_format
    from ..pipeline.loading import ModelChoice
    from .extraction import Delivery, run_extraction
    from .schemas import choose_schema

    wanted = Wanted(
        template=False,
        text_column=text_column,
        id_column=id_column,
        row_per_event=row_per_event,
        format=format,
    )
    wanted, output_format = assign_format(wanted, inputs, output_format)
    skip_bad = skip_bad or ray is not None
    delivery = Delivery(output, output_format, scores, min_score, least_sure, skip_bad)
    delivery.check([*inputs, schema, Path(model) if model else None])
    asked = choose_schema(roles, events or (), schema)
    choice = ModelChoice(model, device, precision, sep_factor, asked)
    run_extraction(inputs, wanted, choice, delivery, ray)


def _is_no_address(argument: str) -> bool:
    return argument.startswith("--") or Path(argument).is_file()
