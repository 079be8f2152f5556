"""Options that several commands share."""

from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Literal

from typer import Option

from ..errors import InputError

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
Device = Annotated[str, Option(help='"auto" (a GPU if there is one), "cpu" or "cuda:N".')]
Matching = Annotated[
    Literal["paper", "strict"],
    Option(help="strict forgives case and spacing; paper also punctuation and articles."),
]


def split_roles(roles: str | None) -> tuple[str, ...]:
    return tuple(role.strip() for role in (roles or "").split(",") if role.strip())


def protect_inputs(output: Path | None, inputs: Iterable[Path | None]) -> None:
    if output and output.resolve() in {path.resolve() for path in inputs if path}:
        raise InputError(f"{output} is also an input. Write to another file.")
