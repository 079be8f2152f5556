"""The error and the warning that users can act on."""

import warnings
from collections.abc import Iterable


class InputError(ValueError):
    """A file, setting or annotation cannot be used. The message gives the remedy."""


class InputWarning(UserWarning):
    """Input was usable, but part of it was merged, moved or left out."""


def warn(message: str) -> None:
    warnings.warn(message, InputWarning, stacklevel=3)


def listed(items: Iterable[object], most: int = 10) -> str:
    """Name the first few items, and count the rest."""
    names = [repr(item) for item in items]
    rest = f" and {len(names) - most} more" if len(names) > most else ""
    return ", ".join(names[:most]) + rest
