"""Open users' files as text, and replace files without ever leaving half of one."""

import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from ..errors import InputError

STDIN = Path("-")


@contextmanager
def open_text(path: Path) -> Iterator[TextIO]:
    """Open UTF-8 text. Line ends stay as they are, so that offsets hold."""
    source = sys.stdin.fileno() if path == STDIN else path
    try:
        with open(source, encoding="utf-8-sig", newline="", closefd=path != STDIN) as file:
            yield file
    except UnicodeDecodeError as error:
        raise InputError(
            f'{path} is not UTF-8 text. Save it as UTF-8 (in Excel, "CSV UTF-8").'
        ) from error


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a path to write a file or folder to, which becomes `path` on success."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path = path.resolve()
    draft = path.with_name(f".{path.name}.{os.getpid()}.part")
    try:
        yield draft
        if draft.is_file():
            with draft.open("rb+") as file:
                os.fsync(file.fileno())
            if path.exists():
                shutil.copymode(path, draft)
        draft.replace(path)
    finally:
        if draft.is_dir():
            shutil.rmtree(draft)
        draft.unlink(missing_ok=True)
