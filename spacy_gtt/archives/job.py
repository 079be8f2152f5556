"""Spread extraction over a Ray cluster, and gather the results in input order."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import astuple, replace
from pathlib import Path
from typing import Any, TextIO

import ray
import ray.data

from ..display.progress import counted
from ..errors import InputError, warn
from ..formats.files import replacing
from ..formats.options import Wanted
from ..pipeline.files import check_writable
from ..pipeline.loading import ModelChoice, open_pipeline
from .chunks import ENDINGS, PARQUET, Chunk, plan_chunks
from .parquet import write_parquet
from .worker import Worker


def extract_on_ray(
    inputs: Sequence[Path], output: Path, choice: ModelChoice, wanted: Wanted, address: str
) -> None:
    """Write results to `output`, and bad records to `<output>.rejects.jsonl`."""
    check_writable(output, ENDINGS)
    chunks = [chunk for path in inputs for chunk in plan_chunks(path)]
    # A bad model should fail here, once, and not in every worker.
    open_pipeline(replace(choice, device="cpu"))
    if choice.model and Path(choice.model).exists():
        choice = replace(choice, model=str(Path(choice.model).resolve()))
    rejects_path = output.with_name(f"{output.name}.rejects.jsonl")
    with (
        _connected(address),
        replacing(output) as draft,
        replacing(rejects_path) as rejects_draft,
        rejects_draft.open("w", encoding="utf-8") as rejects,
    ):
        rows = _process(chunks, choice, wanted) if chunks else iter(())
        lines = counted(_accepted(rows, rejects, rejects_path), "Extracting")
        if output.suffix.lower() == PARQUET:
            write_parquet(lines, draft)
        else:
            with draft.open("w", encoding="utf-8", newline="") as file:
                file.writelines(f"{line}\n" for line in lines)


@contextmanager
def _connected(address: str) -> Iterator[None]:
    private: dict[str, Any] = {"include_dashboard": False, "_node_ip_address": "127.0.0.1"}
    try:
        ray.init(address, **(private if address == "local" else {}))
    except ConnectionError as error:
        raise InputError(
            f"No Ray cluster answers at {address}. Check the address, or leave it out to "
            "use this machine."
        ) from error
    try:
        yield
    finally:
        ray.shutdown()


def _process(chunks: Sequence[Chunk], choice: ModelChoice, wanted: Wanted) -> Iterator[Any]:
    """Ray runs a dead worker's chunk again, and passes each result on only once."""
    context = ray.data.DataContext.get_current()
    context.execution_options.preserve_order = True
    context.enable_progress_bars = False
    resources = ray.cluster_resources()
    n_gpus = 0 if choice.device == "cpu" else int(resources.get("GPU", 0))
    n_workers = min(len(chunks), n_gpus or int(resources["CPU"]))
    items = [json.dumps(astuple(chunk)) for chunk in chunks]
    results = ray.data.from_items(items, override_num_blocks=len(items)).map_batches(
        Worker,
        fn_constructor_args=(choice, wanted),
        batch_size=1,
        compute=ray.data.ActorPoolStrategy(size=n_workers),
        num_cpus=1,
        num_gpus=min(n_gpus, 1),
    )
    return iter(results.iter_rows())


def _accepted(rows: Iterator[Any], rejects: TextIO, path: Path) -> Iterator[str]:
    count = 0
    for row in rows:
        if row["rejected"]:
            rejects.write(f"{row['line']}\n")
            count += 1
        else:
            yield str(row["line"])
    if count:
        warn(f"{count} records could not be read. They are in {path}, with the reasons.")
