"""Show errors and notices as plain lines on standard error."""

import sys
import warnings
from collections.abc import Callable
from functools import wraps
from typing import Any

import typer

from ..errors import InputError, InputWarning


def reporting(command: Callable[..., None]) -> Callable[..., None]:
    """Wrap a command, so that bad input ends it with a message and status 1."""

    @wraps(command)
    def run(**arguments: Any) -> None:
        with warnings.catch_warnings():
            warnings.simplefilter("default", InputWarning)
            warnings.showwarning = _show_notice
            try:
                command(**arguments)
            except BrokenPipeError:
                raise
            except (InputError, OSError) as error:
                print(f"Error: {error}", file=sys.stderr)
                raise typer.Exit(1) from None

    return run


def _show_notice(message: Warning | str, *_: Any, **__: Any) -> None:
    print(f"Notice: {message}", file=sys.stderr)
