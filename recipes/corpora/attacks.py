"""MUC-4 and the model-labelled news, which share nine roles and six types of attack."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import date, datetime
from pathlib import Path

from spacy_gtt.formats import muc4
from spacy_gtt.templates import Entity
from spacy_gtt.words import find_all

from .articles import read_articles
from .forms import parse_event
from .records import Fill, Record, event_record
from .sources import DATA, read_lines

WORDINGS = {
    "PerpInd": ["attacker"],
    "PerpOrg": ["responsible organization"],
    "Target": ["physical target"],
    "Victim": ["victim name"],
    "Weapon": ["weapon"],
    "Killed": ["people killed"],
    "Injured": ["people injured"],
    "Place": ["place"],
    "Date": ["date"],
}
TYPES = ("attack", "bombing", "kidnapping", "arson", "robbery", "forced work stoppage")

_Slots = Mapping[int, Sequence[str]]
_Strings = dict[str, list[list[str]]]
_DATE_SLOT, _PLACE_SLOT, _PEOPLE_SLOT, _EFFECT_SLOT = 2, 3, 19, 23
_NUMBER = (
    r"(?:\d[\d,]*|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve"
    r"|several|dozens of|hundreds of)"
)
_DAYS_AGO = {
    0: ["today", "this morning", "this afternoon", "this evening", "tonight"],
    1: ["yesterday", "last night"],
}


def read_news(assets: Path, split: str) -> Iterator[Record]:
    """Read the articles that data/news-labels.jsonl labels."""
    labels = {line["id"]: line["events"] for line in read_lines(DATA / "news-labels.jsonl")}
    articles = read_articles(assets, labels)
    for id, events in labels.items():
        if articles[id].split == split:
            yield _record(id, articles[id].text, map(parse_event, events))


def read_briefs(assets: Path) -> Iterator[Record]:
    """Read the invented reports of one sentence."""
    for number, line in enumerate(read_lines(DATA / "short-attacks.jsonl")):
        yield _record(f"briefs/{number}", line["text"], map(parse_event, line["events"]))


def read_muc(assets: Path, split: str) -> Iterator[Record]:
    """Read each report with its incidents. Killed, Injured, Place and Date are derived."""
    for message in muc4.read_messages(assets / "muc4/muc34.tar.gz"):
        if message.id.startswith(muc4.SPLITS[split]):
            events: list[tuple[str, Fill]] = []
            for incident in message.incidents:
                fill = _fill(incident, message)
                event = _type(incident), _in_text(fill, message.text) if split == "train" else fill
                if event not in events:
                    events.append(event)
            yield _record(message.id, message.text, events)


def _record(id: str, text: str, events: Iterable[tuple[str, Fill]]) -> Record:
    whole = [(type, {role: fill.get(role, ()) for role in WORDINGS}) for type, fill in events]
    types = {type: [type] for type in TYPES}
    return event_record(id, text, whole, WORDINGS, types, dict.fromkeys(TYPES, tuple(WORDINGS)))


def _type(incident: muc4.Incident) -> str:
    """Of alternatives such as ATTACK / BOMBING, take the last, which is the narrower."""
    last = incident.type.lower().split("/")[-1]
    return next((type for type in TYPES if type in last), "attack")


def _fill(incident: muc4.Incident, message: muc4.Message) -> _Strings:
    """Add to the key's five roles the four derived ones, where the text has them."""
    slots, text = incident.slots, message.text
    annotated = {role: list(map(_strings, found)) for role, found in incident.template.items()}
    derived = {
        "Killed": _unnamed_people(slots, "DEATH", text),
        "Injured": _unnamed_people(slots, "INJURY", text),
        "Place": _smallest_place(slots, text),
        "Date": [_names_of_days(slots, _day(message.header))],
    }
    return annotated | _in_text(derived, text)


def _strings(entity: Entity) -> list[str]:
    return [mention.text.translate(muc4.ROUND_BRACKETS) for mention in entity]


def _in_text(fill: _Strings, text: str) -> _Strings:
    def found(entity: list[str]) -> list[str]:
        return [string for string in entity if string in text or find_all(text, string, False)]

    return {role: list(filter(None, map(found, entities))) for role, entities in fill.items()}


def _unnamed_people(slots: _Slots, effect: str, text: str) -> list[list[str]]:
    """List the unnamed people who suffered an effect, with their number if the text gives it."""
    affected = {
        string
        for line in slots[_EFFECT_SLOT]
        if line.lstrip("? ").startswith(effect)
        for string in _strings(muc4.parse_entity(line))
    }
    people = []
    for line in slots[_PEOPLE_SLOT]:
        # A line such as "MAYOR": "ANA RUIZ" describes a person with a name.
        if '"' in line and not re.search(r'"\s*:', line):
            strings = _strings(muc4.parse_entity(line))
            if affected.intersection(strings):
                patterns = (rf"\b{_NUMBER} (?:other |more )?{re.escape(s)}\b" for s in strings)
                counted = [found for pattern in patterns for found in re.findall(pattern, text)]
                people.append(counted[:1] or strings)
    return people


def _smallest_place(slots: _Slots, text: str) -> list[list[str]]:
    """From a line such as PERU: LIMA (CITY), take the last name that the text has."""
    parts = slots[_PLACE_SLOT][0].split(" / ")[0].strip("(").split(":")
    names = [re.sub(r"\(.*?\)|[()?]", "", part).strip().lower() for part in parts]
    return [[name] for name in names if len(name) > 1 and find_all(text, name)][-1:]


def _names_of_days(slots: _Slots, filed: date | None) -> list[str]:
    """List what a report filed on one day might call the day of the incident."""
    names = []
    # An alternative with a dash is a range of days.
    for day in (_day(part) for part in slots[_DATE_SLOT][0].split(" / ") if "-" not in part):
        if day:
            names.append(f"{day.day} {day:%B}".lower())
        if day and filed and (ago := (filed - day).days) < 7:
            names += [*_DAYS_AGO.get(ago, []), f"{day:%A}".lower()]
    return names


def _day(string: str) -> date | None:
    """Read the first date that is written like 3 JAN 90."""
    try:
        return datetime.strptime(re.findall(r"\d\d? [A-Z]{3} \d\d", string)[0], "%d %b %y").date()
    except (IndexError, ValueError):
        return None
