"""Say of each entity whether it is right and, if not, what kind of error it is."""

from dataclasses import dataclass
from typing import Literal

from ..templates import Entity, Template, roles_of
from ..words import split_words
from .matching import Match, align, normalize

Kind = Literal["right", "duplicate", "wrong role", "wrong boundary", "spurious", "missed"]


@dataclass(frozen=True)
class Verdict:
    """A predicted entity, or a gold one if it was missed."""

    role: str
    entity: Entity
    kind: Kind


def judge(predicted: Template, gold: Template, match: Match) -> list[Verdict]:
    """Judge every prediction of one document, and list the gold entities left over."""
    verdicts = []
    for role in roles_of([predicted, gold]):
        guesses, answers = predicted.get(role, ()), gold.get(role, ())
        pairs = align(guesses, answers, match)
        verdicts += [
            Verdict(role, guess, "right" if i in pairs else _error(guess, role, gold, match))
            for i, guess in enumerate(guesses)
        ]
        found = set(pairs.values())
        verdicts += [
            Verdict(role, answer, "missed")
            for index, answer in enumerate(answers)
            if index not in found
        ]
    return verdicts


def _error(guess: Entity, role: str, gold: Template, match: Match) -> Kind:
    strings = normalize(guess, match)
    matching_roles = {
        other
        for other, answers in gold.items()
        if any(strings <= normalize(answer, match) for answer in answers)
    }
    if matching_roles:
        return "duplicate" if role in matching_roles else "wrong role"
    words = _content_words(guess)
    if any(words & _content_words(answer) for answer in gold.get(role, ())):
        return "wrong boundary"
    return "spurious"


def _content_words(entity: Entity) -> set[str]:
    words = {word for mention in entity for word in split_words(mention.text)}
    return words - {"a", "an", "the", "of"}
