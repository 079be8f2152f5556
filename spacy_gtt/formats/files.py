"""Replace files and folders without ever leaving half of one."""

import os
import re
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock

from ..errors import InputError, listed

_DRAFT = re.compile(r"\..*\.gtt-[0-9a-f]{8}\.(part|lock)", re.DOTALL)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a path to write a file or folder to, which becomes `path` on success.

    An existing folder is filled instead, since it may be a mount point or be in use.
    """
    check_not_special(path)
    path = path.resolve()
    folder = path if path.is_dir() else path.parent
    folder.mkdir(parents=True, exist_ok=True)
    remove_stale_drafts(folder)
    draft = folder / f".{path.name[:40]}.gtt-{secrets.token_hex(4)}.part"
    try:
        with FileLock(draft.with_suffix(".lock")):
            yield draft
            if folder == path:
                _fill_folder(path, draft)
            else:
                _replace(path, draft)
    finally:
        _remove(draft)


def check_not_special(path: Path) -> None:
    if path.exists() and not path.is_file() and not path.is_dir():
        raise InputError(
            f"{path} is a pipe or a device, and is left as it is. Name a regular file."
        )


def remove_stale_drafts(folder: Path) -> None:
    """Remove what killed processes left. A live process holds the lock of its draft."""
    for path in folder.glob(".*.gtt-*"):
        if _DRAFT.fullmatch(path.name):
            with suppress(OSError):  # The lock is held, or the draft is another user's.
                with FileLock(path.with_suffix(".lock"), timeout=0):
                    pass
                _remove(path.with_suffix(".part"))


def _replace(path: Path, draft: Path) -> None:
    if draft.is_file():
        with draft.open("rb+") as file:
            os.fsync(file.fileno())
        if path.exists():
            shutil.copymode(path, draft)
    draft.replace(path)


def _fill_folder(folder: Path, draft: Path) -> None:
    if not draft.is_dir():
        raise InputError(f"{folder} is a folder. Name a file.")
    # Files come last, since they are what marks a saved pipeline as present.
    entries = sorted(draft.iterdir(), key=lambda entry: (entry.is_file(), entry.name))
    if taken := [entry.name for entry in entries if os.path.lexists(folder / entry.name)]:
        raise InputError(f"{folder} already holds {listed(taken)}. Name an empty folder.")
    for entry in entries:
        entry.rename(folder / entry.name)


def _remove(draft: Path) -> None:
    if draft.is_dir():
        shutil.rmtree(draft)
    draft.unlink(missing_ok=True)
    draft.with_suffix(".lock").unlink(missing_ok=True)
