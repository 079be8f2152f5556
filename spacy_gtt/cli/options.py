"""Options that several commands share."""

import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Literal

from typer import Option

from ..errors import InputError
from ..formats.reading import STDIN

Partial = Annotated[
    bool,
    Option("--partial", help="A role that a record does not name is unannotated, not empty."),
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
