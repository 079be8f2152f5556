"""A run's folders: the pipeline, which appears only when finished, and its workspace."""

import hashlib
import json
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import srsly
from filelock import FileLock, Timeout
from spacy.language import Language
from thinc.api import Config

from ..errors import InputError
from ..formats.files import remove_stale_drafts, replacing
from ..formats.options import Wanted
from ..formats.records import to_record
from ..pipeline.files import read_annotated, write_documents
from ..pipeline.loading import fill_documents
from ..templates import Document
from .loop import train


@dataclass(frozen=True)
class Run:
    """A config with its documents. Without any in `dev`, nothing is tuned."""

    config: Config
    examples: Sequence[Document]
    dev: Sequence[Document] = ()

    @cached_property
    def fingerprint(self) -> str:
        """Changes with anything that the result depends on."""
        splits = {"train": self.examples, "dev": self.dev}
        records = {name: [*map(to_record, documents)] for name, documents in splits.items()}
        digest = hashlib.sha256(json.dumps([self.config.to_str(), records]).encode())
        for path in self.other_inputs:
            for file in filter(Path.is_file, [path, *sorted(path.rglob("*"))]):
                with file.open("rb") as content:
                    digest.update(hashlib.file_digest(content, "sha256").digest())
        return digest.hexdigest()

    @property
    def other_inputs(self) -> list[Path]:
        """The files and folders that the config names, other than the data."""
        config = self.config.merge({"paths": {"train": None, "dev": None}}).interpolate()
        sections = [
            *config["corpora"].values(),
            *config.get("initialize", {}).get("components", {}).values(),
            *(component.get("model", {}) for component in config["components"].values()),
        ]
        names = (
            own.get(key) for own in sections for key in ("extra", "fillers", "source", "encoder")
        )
        return [Path(name) for name in names if isinstance(name, str) and Path(name).exists()]

    def train(self, folder: Path, device: str) -> Language:
        """Train with the data and a checkpoint in a folder, resuming if there is one."""
        checkpoint = folder / f"checkpoint-{self.fingerprint[:16]}.safetensors"
        if others := set(folder.glob("checkpoint-*.safetensors")) - {checkpoint}:
            raise InputError(
                f"{others.pop()} is an unfinished run with other data or settings. Repeat "
                "that run to finish it, delete the file, or choose another --output."
            )
        paths = {"train": folder / "train.jsonl", "dev": folder / "dev.jsonl"}
        write_documents(self.examples, paths["train"])
        # spaCy's own commands need a dev file, even where there is nothing to hold out.
        write_documents(self.dev or self.examples, paths["dev"])
        config = self.config.merge({"paths": {name: str(path) for name, path in paths.items()}})
        return train(config, self.dev, checkpoint, device)


def workspace_of(output: Path) -> Path:
    """Name the folder for data and checkpoints, which must not ship with the model.

    It lies beside the output, except for a mount point in a folder that cannot be written.
    """
    output = output.resolve()
    if output.is_dir() and not os.access(output.parent, os.W_OK):
        return output / ".training"
    return output.with_name(f"{output.name}-training")


@contextmanager
def locked(output: Path) -> Iterator[None]:
    """Keep other runs away from an output and its workspace."""
    workspace = workspace_of(output)
    workspace.mkdir(parents=True, exist_ok=True)
    lock = FileLock(workspace / "lock", timeout=0)
    try:
        lock.acquire()
    except Timeout:
        raise InputError(
            f"Another run is training into {output}. Wait for it, or choose another --output."
        ) from None
    try:
        yield
    finally:
        lock.release()


def is_finished(run: Run, output: Path) -> bool:
    """Tell whether `output` holds this run's result. Anything else there is refused."""
    if output.is_dir():
        remove_stale_drafts(output)
    # A new volume has a folder lost+found.
    unimportant = {workspace_of(output), output.resolve() / "lost+found"}
    if not output.exists() or (output.is_dir() and set(output.resolve().iterdir()) <= unimportant):
        return False
    meta = output / "meta.json"
    if (
        meta.is_file()
        and srsly.read_json(meta).get("gtt", {}).get("fingerprint") == run.fingerprint
    ):
        return True
    raise InputError(
        f"{output} already holds something else than this run's model, and is left "
        "as it is. Choose another --output, or move it away."
    )


def train_into(run: Run, output: Path, device: str) -> None:
    workspace = workspace_of(output)
    nlp = run.train(workspace, device)
    nlp.meta["gtt"]["fingerprint"] = run.fingerprint
    with replacing(output) as draft:
        nlp.to_disk(draft)
    _remove_checkpoints(workspace)


def predict_fold(run: Run, held: Sequence[Document], output: Path, device: str) -> list[Document]:
    """Train on one fold, and fill the documents that it left out. A finished fold is kept."""
    texts = json.dumps([run.fingerprint, *(document.text for document in held)])
    folder = workspace_of(output) / f"fold-{hashlib.sha256(texts.encode()).hexdigest()[:16]}"
    predictions = folder / "predicted.jsonl"
    if not predictions.exists():
        write_documents(fill_documents(run.train(folder, device), held), predictions)
        _remove_checkpoints(folder)
    return read_annotated(predictions, Wanted())


def _remove_checkpoints(folder: Path) -> None:
    for path in folder.glob("checkpoint-*.safetensors"):
        path.unlink()
