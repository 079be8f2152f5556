"""A Ray worker, which loads the model once and fills part after part of the inputs."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import astuple
from pathlib import Path
from typing import Any

from spacy.util import minibatch

from ..errors import InputError
from ..formats.json_files import parse_record
from ..formats.options import Wanted
from ..formats.reading import Part, Reject
from ..formats.records import to_record
from ..pipeline.files import rejecting
from ..pipeline.formats import FORMATS, format_to_read
from ..pipeline.loading import ModelChoice, check_length, fill_documents, open_pipeline
from ..templates import Document

PART_SIZE = 128


def plan_tasks(paths: Sequence[Path], wanted: Wanted) -> Iterator[str]:
    """Cut the inputs into parts, and yield each as what `Worker` takes."""
    for path in paths:
        format = format_to_read(path, wanted)
        if format.split is None or not path.is_file():
            endings = " and ".join(usable.endings[0] for usable in FORMATS if usable.split)
            raise InputError(f"--ray reads {endings} files, and {path} is neither.")
        for part in format.split(path, PART_SIZE):
            yield json.dumps([str(path.absolute()), astuple(part)])


class Worker:
    """Turns tasks into lines of JSON, which `from_line` reads."""

    def __init__(self, choice: ModelChoice, wanted: Wanted) -> None:
        self.nlp = open_pipeline(choice)
        self.wanted = wanted

    def __call__(self, tasks: dict[str, Any]) -> Iterator[dict[str, list[str]]]:
        for name, fields in map(json.loads, tasks["item"]):
            read = format_to_read(Path(name), self.wanted).read
            items = rejecting(read(Path(name), self.wanted, Part(*fields)), check_length)
            for batch in minibatch(items, PART_SIZE):
                texts = [item for item in batch if isinstance(item, Document)]
                results: list[Any] = [*map(to_record, fill_documents(self.nlp, texts))]
                results += [astuple(item) for item in batch if isinstance(item, Reject)]
                yield {"line": [*map(json.dumps, results)]}


def from_line(line: str) -> Document | Reject:
    result = json.loads(line)
    return Reject(*result) if isinstance(result, list) else parse_record(result, "", "", Wanted())
