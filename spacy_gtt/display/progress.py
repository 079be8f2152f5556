"""Progress on standard error, with the time left."""

import sys
from collections.abc import Iterable, Iterator
from typing import Any, TypeVar

from tqdm import tqdm

_Item = TypeVar("_Item")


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


def counted(documents: Iterable[_Item], action: str) -> Iterator[_Item]:
    """Pass documents through, counting them."""
    with progress_bar(action, " documents") as bar:
        for document in documents:
            bar.update()
            yield document
