"""Open the corpora's files, and turn their tokens and labels back into plain writing."""

import json
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from spacy_gtt.templates import Mention

DATA = Path(__file__).parents[2] / "data"
"""The project's own labels."""

_ESCAPES = {"-LRB-": "(", "-RRB-": ")", "``": '"', "''": '"'}
_NO_SPACE_BEFORE = re.compile(r"[.,;:!?%)\]]|['\u2019]s|n't|-")
_NO_SPACE_AFTER = ("", "(", "[", "$", "-")


def read_json(path: Path) -> Any:
    return json.loads(path.read_bytes())


def read_lines(*paths: Path) -> list[Any]:
    """Read JSON Lines files, one after the other."""
    return [json.loads(line) for path in paths for line in path.read_bytes().splitlines()]


def spell_out(label: str) -> str:
    """Spell a label such as `Created_entity` or `PerpOrg` as lower-case words."""
    return re.sub(r"[_.\-]+|(?<=[a-z])(?=[A-Z])", " ", label).lower().strip()


class Joined:
    """Tokens joined into a text that is spaced as people write."""

    def __init__(self, tokens: Iterable[str]) -> None:
        text = ""
        self.spans: list[tuple[int, int]] = []
        for token in tokens:
            token = _ESCAPES.get(token, token)
            if not (_NO_SPACE_BEFORE.fullmatch(token) or text[-1:] in _NO_SPACE_AFTER):
                text += " "
            self.spans.append((len(text), len(text) + len(token)))
            text += token
        self.text = text

    def mention(self, first: int, stop: int) -> Mention:
        """Quote the tokens from `first` up to, but not including, `stop`."""
        start, end = self.spans[first][0], self.spans[stop - 1][1]
        return Mention(self.text[start:end], start, end)
