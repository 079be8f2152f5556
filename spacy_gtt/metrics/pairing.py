"""Pair predicted with gold documents by id."""

from collections.abc import Sequence

from ..characters import fold
from ..errors import InputError, listed, warn
from ..templates import Document, roles_of


def pair_by_id(predicted: Sequence[Document], gold: Sequence[Document]) -> list[Document]:
    """Return the prediction for each gold document, and report what has no partner."""
    guesses = {document.id: document for document in predicted}
    answers = {document.id: document for document in gold}
    if not guesses.keys() & answers.keys():
        raise InputError(
            f"No predicted id ({listed(guesses, 3)}) is a gold id ({listed(answers, 3)}). "
            "Give the same documents the same ids."
        )
    if extra := [id for id in guesses if id not in answers]:
        warn(f"The ids {listed(extra)} are not in the gold file, and are left out.")
    if absent := [id for id in answers if id not in guesses]:
        warn(f"The gold ids {listed(absent)} have no prediction, and count as empty.")
    gold_roles = roles_of(document.template for document in gold)
    roles = roles_of(document.template for document in predicted)
    if unknown := [role for role in roles if role not in gold_roles]:
        warn(
            f"The roles {listed(unknown)} are not in the gold file, which has "
            f"{listed(gold_roles)}. Their entities count as wrong."
        )
    paired = [guesses.get(item.id) or Document(item.id, item.text, meta=item.meta) for item in gold]
    if differing := [
        ours.id
        for ours, theirs in zip(paired, gold, strict=True)
        if ours.text and theirs.text and fold(ours.text) != fold(theirs.text)
    ]:
        warn(f"The ids {listed(differing)} have another text in the gold file.")
    return paired
