"""Spread extraction over a Ray cluster, and gather the results in input order."""

import os
from collections.abc import Generator, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

from ..errors import InputError, warn
from ..formats.options import Wanted
from ..formats.reading import Reject
from ..pipeline.loading import ModelChoice, open_pipeline
from ..templates import Document
from .worker import Worker, from_line, plan_tasks

LOCAL = "local"


class Pool(NamedTuple):
    """How many workers run, and how many GPUs each takes."""

    least: int
    most: int
    n_gpus: int


def fill_on_ray(
    inputs: Sequence[Path], choice: ModelChoice, wanted: Wanted, address: str
) -> Generator[Document | Reject, None, None]:
    """Fill the inputs' texts. Ray runs a dead worker's part again, and passes it on only once."""
    if find_spec("ray") is None:
        raise InputError("--ray needs Ray. Install spacy-gtt with its extra [ray].")
    tasks = list(plan_tasks(inputs, wanted))
    # A bad model should fail here, once, and not in every worker.
    open_pipeline(replace(choice, device="cpu"))
    if choice.model and Path(choice.model).exists():
        choice = replace(choice, model=str(Path(choice.model).resolve()))
    if not tasks:
        return
    with _connected(address) as ray:
        context = ray.data.DataContext.get_current()
        context.execution_options.preserve_order = True
        context.enable_progress_bars = False
        pool = plan_pool(ray.cluster_resources(), choice.device, len(tasks))
        results = ray.data.from_items(tasks, override_num_blocks=len(tasks)).map_batches(
            Worker,
            fn_constructor_args=(choice, wanted),
            batch_size=1,
            compute=ray.data.ActorPoolStrategy(min_size=pool.least, max_size=pool.most),
            num_cpus=1,
            num_gpus=pool.n_gpus,
        )
        for row in results.iter_rows():
            yield from_line(row["line"])


def plan_pool(resources: Mapping[str, float], device: str, n_tasks: int) -> Pool:
    """Plan a worker for each GPU, or else for each CPU. An empty cluster is asked to grow."""
    n_cpus, n_gpus = int(resources.get("CPU", 0)), int(resources.get("GPU", 0))
    if not n_cpus:
        warn("The cluster has no workers yet. The job waits for it to start some.")
        return Pool(1, n_tasks, int(device.startswith("cuda")))
    n_gpus = 0 if device == "cpu" else n_gpus
    size = min(n_tasks, n_cpus, n_gpus or n_cpus)
    return Pool(size, size, min(n_gpus, 1))


@contextmanager
def _connected(address: str) -> Iterator[Any]:
    private: dict[str, Any] = {}
    if address == LOCAL:
        # Without this, which Ray reads on import, it turns 127.0.0.1 into the public address.
        os.environ["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"] = "0"
        os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")
        private = {"include_dashboard": False, "_node_ip_address": "127.0.0.1"}
    import ray
    import ray.data

    try:
        ray.init(address, **private)
    except (ConnectionError, ValueError) as error:
        raise InputError(
            f"No Ray cluster answers at {address}. Check the address, or leave it out to "
            "use this machine."
        ) from error
    try:
        yield ray
    finally:
        ray.shutdown()
