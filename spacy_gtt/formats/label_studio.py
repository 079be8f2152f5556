"""Label Studio's tasks, as in its exports JSON and JSON-MIN."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from ..errors import InputError
from ..templates import Document, Mention
from .json_values import to_json
from .options import Wanted
from .spans import LEFT_OUT, Utf16, with_spans

NAME = "label-studio"
_BOOKKEEPING = ("annotation_id", "annotator", "created_at", "updated_at", "lead_time")
_SEVERAL = "have several annotations. The ground truth is used, or else the newest."
_MOVED = "have offsets that disagree with their text; the strings are used."


def recognises(record: Mapping[str, Any]) -> bool:
    if isinstance(record.get("data"), dict):
        has_results = "annotations" in record or "predictions" in record
        return "text" not in record and (has_results or record.keys() <= {"id", "data", "meta"})
    return "annotation_id" in record and "annotator" in record


def to_spans(task: Mapping[str, Any], wanted: Wanted, notes: set[str]) -> dict[str, Any]:
    """Turn a task into a record with plain spans. Its choices become fields."""
    is_full = isinstance(task.get("data"), dict)
    try:
        record, regions = _from_full(task, wanted, notes) if is_full else _from_short(task)
        if wanted.template:
            text = record.get(wanted.text_column)
            record["spans"] = [*_spans(regions, text if isinstance(text, str) else "", notes)]
    except (TypeError, KeyError, AttributeError, ValueError):
        raise InputError(
            'A Label Studio task has "data", and "annotations" that each have a "result". '
            "Export the project again, as JSON."
        ) from None
    return record


def write_label_studio(documents: Iterable[Document], path: Path) -> None:
    """Write tasks to import: a model's output as predictions, and the rest as annotations."""
    with path.open("w", encoding="utf-8", newline="") as file:
        file.write("[")
        for index, (document, spans) in enumerate(with_spans(documents, "Label Studio")):
            file.write(f"{',' if index else ''}\n{to_json(_to_task(document, spans))}")
        file.write("\n]\n")


def _from_full(
    task: Mapping[str, Any], wanted: Wanted, notes: set[str]
) -> tuple[dict[str, Any], list[Any]]:
    record = ({"id": task["id"]} if "id" in task else {}) | task["data"]
    if not wanted.template:
        return record, []
    # An export always has "annotations", so its predictions are never taken for gold.
    given = task["annotations"] if "annotations" in task else task["predictions"]
    done = [item for item in given if not item.get("was_cancelled")]
    if len(done) != 1:
        notes.add(_SEVERAL if done else LEFT_OUT)
    done.sort(key=lambda item: (bool(item.get("ground_truth")), item.get("updated_at") or ""))
    regions = []
    for item in done[-1]["result"] if done else ():
        value = item.get("value", {})
        if "labels" in value:
            regions.append(value if "annotations" in task else value | {"score": item.get("score")})
        elif "choices" in value and "start" not in value:
            choices = value["choices"]
            record[item["from_name"]] = choices[0] if len(choices) == 1 else choices
    return record, regions


def _from_short(task: Mapping[str, Any]) -> tuple[dict[str, Any], list[Any]]:
    record, regions = {}, []
    for key, value in task.items():
        first = value[0] if isinstance(value, list) and value else None
        if isinstance(first, dict) and "labels" in first:
            regions += value
        elif key not in _BOOKKEEPING:
            record[key] = value
    return record, regions


def _spans(regions: Iterable[Any], text: str, notes: set[str]) -> Iterator[dict[str, Any]]:
    """Offsets count code points, but UTF-16 units in old versions. The string tells which."""
    offsets = Utf16(text)
    for region in regions:
        start, end, string = region["start"], region["end"], region.get("text")
        span = {"start": start, "end": end}
        if string is not None:
            for left, right in [(start, end), (offsets.to_points(start), offsets.to_points(end))]:
                found = text[int(left) : int(right)]
                if string in (found, found.strip(), found.replace("\n", "\\n")):
                    span = {"start": left, "end": right, "text": found}
                    break
            else:
                span = {"text": string}
                notes.add(_MOVED)
        for label in region["labels"]:
            yield span | {"label": label, "score": region.get("score")}


def _to_task(document: Document, spans: Sequence[tuple[str, Mention]]) -> dict[str, Any]:
    result: list[dict[str, Any]] = []
    for number, (role, mention) in enumerate(spans, 1):
        value = {"start": mention.start, "end": mention.end, "text": mention.text, "labels": [role]}
        score = {} if mention.score is None else {"score": mention.score}
        result.append({"id": f"span{number}", **_region("label", "labels", value), **score})
    result += [_region(name, "choices", {"choices": [v]}) for name, v in document.cats.items()]
    others = dict(document.meta)
    if clashing := {key: others.pop(key) for key in ("id", "text", "meta") if key in others}:
        others["meta"] = clashing
    data = {"id": document.id, "text": document.text, **others}
    if document.doubt is None and all(mention.score is None for _, mention in spans):
        return {"data": data, "annotations": [{"result": result}]}
    sureness = {} if document.doubt is None else {"score": round(1 - document.doubt, 4)}
    prediction = {"model_version": "spacy-gtt", **sureness, "result": result}
    return {"data": data, "predictions": [prediction]}


def _region(name: str, kind: str, value: Mapping[str, Any]) -> dict[str, Any]:
    return {"from_name": name, "to_name": "text", "type": kind, "value": value}
