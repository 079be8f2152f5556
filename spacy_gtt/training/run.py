"""A run's folders: the pipeline, which appears only when finished, and its workspace."""

import hashlib
import json
from collections.abc import Sequence
from pathlib import Path

import srsly
from thinc.api import Config

from ..errors import InputError
from ..formats.files import replacing
from ..formats.records import to_record
from ..pipeline.files import write_documents
from ..templates import Document
from .loop import train


def workspace_of(output: Path) -> Path:
    """Name the folder for data and checkpoints, which must not ship with the model."""
    output = output.resolve()
    return output.with_name(f"{output.name}-training")


def run_training(
    config: Config,
    train_documents: Sequence[Document],
    dev_documents: Sequence[Document],
    output: Path,
    device: str,
) -> bool:
    """Start or resume a run. Returns False if `output` already holds its result."""
    splits = {"train": train_documents, "dev": dev_documents}
    records = {name: [*map(to_record, documents)] for name, documents in splits.items()}
    content = json.dumps([config.to_str(), records]).encode()
    fingerprint = hashlib.sha256(content).hexdigest()
    if output.exists() and (output.is_file() or any(output.iterdir())):
        if _fingerprint_of(output) == fingerprint:
            return False
        raise InputError(
            f"{output} already holds something else than this run's model, and is left "
            "as it is. Choose another --output, or move it away."
        )

    workspace = workspace_of(output)
    checkpoint = workspace / f"checkpoint-{fingerprint[:16]}.safetensors"
    if others := set(workspace.glob("checkpoint-*.safetensors")) - {checkpoint}:
        raise InputError(
            f"{others.pop()} is an unfinished run with other data or settings. Repeat "
            "that run to finish it, delete the file, or choose another --output."
        )
    paths = {name: str(workspace / f"{name}.jsonl") for name in splits}
    for name, documents in splits.items():
        write_documents(documents, Path(paths[name]))
    config = config.merge({"paths": paths})

    nlp = train(config, dev_documents, checkpoint, device)
    nlp.meta["gtt"]["fingerprint"] = fingerprint
    with replacing(output) as draft:
        nlp.to_disk(draft)
    checkpoint.unlink()
    return True


def _fingerprint_of(pipeline: Path) -> str | None:
    meta = pipeline / "meta.json"
    found: str | None = (
        srsly.read_json(meta).get("gtt", {}).get("fingerprint") if meta.is_file() else None
    )
    return found
