"""Small files, and documents with events, for the tests of readers and writers."""

import csv

from spacy_gtt.formats.records import parse_template
from spacy_gtt.templates import Document, Event
from spacy_gtt.words import place_all


def saved(folder, name, content):
    (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder / name


def rows_of(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def filled(template):
    """Return the strings of the roles that have any."""
    return {role: [entity[0].text for entity in found] for role, found in template.items() if found}


def events_of(document):
    return [(event.type, filled(event.template)) for event in document.events]


def _event(kind, score, buyer, item, **more):
    scored = {"Buyer": [{"text": buyer, "score": 0.9}], "Item": [{"text": item, "score": score}]}
    return Event(parse_template(scored), kind, score, **more)


def _document(id, text, events, doubt):
    document = Document(id, text, meta={"url": f"example.org/{id}"}, doubt=doubt)
    return place_all(document.with_events(events, ["Buyer", "Item"]))[0]


DEALS = [
    _document(
        "a",
        "😀 Zoë bought a boat.\r\nThen Bob rented a farm.",
        [
            _event("sale", 0.8, "Zoë", "boat", cats={"Outcome": "done"}, id="E1"),
            _event("lease", 0.25, "Bob", "farm", cats={"Outcome": "foiled"}, id="E2"),
        ],
        0.5,
    ),
    _document("b", "It was a quiet day.", [], 0.125),
    _document("c", "It was a quiet day.", [], 0.75),
    _document("d", "=Al took a mill.", [_event(None, 0.5, "Al", "mill")], 0.25),
]
