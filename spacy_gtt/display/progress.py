"""Progress on standard error, with the time left."""

import sys
from collections.abc import Iterable, Iterator
from typing import Any

from tqdm import tqdm

from ..templates import Document


def progress_bar(action: str, unit: str, total: int | None = None, done: int = 0) -> "tqdm[Any]":
    """Make a bar that redraws rarely when it is written to a log."""
    pause = 0.2 if sys.stderr.isatty() else 30.0
    return tqdm(
        desc=action,
        unit=unit,
        total=total,
        initial=done,
        smoothing=0.02,
        mininterval=pause,
        maxinterval=pause,
    )


def counted(documents: Iterable[Document], action: str, quiet: bool) -> Iterator[Document]:
    """Pass documents through, counting them."""
    if quiet:
        yield from documents
        return
    with progress_bar(action, " documents") as bar:
        for document in documents:
            bar.update()
            yield document
