"""Read a user's annotations, and decide which documents to learn from."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from math import ceil
from pathlib import Path
from random import Random

from ..errors import InputError, listed, warn
from ..formats.options import Wanted
from ..model.extractor import check_length
from ..pipeline.files import read_annotated
from ..templates import Document, roles_of
from ..words import place_all

FEWEST_TO_TUNE = 30
"""On fewer documents, tuning follows their noise, and makes the model worse."""
_DEV_SHARE, _MOST_DEV = 0.2, 500
_FEW_EXAMPLES = 3


def read_data(paths: Sequence[Path], wanted: Wanted) -> list[Document]:
    """Join annotated files. A text that a later file has too takes that file's annotation.

    Every mention that is not in its text is reported.
    """
    files = [[*map(check_length, read_annotated(path, wanted))] for path in paths]
    documents: list[Document] = []
    for number, (path, own) in enumerate(zip(paths, files, strict=True), 1):
        texts = {item.text for item in own}
        if replaced := [item.id for item in documents if item.text in texts]:
            warn(f"{path} replaces the earlier annotations of {listed(replaced)}.")
        documents = [item for item in documents if item.text not in texts]
        ids = {item.id for item in documents}
        documents += [replace(d, id=f"{number}/{d.id}") if d.id in ids else d for d in own]
    for document in documents:
        for role, mention in place_all(document)[1]:
            warn(f"{document.where}: {role} {mention.text!r} is not in the text.")
    if wanted.partial:
        return documents
    roles = roles_of(document.template for document in documents)
    for path, own in zip(paths, files, strict=True):
        if lacking := [role for role in roles if role not in own[0].template]:
            warn(
                f"{path} lacks the roles {listed(lacking)}, so they are learnt as empty there. "
                "If they were not annotated, give --partial."
            )
    return [replace(d, template=dict.fromkeys(roles, ()) | dict(d.template)) for d in documents]


def as_examples(documents: Sequence[Document], dev: Sequence[Document]) -> list[Document]:
    """Place the mentions to learn. Those of dev stay as annotated, so a lost one is a miss."""
    examples = [place_all(document)[0] for document in documents]
    if not any(document.has_entities for document in examples):
        raise InputError(
            "No mention was found in its text, so there is nothing to learn. "
            "Copy each filler from the text as it stands."
        )
    roles = roles_of(item.template for item in examples)
    counts = Counter(role for item in examples for role in roles if item.template.get(role))
    if rare := [role for role in roles if counts[role] < _FEW_EXAMPLES]:
        warn(
            f"Fewer than {_FEW_EXAMPLES} documents fill {listed(rare)}, so the model will "
            "seldom find them. Annotate more documents that have them."
        )
    if unknown := [r for r in roles_of(item.template for item in dev) if r not in roles]:
        warn(f"The dev roles {listed(unknown)} are not in the training data, so are not learnt.")
    texts = {document.text for document in examples}
    if shared := [document.id for document in dev if document.text in texts]:
        warn(f"The dev texts {listed(shared)} are also trained on, which flatters scores.")
    return examples


def hold_out(documents: Sequence[Document], always: bool) -> tuple[list[Document], list[Document]]:
    """Split off a fifth as dev: the same share of filled and of empty documents.

    Unless `always`, nothing is held out where that would be too little to tune on.
    """
    filled = [item for item in documents if item.has_entities]
    share = min(_DEV_SHARE, _MOST_DEV / len(documents))
    if not always and len(filled) * share < FEWEST_TO_TUNE:
        return list(documents), []
    if len(filled) < 2:
        raise InputError(
            f"Holding documents out needs at least 2 with an entity, and got {len(filled)}. "
            "Annotate more, or give --dev."
        )
    empty = [item for item in documents if not item.has_entities]
    random = Random(0)
    chosen = random.sample(filled, ceil(len(filled) * share))
    chosen += random.sample(empty, round(len(empty) * share))
    return _split(documents, {item.text for item in chosen})


def make_folds(
    documents: Sequence[Document], count: int
) -> list[tuple[list[Document], list[Document]]]:
    """Return each fold's documents to learn and to score. Filled ones are dealt evenly."""
    shuffled = Random(0).sample(documents, len(documents))
    texts = list(dict.fromkeys(d.text for d in sorted(shuffled, key=lambda d: not d.has_entities)))
    if count > (most := len({item.text for item in documents if item.has_entities})):
        raise InputError(
            f"--folds {count} needs as many documents with an entity, and there are {most}. "
            "Ask for fewer folds."
        )
    return [_split(documents, set(texts[fold::count])) for fold in range(count)]


def _split(documents: Sequence[Document], held: set[str]) -> tuple[list[Document], list[Document]]:
    """Split by text, so that no text is both learnt and scored."""
    return [d for d in documents if d.text not in held], [d for d in documents if d.text in held]
