"""The project's open-schema examples, each with a schema of its own. See data/forms.md."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from .articles import read_articles
from .records import Fill, Record, event_record
from .sources import DATA, read_lines


def read_forms(assets: Path, held_out: bool) -> Iterator[Record]:
    """Read either every tenth invented example, or all the other examples."""
    examples = {
        number: example
        for number, example in enumerate(read_lines(DATA / "forms.jsonl"))
        if ("text" in example and number % 10 == 0) == held_out
    }
    real = {example["id"] for example in examples.values() if "text" not in example}
    articles = read_articles(assets, real) if real else {}
    for number, example in examples.items():
        text = example.get("text") or articles[example["id"]].text
        schema = example["schema"]
        wordings = {role: [role] for roles in schema.values() for role in roles}
        # A schema with one type is now and then asked without naming it.
        unnamed = ["record"] if len(schema) == 1 else []
        types = {type: [type] * 4 + unnamed for type in schema}
        events = map(parse_event, example["events"])
        yield event_record(f"forms/{number}", text, events, wordings, types, schema)


def parse_event(event: Any) -> tuple[str, Fill]:
    """Split an event of the files in data/ into its type and its fillers."""
    return event["type"], {
        role: [[entity] if isinstance(entity, str) else entity for entity in entities]
        for role, entities in event.items()
        if role != "type"
    }
