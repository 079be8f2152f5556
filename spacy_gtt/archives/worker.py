"""A Ray worker, which loads the model once and fills chunk after chunk."""

import json
from collections.abc import Iterator
from typing import Any

from spacy.util import minibatch

from ..formats.json_files import parse_record
from ..formats.options import Wanted
from ..formats.records import to_record
from ..pipeline.loading import BATCH_SIZE, ModelChoice, check_length, fill_documents, open_pipeline
from .chunks import Chunk, read_chunk


class Worker:
    """Turns chunks into JSON lines, each marked as a result or as a reject."""

    def __init__(self, choice: ModelChoice, wanted: Wanted) -> None:
        self.nlp = open_pipeline(choice)
        self.wanted = wanted

    def __call__(self, chunks: dict[str, Any]) -> Iterator[dict[str, list[Any]]]:
        for fields in chunks["item"]:
            for batch in minibatch(read_chunk(Chunk(*json.loads(fields))), BATCH_SIZE):
                documents, rejects = [], []
                for raw in batch:
                    try:
                        record = json.loads(raw.content)
                        document = parse_record(record, str(raw.number), raw.origin, self.wanted)
                        documents.append(check_length(document))
                    except ValueError as error:
                        content = raw.content.decode(errors="backslashreplace").strip()
                        rejects.append({"at": raw.origin, "error": str(error), "record": content})
                results = [*map(to_record, fill_documents(self.nlp, documents))]
                yield {
                    "line": [json.dumps(item, ensure_ascii=False) for item in results + rejects],
                    "rejected": [False] * len(results) + [True] * len(rejects),
                }
