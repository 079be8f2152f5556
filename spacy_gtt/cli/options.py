"""Options that several commands share."""

import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Literal

from typer import Option

from ..errors import InputError
from ..formats.options import Wanted
from ..formats.reading import STDIN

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
Partial = Annotated[
    bool,
    Option("--partial", help="A role that a record does not name is unannotated, not empty."),
]
Format = Annotated[
    str | None,
    Option(
        "--format",
        help="The format, where the ending cannot tell: label-studio, doccano, jsonl, csv, ...",
    ),
]
OutputFormat = Annotated[
    str | None, Option(help="The format to write, if --format is the input's.")
]
Scores = Annotated[bool, Option("--scores", help="Add the confidences to a table.")]
Device = Annotated[str, Option(help='"auto" (a GPU if there is one), "cpu" or "cuda:N".')]
Matching = Annotated[
    Literal["paper", "strict"],
    Option(help="strict forgives case and spacing; paper also punctuation and articles."),
]


def build_wanted(
    *,
    text: bool = True,
    template: bool = True,
    text_column: str = "text",
    id_column: str | None = None,
    roles: str | None = None,
    spans_key: str | None = None,
    type_column: str | None = None,
    row_per_event: bool = False,
    choices: Iterable[str] | None = None,
    partial: bool = False,
    format: str | None = None,
) -> Wanted:
    """Gather a command's options, as they were typed, into what the readers take."""
    return Wanted(
        text=text,
        template=template,
        text_column=text_column,
        id_column=id_column,
        roles=split_roles(roles),
        spans_key=spans_key,
        type_column=type_column,
        row_per_event=row_per_event,
        choices=tuple(dict.fromkeys(choice.strip() for choice in choices or ())),
        partial=partial,
        format=format,
    )


def split_roles(roles: str | None) -> tuple[str, ...]:
    return tuple(role.strip() for role in (roles or "").split(",") if role.strip())


def protect_inputs(output: Path | None, inputs: Iterable[Path | None]) -> None:
    """Refuse an output that could replace an input, a pipe or a device, even through a link.

    An output folder, such as a workspace, must hold no input. In an input folder, the texts
    and the files of a saved pipeline are inputs.
    """
    from ..formats.files import check_not_special

    if output is None or not output.exists():
        return
    check_not_special(output)
    written = [output, *output.iterdir()] if output.is_dir() else [output]
    replaced = {_identity(path.stat()) for path in written if path.exists()}
    for path in filter(None, inputs):
        if replaced.intersection(_files_read(path)) or _holds(output, path):
            verb = f"holds {path}, which is" if output.is_dir() and output != path else "is"
            raise InputError(f"{output} {verb} also an input. Write somewhere else.")


def _files_read(path: Path) -> Iterator[tuple[int, int]]:
    from ..formats.plain import TEXT_ENDING, list_files

    with suppress(OSError):  # The reader says what is wrong with an input.
        yield _identity(os.fstat(sys.stdin.fileno()) if path == STDIN else path.stat())
        if path.is_dir():
            is_pipeline = (path / "config.cfg").is_file()
            for name in list_files(path):
                if is_pipeline or name.suffix.lower() == TEXT_ENDING:
                    yield _identity((path / name).stat())


def _holds(folder: Path, path: Path) -> bool:
    places = (path.resolve(), path.parent.resolve() / path.name)
    inside = any(place.is_relative_to(folder.resolve()) for place in places)
    return inside and path != STDIN and path.exists()


def _identity(status: os.stat_result) -> tuple[int, int]:
    return status.st_dev, status.st_ino
