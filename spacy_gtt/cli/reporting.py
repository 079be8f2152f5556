"""Show errors and notices as plain lines on standard error."""

import io
import signal
import sys
import threading
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from typing import Any

import typer

from ..errors import InputError, InputWarning


def reporting(command: Callable[..., None]) -> Callable[..., None]:
    """Wrap a command, so that bad input ends it with a message and status 1."""

    @wraps(command)
    def run(**arguments: Any) -> None:
        # Windows gives redirected output a code page, which lacks most of the world's letters.
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(encoding="utf-8", errors="backslashreplace")
        with warnings.catch_warnings(), _exiting_when_terminated():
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


@contextmanager
def _exiting_when_terminated() -> Iterator[None]:
    """Let `kill` unwind the command as Ctrl-C does, so that it removes its drafts."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    before = signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, before or signal.SIG_DFL)


def _show_notice(message: Warning | str, *_: Any, **__: Any) -> None:
    print(f"Notice: {message}", file=sys.stderr)
