"""Use a processor's cores for separate pieces of work, not for parts of each product.

torch's threads wait for each other after every operation, and go on spinning while ONNX
Runtime works. So here torch runs on one thread in each worker.
"""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import torch
from torch import Tensor

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")
_FEWEST_ROWS = 32
# Each worker holds a batch in memory.
_MOST_WORKERS = 4
_worker = threading.local()


def count_workers() -> int:
    return min(torch.get_num_threads(), _MOST_WORKERS)


def spread(
    function: Callable[[_Item], _Result], items: Sequence[_Item], n_workers: int
) -> list[_Result]:
    """Map items on some of torch's threads. The others are left for `spread_rows`."""
    n_threads = torch.get_num_threads()
    n_workers = max(min(n_workers, n_threads, len(items)), 1)
    if n_threads == 1:
        return [*map(function, items)]

    finished: list[_Item] = []

    def share() -> int:
        return n_threads // min(n_workers, len(items) - len(finished))

    def work(item: _Item) -> _Result:
        _worker.helpers, _worker.share = helpers, share
        result = function(item)
        finished.append(item)
        return result

    torch.set_num_threads(1)
    try:
        with ThreadPoolExecutor(n_threads) as helpers, ThreadPoolExecutor(n_workers) as workers:
            return list(workers.map(work, items))
    finally:
        torch.set_num_threads(n_threads)


def spread_rows(function: Callable[[Tensor], Tensor], rows: Tensor) -> Tensor:
    """Apply a function of single rows, on this worker's share of the threads.

    The share grows as other workers run out of items.
    """
    share = _worker.share() if hasattr(_worker, "share") else 1
    n_parts = min(share, len(rows) // _FEWEST_ROWS)
    if n_parts < 2:
        return function(rows)
    return torch.cat(list(_worker.helpers.map(function, rows.chunk(n_parts))))
