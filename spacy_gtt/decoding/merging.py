"""Keep one filler for each entity of a document."""

from collections import defaultdict
from collections.abc import Iterable

from ..settings import Repeats
from .constraints import comparable, is_repeat
from .state import Filler


def merge_fillers(fillers: Iterable[Filler], repeats: Repeats) -> list[Filler]:
    """Drop fillers that overlap or repeat an earlier one in their role."""
    roles: dict[int, dict[str, Filler]] = defaultdict(dict)
    for filler in fillers:
        kept, string = roles[filler.role], comparable(filler.text, repeats)
        if not any(
            is_repeat(string, other, repeats)
            or (filler.start < earlier.end and earlier.start < filler.end)
            for other, earlier in kept.items()
        ):
            kept[string] = filler
    merged = [filler for kept in roles.values() for filler in kept.values()]
    return sorted(merged, key=lambda filler: (filler.role, filler.start))
