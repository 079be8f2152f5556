"""Doccano's JSON Lines for sequence labelling, whose offsets count UTF-16 units."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from ..templates import Document
from .json_values import to_json
from .options import Wanted
from .spans import Utf16, with_spans

NAME = "doccano"
_SPAN_KEYS = ("label", "labels", "entities")
_OWN_KEYS = ("id", "text", "meta", *_SPAN_KEYS)
_ASSUMED = (
    "were read as Doccano's, whose offsets count an emoji twice. If they count code points, "
    'give them as "spans".'
)


def recognises(record: Mapping[str, Any]) -> bool:
    return _span_key(record) is not None


def to_spans(record: Mapping[str, Any], wanted: Wanted, notes: set[str]) -> dict[str, Any]:
    """Turn an exported example into a record with plain spans."""
    rest = {k: v for k, v in record.items() if k not in ("Comments", "relations") or v}
    text = rest.get(wanted.text_column)
    if text is None and "data" in rest:  # Its name in versions 1.3 to 1.6.
        text = rest[wanted.text_column] = rest.pop("data")
    offsets = Utf16(text if isinstance(text, str) else "")
    spans = []
    for item in rest.pop(_span_key(record) or ""):
        if isinstance(item, dict):
            item = [item["start_offset"], item.get("end_offset"), item.get("label")]
        start, end, label = item
        spans.append(
            {"start": offsets.to_points(start), "end": offsets.to_points(end), "label": label}
        )
        if spans[-1]["end"] != end and (wanted.format or "").lower() != NAME:
            notes.add(_ASSUMED)
    return rest | {"spans": spans}


def write_doccano(documents: Iterable[Document], path: Path) -> None:
    """Write examples to import. Doccano keeps their other fields, and exports them again."""
    with path.open("w", encoding="utf-8", newline="") as file:
        for document, spans in with_spans(documents, "Doccano"):
            units = Utf16(document.text).to_units
            labels = [[units(m.start or 0), units(m.end or 0), role] for role, m in spans]
            others = {**document.meta, **document.cats}
            record = {"id": document.id, "text": document.text, "label": labels}
            if clashing := {key: others.pop(key) for key in _OWN_KEYS if key in others}:
                others["meta"] = clashing
            file.write(f"{to_json(record | others)}\n")


def _span_key(record: Mapping[str, Any]) -> str | None:
    """Find the list of spans: of `[start, end, label]`, or with relations, of objects."""

    def is_span(item: Any) -> bool:
        if isinstance(item, dict):
            return "start_offset" in item
        return isinstance(item, list) and len(item) == 3 and isinstance(item[2], str)

    lists = [key for key in _SPAN_KEYS if isinstance(record.get(key), list)]
    found = [key for key in lists if all(map(is_span, record[key]))]
    return max(found, key=lambda key: len(record[key]), default=None)
