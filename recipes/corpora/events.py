"""GENEVA and FAMuS, whose event types and roles come from FrameNet."""

import json
import random
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from spacy_gtt.templates import Mention

from .records import Record, event_record, group_by_string, template_record
from .sources import Joined, read_json, read_lines, spell_out

_Event = tuple[str, dict[str, list[list[Mention]]]]
_RolesOf = Mapping[str, Sequence[str]]

# These say too little without the name of their frame.
_VAGUE_ROLES = ("agent", "time", "place", "theme")


def read_geneva(assets: Path) -> Iterator[Record]:
    """Read each sentence twice: as one template, and as events. Absent types are asked too."""
    rng, folder = random.Random("geneva"), assets / "sources/geneva"
    ontology = read_json(folder / "meta_data/event_ontology.json")
    train = "train.rebuilt" if (folder / "data/train.rebuilt.json").exists() else "train"
    sentences = read_lines(*(folder / f"data/{name}.json" for name in (train, "val", "test")))
    roles_of = _roles_in_use(sentences)
    types = sorted(roles_of)
    for number, sentence in enumerate(sentences):
        id, joined = f"geneva/{number}", Joined(sentence["tokens"])
        events = _geneva_events(sentence, joined)
        present = {type for type, _ in events}

        asked = {type: roles_of[type] for type in [*sorted(present), rng.choice(types)]}
        yield _as_template(f"{id}/template", joined.text, events, asked, ontology)

        others = rng.sample(types, min(3, len(types)))
        asked = {type: roles_of[type] for type in sorted(present.union(others))}
        wordings = {role: [spell_out(role)] for roles in asked.values() for role in roles}
        names = {type: [spell_out(type)] for type in asked}
        yield event_record(f"{id}/events", joined.text, events, wordings, names, asked)


def _roles_in_use(sentences: list[Any]) -> _RolesOf:
    roles_of: dict[str, list[str]] = defaultdict(list)
    for sentence in sentences:
        for event in sentence["event_mentions"]:
            roles_of[event["event_type"]] += [argument["role"] for argument in event["arguments"]]
    return {type: list(dict.fromkeys(roles)) for type, roles in roles_of.items()}


def _geneva_events(sentence: Any, joined: Joined) -> list[_Event]:
    mentions = {
        entity["id"]: joined.mention(entity["start"], entity["end"])
        for entity in sentence["entity_mentions"]
        if entity["end"] > entity["start"]
    }
    events: list[_Event] = []
    for event in sentence["event_mentions"]:
        fill = defaultdict(list)
        for argument in event["arguments"]:
            if argument["entity_id"] in mentions:
                fill[argument["role"]].append([mentions[argument["entity_id"]]])
        events.append((event["event_type"], fill))
    return events


def _as_template(
    id: str, text: str, events: list[_Event], asked: _RolesOf, ontology: Any
) -> Record:
    """Merge the events of each type, under roles that name the type."""
    present = {type for type, _ in events}
    wordings = {}
    for type, roles in asked.items():
        described = ontology.get(type, {}).get("arguments", {})
        for role in roles:
            wordings[f"{type}.{role}"] = ways = _with_type(type, role)
            if role in described:
                meaning = described[role]["arg_desc"].split(".")[0]
                ways.append(f"{spell_out(role)}: {spell_out(meaning)}"[:100])
            if {other for other in present if role in asked[other]} == {type}:
                ways += [spell_out(role)] * 3
    mentions: dict[str, list[Mention]] = defaultdict(list)
    for type, fill in events:
        for role, entities in fill.items():
            mentions[f"{type}.{role}"] += [mention for entity in entities for mention in entity]
    merged = {role: group_by_string(found) for role, found in mentions.items()}
    return template_record(id, text, wordings, merged)


def _with_type(type: str, role: str) -> list[str]:
    type, role = spell_out(type), spell_out(role)
    return [f"{role} of {type}", f"{type} {role}"]


def read_famus(assets: Path) -> Iterator[Record]:
    """Read Wikipedia's short reports of events, and then the long sources that they cite."""
    folder = assets / "sources/famus"
    for report in read_lines(folder / "report_dev.jsonl", folder / "report_test.jsonl"):
        [template] = report["templates"]
        fill = {
            role: [[mention[0] for mention in entity] for entity in entities]
            for role, entities in template.items()
            if role not in ("incident_type", "template-spans")
        }
        wordings = {role: _famus_wordings(template["incident_type"], role) for role in fill}
        text = report["doctext"].partition("</event> ")[2]
        yield template_record(f"famus/report/{report['docid']}", text, wordings, fill)
    for source in read_famus_sources(assets):
        fill = {role: [[string] for string in found] for role, found in source["roles"].items()}
        wordings = {role: _famus_wordings(source["type"], role) for role in fill}
        yield template_record(f"famus/source/{source['id']}", source["text"], wordings, fill)


def read_famus_sources(assets: Path) -> Iterator[dict[str, Any]]:
    """Take each cited source out of the prompt that FAMuS publishes it in."""
    for item in read_lines(assets / "sources/famus/data/prompts/source/dev.json"):
        prompt = item["llm_prompt"][-1]["content"]
        type, text = (
            re.findall(f"(?s)<{tag}> (.*?) </{tag}>", prompt)[0]
            for tag in ("event_type", "source_document")
        )
        roles = json.loads(item["gold_roles"])
        yield {"id": item["instance_id"], "type": type, "text": text, "roles": roles}


def _famus_wordings(type: str, role: str) -> list[str]:
    alone = spell_out(role)
    return _with_type(type, role) + ([] if alone in _VAGUE_ROLES else [alone] * 2)
