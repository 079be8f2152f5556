"""A baseline: predict the most frequent training strings that a text contains.

Arguments: TRAIN TEXTS OUTPUT. Each role gets as many entities as it has on average in
training.
"""

import sys
from collections import Counter
from collections.abc import Sequence
from itertools import islice
from pathlib import Path

from spacy_gtt.pipeline.files import read_annotated, write_documents
from spacy_gtt.templates import Document, Entity, Mention
from spacy_gtt.words import find_all


def rank_strings(train: Sequence[Document], role: str) -> list[str]:
    """Order a role's strings by the number of documents in which they fill it."""
    counts = Counter(
        string
        for item in train
        for string in sorted({m.text for entity in item.template[role] for m in entity})
    )
    return [string for string, _ in counts.most_common()]


def predict(text: str, strings: Sequence[str], count: int) -> tuple[Entity, ...]:
    found = (string for string in strings if find_all(text, string))
    return tuple((Mention(string),) for string in islice(found, count))


def main(train_path: Path, texts_path: Path, output: Path) -> None:
    train = read_annotated(train_path)
    rules = {
        role: (
            rank_strings(train, role),
            max(1, round(sum(len(item.template[role]) for item in train) / len(train))),
        )
        for role in train[0].template
    }
    predicted = [
        Document(item.id, item.text, {role: predict(item.text, *rules[role]) for role in rules})
        for item in read_annotated(texts_path)
    ]
    write_documents(predicted, output)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
