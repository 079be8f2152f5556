"""Corpora with one template to a text: shootings (GVDB), dialogues (SGD) and drugs (PHEE)."""

import random
from collections import defaultdict
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import Any

from .records import Record, group_by_string, template_record
from .sources import Joined, read_json, read_lines, spell_out

_GVDB_WORDINGS = {
    "VIC-NAME": ["victim name", "victim", "who was shot?"],
    "VIC-AGE": ["victim age", "age of the victim"],
    "SHO-NAME": ["shooter name", "suspect", "who fired?"],
    "SHO-AGE": ["shooter age", "age of the suspect"],
    "DAT-CITY": ["city", "town"],
    "DAT-LOC": ["location", "place of the shooting", "address"],
    "DAT-TIME": ["time of day", "day"],
    "DAT-CLOCK": ["clock time", "time"],
    "CIR-WEAPON": ["weapon", "type of gun"],
    "CIR-NUM-SHOTS": ["number of shots"],
}
_DIALOGUES_PER_FILE = 45
_PHEE_PATHS = {
    "drug": ("Treatment", "Drug"),
    "adverse effect": ("Effect",),
    "patient": ("Subject",),
    "dosage": ("Treatment", "Dosage"),
    "treated disease": ("Treatment", "Disorder"),
}


def read_gvdb(assets: Path) -> Iterator[Record]:
    """Read each report of a shooting."""
    folder = assets / "sources/gvdb/data/gvdb/splits"
    for report in read_lines(folder / "dev.json", folder / "test.json"):
        joined, mentions = Joined(chain.from_iterable(report["full_text"])), defaultdict(list)
        for first, stop, role, *_ in report["spans"]:
            if first < stop <= len(joined.spans):
                mentions[role].append(joined.mention(first, stop))
        # Only names and ages were always marked, so no other role is known to be absent.
        wordings = {
            role: ways
            for role, ways in _GVDB_WORDINGS.items()
            if role in mentions or role.startswith(("VIC", "SHO"))
        }
        fill = {role: group_by_string(found) for role, found in mentions.items()}
        yield template_record(f"gvdb/{report['doc_key']}", joined.text, wordings, fill)


def read_sgd(assets: Path) -> Iterator[Record]:
    """Read the opening turns of a sample of the dialogues, for the slots that quote them."""
    rng = random.Random("sgd")
    for split in ("train", "dev", "test"):
        folder = assets / "sources/sgd" / split
        services = {
            service["service_name"]: _slot_wordings(service)
            for service in read_json(folder / "schema.json")
        }
        for dialogues in map(read_json, sorted(folder.glob("dialogues_*.json"))):
            for dialogue in rng.sample(dialogues, min(_DIALOGUES_PER_FILE, len(dialogues))):
                turns = dialogue["turns"][: rng.randint(3, 14)]
                yield _dialogue(f"sgd/{split}/{dialogue['dialogue_id']}", turns, services)


def _slot_wordings(service: Any) -> dict[str, list[str]]:
    wordings = {}
    for slot in service["slots"]:
        if not slot["is_categorical"]:
            name, meaning = spell_out(slot["name"]), slot["description"]
            wordings[slot["name"]] = [name] * 3 + [meaning, f"{name}: {meaning}"]
    return wordings


def _dialogue(id: str, turns: list[Any], services: dict[str, dict[str, list[str]]]) -> Record:
    """Make one entity of the strings that stand for the same value of a slot."""
    wordings: dict[str, list[str]] = {}
    values: dict[str, dict[str, list[str]]] = defaultdict(dict)
    for frame in (frame for turn in turns for frame in turn["frames"]):
        wordings |= services[frame["service"]]
        for action in frame["actions"]:
            meant = action.get("canonical_values", [])
            for string, value in zip(action["values"], meant, strict=False):
                values[action["slot"]].setdefault(value, []).append(string)
    text = "\n".join(turn["utterance"] for turn in turns)
    return template_record(id, text, wordings, {s: found.values() for s, found in values.items()})


def read_phee(assets: Path, split: str) -> Iterator[Record]:
    """Read the sentences that report adverse events alone. No ready model is trained on them."""
    wordings = {role: [role] for role in _PHEE_PATHS}
    for sentence in read_lines(assets / f"sources/phee/data/json/{split}.json"):
        events = [event for labels in sentence["annotations"] for event in labels["events"]]
        if all(event["event_type"] == "Adverse_event" for event in events):
            fill = {
                role: [[string] for string in sorted(_phee_strings(events, path))]
                for role, path in _PHEE_PATHS.items()
            }
            yield template_record(f"phee/{sentence['id']}", sentence["context"], wordings, fill)


def _phee_strings(nodes: list[Any], path: tuple[str, ...]) -> set[str]:
    """Collect the arguments at a path that are written in one piece."""
    for key in path:
        nodes = [node[key] for node in nodes if key in node]
    return {parts[0] for node in nodes for parts in node.get("text", []) if len(parts) == 1}
