"""Say of each entity whether it is right and, if not, what kind of error it is."""

from dataclasses import dataclass
from typing import Literal

from ..templates import Entity, Template, roles_of
from ..words import split_words
from .matching import Answers, Match, align

Kind = Literal["right", "duplicate", "wrong role", "wrong boundary", "spurious", "missed"]


@dataclass(frozen=True)
class Verdict:
    """A predicted entity, or a gold one if it was missed."""

    role: str
    entity: Entity
    kind: Kind


def judge(predicted: Template, gold: Template, match: Match) -> list[Verdict]:
    """Judge every prediction of one document, and list the gold entities left over."""
    verdicts, errors = [], _Errors(gold, match)
    for role in roles_of([predicted, gold]):
        guesses, answers = predicted.get(role, ()), gold.get(role, ())
        pairs = align(guesses, answers, match)
        verdicts += [
            Verdict(role, guess, "right" if i in pairs else errors.kind(guess, role))
            for i, guess in enumerate(guesses)
        ]
        found = set(pairs.values())
        verdicts += [
            Verdict(role, answer, "missed")
            for index, answer in enumerate(answers)
            if index not in found
        ]
    return verdicts


class _Errors:
    """Tells kinds of error apart, reading the gold template only once."""

    def __init__(self, gold: Template, match: Match) -> None:
        pairs = [(role, entity) for role, entities in gold.items() for entity in entities]
        self._roles = [role for role, _ in pairs]
        self._answers = Answers((entity for _, entity in pairs), match)
        self._words = {(role, word) for role, entity in pairs for word in _content_words(entity)}

    def kind(self, guess: Entity, role: str) -> Kind:
        if roles := {self._roles[index] for index in self._answers.matching(guess)}:
            return "duplicate" if role in roles else "wrong role"
        if any((role, word) in self._words for word in _content_words(guess)):
            return "wrong boundary"
        return "spurious"


def _content_words(entity: Entity) -> set[str]:
    words = {word for mention in entity for word in split_words(mention.text)}
    return words - {"a", "an", "the", "of"}
