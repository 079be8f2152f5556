"""Ask a large schema in groups, each as small as those that a model learnt from."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from math import ceil

from ..schema import Schema

_ROLES_PER_TEMPLATE = 10
_TYPES_PER_GROUP, _ROLES_PER_GROUP = 8, 20
# A type with too many roles is asked in parts. All have its first roles, by which the
# parts of one event are joined again.
_SHARED_ROLES = 3


def split_schema(schema: Schema) -> list[Schema]:
    """Return schemas that together ask everything. Most schemas are their own only group."""
    if not schema.events:
        parts = _even_parts(list(schema.roles), _ROLES_PER_TEMPLATE)
        return [
            Schema(schema.only(part).roles, choices={} if index else schema.choices)
            for index, part in enumerate(parts)
        ]
    groups: list[dict[str, Sequence[str]]] = [{}]
    for name, roles in _parts_of_types(schema):
        last = groups[-1]
        together = {*roles, *(role for own in last.values() for role in own)}
        if name in last or len(last) == _TYPES_PER_GROUP or len(together) > _ROLES_PER_GROUP:
            groups.append({})
        groups[-1][name] = roles
    return [
        Schema(schema.only(r for own in group.values() for r in own).roles, group, schema.choices)
        for group in groups
    ]


def _parts_of_types(schema: Schema) -> Iterator[tuple[str, Sequence[str]]]:
    for name, roles in schema.events.items():
        shared, others = roles[:_SHARED_ROLES], roles[_SHARED_ROLES:]
        for part in _even_parts(others, _ROLES_PER_TEMPLATE - _SHARED_ROLES):
            yield name, (*shared, *part)


def _even_parts(roles: Sequence[str], most: int) -> list[Sequence[str]]:
    count = max(1, ceil(len(roles) / most))
    return [roles[a:b] for a, b in pairwise(i * len(roles) // count for i in range(count + 1))]
