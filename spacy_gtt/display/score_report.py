"""What `spacy gtt score` reports, as tables and as JSON."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ..errors import InputError, warn
from ..metrics import subsets
from ..metrics.bootstrap import paired_test
from ..metrics.ceaf import Scores, score_templates
from ..metrics.choices import score_choices
from ..metrics.events import have_events, score_events
from ..metrics.matching import Match
from ..metrics.verdicts import judge
from ..templates import Document, Template
from .tables import choice_table, error_table, gain_table, score_table, subset_table

_FIRST_WORDS = [b"{", b'"micro":']


class ScoreReport:
    """Starts with CEAF-TF. Each method adds its `tables`, and its figures to `result`.

    All lists of documents are paired by position. `rival` is another system's predictions.
    """

    def __init__(
        self,
        predicted: Sequence[Document],
        gold: Sequence[Document],
        match: Match,
        rival: Sequence[Document] | None = None,
    ) -> None:
        self._predicted, self._gold, self._rival = predicted, gold, rival
        self._scores = score_templates(_templates(predicted), _templates(gold), match)
        self.result: dict[str, Any] = self._scores.to_json()
        self.tables = [score_table(self._scores)]
        if rival is not None:
            theirs = score_templates(_templates(rival), _templates(gold), match)
            self.result["p_value"] = self._compare(self._scores, theirs)

    def add_errors(self) -> None:
        pairs = zip(_templates(self._predicted), _templates(self._gold), strict=True)
        verdicts = (verdict for pair in pairs for verdict in judge(*pair, self._scores.match))
        self.tables.append(error_table(verdicts))

    def add_by_mentions(self) -> None:
        buckets = subsets.by_mentions(_templates(self._gold))
        parts = {name: self._scores.of_documents(rows) for name, rows in buckets.items()}
        self.result["by_mentions"] = {name: part.prf() for name, part in parts.items()}
        rows = {name: (part, None) for name, part in parts.items()}
        self.tables.append(subset_table("mentions per entity", rows))

    def add_nested(self, roles: Sequence[str]) -> None:
        part = self._scores.of_documents(subsets.with_nested_roles(_templates(self._gold), roles))
        self.result["nested"] = {role: part.prf(role) for role in roles}
        self.tables.append(subset_table("nested role", {role: (part, role) for role in roles}))

    def add_events(self) -> None:
        """Score the events, if both the predictions and the gold documents have them."""
        if not have_events(self._predicted, self._gold):
            return
        scores = score_events(self._predicted, self._gold, self._scores.match)
        several = scores.of_documents(subsets.with_several_events(self._gold))
        result = scores.to_json() | {"several": several.prf() | {"documents": len(several.counts)}}
        self.tables.append(score_table(scores))
        self.tables.append(subset_table("gold events", {"more than one": (several, None)}))
        if self._rival is not None:
            if not have_events(self._rival):
                warn("The other predictions have no events, so each template counts as one.")
            theirs = score_events(self._rival, self._gold, scores.match)
            result["p_value"] = self._compare(scores, theirs)
        self.result["events"] = result

    def add_choices(self) -> None:
        """Score the choices, if both the predictions and the gold documents have any."""
        if scores := score_choices(self._predicted, self._gold, self._scores.match):
            self.result["choices"] = {name: score.accuracy for name, score in scores.items()}
            self.tables.append(choice_table(scores))

    def _compare(self, ours: Scores, theirs: Scores) -> float:
        test = paired_test(ours.per_document(), theirs.per_document())
        self.tables.append(gain_table(test))
        return test["f"]["p_value"]


def check_replaceable(path: Path) -> None:
    """Let scores go to a new file, an empty one, a .json file or earlier scores."""
    if path.exists() and not (path.is_file() and _may_hold_scores(path)):
        raise InputError(
            f"{path} exists, and is not a file of scores. Name a .json file, or use --json "
            "to print the scores."
        )


def _may_hold_scores(path: Path) -> bool:
    with path.open("rb") as file:
        return path.suffix.lower() == ".json" or file.read(64).split()[:2] in ([], _FIRST_WORDS)


def _templates(documents: Sequence[Document]) -> list[Template]:
    return [document.template for document in documents]
