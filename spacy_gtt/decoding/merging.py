"""Join what several sources found: one filler for each entity, and each event once."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

from ..settings import Repeats
from .constraints import comparable, is_repeat
from .drafts import Draft, Filler, Form

# Two events with a role in which they differ are one only if this many others agree.
_AGREEING_PER_CONFLICT = 4
# Only the latest events with some filler are compared, which keeps the time linear.
_EVENTS_PER_FILLER = 50


def merge_fillers(fillers: Iterable[Filler], repeats: Repeats) -> list[Filler]:
    """Drop fillers that overlap or repeat an earlier one in their role, and sort the rest."""
    roles: dict[str, dict[str, Filler]] = defaultdict(dict)
    for filler in fillers:
        kept, string = roles[filler.role], comparable(filler.text, repeats)
        if not any(
            is_repeat(string, other, repeats)
            or (filler.start < earlier.end and earlier.start < filler.end)
            for other, earlier in kept.items()
        ):
            kept[string] = filler
    return [f for kept in roles.values() for f in sorted(kept.values(), key=lambda f: f.start)]


def merge_forms(forms: Sequence[Form], repeats: Repeats) -> Form:
    """Make one form of several. The surer filler wins, and the first value of a choice."""
    fillers = sorted((f for form in forms for f in form.fillers), key=lambda f: -f.go_on)
    cats = {name: value for form in reversed(forms) for name, value in form.cats.items()}
    surest = max(forms, key=lambda form: form.go_on, default=Form([]))
    return replace(surest, fillers=merge_fillers(fillers, repeats), cats=cats)


def merge_drafts(drafts: Sequence[Draft], repeats: Repeats) -> Draft:
    """Join the drafts of one text. Events that one draft told apart stay apart."""
    events: list[Form] = []
    holders: dict[tuple[str | None, str, str], list[int]] = defaultdict(list)
    for draft in drafts:
        taken: set[int] = set()
        for form in (form for form in draft.forms if form.type is not None):
            keys = [(form.type, f.role, comparable(f.text, repeats)) for f in form.fillers]
            shared = Counter(i for key in keys for i in holders[key][-_EVENTS_PER_FILLER:])
            same = (
                i for i, _ in shared.most_common() if i not in taken and _agree(events[i], form)
            )
            if (index := next(same, len(events))) < len(events):
                events[index] = merge_forms([events[index], form], repeats)
            else:
                events.append(form)
            taken.add(index)
            for key in keys:
                holders[key].append(index)
    wholes = [form for draft in drafts for form in draft.forms if form.type is None]
    forms = [merge_forms(wholes, repeats)] if wholes else sorted(events, key=_text_order)
    return Draft(forms, sum(draft.mistakes for draft in drafts))


def _agree(one: Form, other: Form) -> bool:
    """Compare two events in the roles that both fill."""
    agrees: dict[str, bool] = defaultdict(bool)
    for ours in one.fillers:
        for theirs in (filler for filler in other.fillers if filler.role == ours.role):
            strings = comparable(ours.text, "contained"), comparable(theirs.text, "contained")
            agrees[ours.role] |= is_repeat(*strings, "contained")
    counts = Counter(agrees.values())
    return counts[True] >= max(1, _AGREEING_PER_CONFLICT * counts[False])


def _text_order(event: Form) -> tuple[int, list[int]]:
    """Place an event by its middle filler, since others may be shared or far away."""
    starts = sorted(filler.start for filler in event.fillers)
    return starts[len(starts) // 2], starts
