"""The options that say how a file is laid out."""

from collections.abc import Callable
from functools import wraps
from inspect import signature
from typing import Annotated, Any

from typer import Option

from ..formats.options import Wanted
from .options import split_roles

TextColumn = Annotated[str, Option(help="The column or field that holds the text.")]
IdColumn = Annotated[
    str | None,
    Option(help='The column or field that holds the id. By default "id", or a count.'),
]
Roles = Annotated[
    str | None,
    Option(help="The roles, or a table's role columns, with commas between."),
]
SpansKey = Annotated[
    str | None, Option(help='The span group to read from a .spacy file, or "ents".')
]
TypeColumn = Annotated[
    str | None, Option(help="A table has a row for each event, with its type in this column.")
]
RowPerEvent = Annotated[
    bool,
    Option("--row-per-event", help="A table has a row for each event, and repeats the text."),
]
Choice = Annotated[
    list[str] | None,
    Option(
        "--choice", metavar="NAME", help="A column whose value is chosen, not quoted. Repeatable."
    ),
]
Format = Annotated[
    str | None,
    Option(
        "--format",
        help="The format, where the ending cannot tell: label-studio, doccano, jsonl, csv, ...",
    ),
]


def _gather(
    *,
    roles: Roles = None,
    text_column: TextColumn = "text",
    id_column: IdColumn = None,
    spans_key: SpansKey = None,
    type_column: TypeColumn = None,
    row_per_event: RowPerEvent = False,
    choices: Choice = None,
    format: Format = None,
) -> Wanted:
    return Wanted(
        roles=split_roles(roles),
        text_column=text_column,
        id_column=id_column,
        spans_key=spans_key,
        type_column=type_column,
        row_per_event=row_per_event,
        choices=tuple(dict.fromkeys(choice.strip() for choice in choices or ())),
        format=format,
    )


def with_reading_options(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command the options for annotated files, gathered into its first argument."""
    _, *own = signature(command).parameters.values()
    shared = signature(_gather).parameters

    @wraps(command)
    def run(**arguments: Any) -> None:
        wanted = _gather(**{name: arguments.pop(name) for name in shared})
        command(wanted, **arguments)

    # Typer makes a command's options from its signature.
    vars(run)["__signature__"] = signature(command).replace(parameters=[*own, *shared.values()])
    return run
