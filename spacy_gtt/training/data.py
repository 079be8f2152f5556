"""Read a user's annotations as a training and a dev set."""

from collections.abc import Sequence
from math import ceil
from pathlib import Path
from random import Random

from ..errors import InputError, listed, warn
from ..formats.options import Wanted
from ..pipeline.files import read_annotated
from ..pipeline.loading import check_length
from ..templates import Document
from ..words import place_all

_DEV_SHARE, _MOST_DEV = 0.2, 500


def prepare_data(
    data: Path, dev: Path | None, wanted: Wanted
) -> tuple[list[Document], list[Document]]:
    """Return placed training documents, and dev documents as they were annotated.

    Every mention that is not in its text is reported. In dev it stays, as a miss.
    """
    documents = read_annotated(data, wanted)
    held_out = read_annotated(dev, wanted) if dev else []
    for document in map(check_length, [*documents, *held_out]):
        for role, mention in place_all(document)[1]:
            warn(f"{document.where}: {role} {mention.text!r} is not in the text.")
    if dev is None:
        documents, held_out = _hold_out(documents)
    examples = [place_all(document)[0] for document in documents]
    if not any(document.has_entities for document in examples):
        raise InputError(
            f"No mention of {data} was found in its text, so there is nothing to learn. "
            "Copy each filler from the text as it stands."
        )
    if unknown := [r for r in held_out[0].template if r not in examples[0].template]:
        warn(f"The roles {listed(unknown)} of {dev} are not in {data}, so are not learnt.")
    texts = {document.text for document in examples}
    if shared := [document.id for document in held_out if document.text in texts]:
        warn(f"The dev texts {listed(shared)} are also trained on, which flatters scores.")
    return examples, held_out


def _hold_out(documents: Sequence[Document]) -> tuple[list[Document], list[Document]]:
    """Split off a fifth as dev: the same share of filled and of empty documents."""
    filled = [item for item in documents if item.has_entities]
    if len(filled) < 2:
        raise InputError(
            f"Training needs at least 2 documents with an entity, and got {len(filled)}. "
            "Annotate more: a hundred is a good start."
        )
    empty = [item for item in documents if not item.has_entities]
    share = min(_DEV_SHARE, _MOST_DEV / len(documents))
    random = Random(0)
    chosen = random.sample(filled, ceil(len(filled) * share))
    chosen += random.sample(empty, round(len(empty) * share))
    ids = {item.id for item in chosen}
    return (
        [item for item in documents if item.id not in ids],
        [item for item in documents if item.id in ids],
    )
