"""Run a measurement in a process of its own, so that memory and start-up are its own."""

import re
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import Any

from spacy_gtt.formats.muc4 import read_splits

ARCHIVE = Path("assets/muc4/muc34.tar.gz")


def dev_texts() -> list[str]:
    return [document.text for document in read_splits(ARCHIVE)["dev"]]


def alone(function: Callable[..., Any], *arguments: Any) -> Any:
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def seconds(function: Callable[..., Any], *arguments: Any) -> float:
    start = time.perf_counter()
    function(*arguments)
    return time.perf_counter() - start


def memory_mb(field: str = "VmHWM") -> int:
    """Return Linux's count of resident memory: its peak, or with "VmRSS" its present."""
    found = re.search(rf"{field}:\s+(\d+)", Path("/proc/self/status").read_text())
    return round(int(found[1]) * 1024 / 1e6)


def print_row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def print_header(*cells: str) -> None:
    print()
    print_row(*cells)
    print_row(*["---"] * len(cells))
