"""MUC-4 and the model-labelled news, which share nine roles and six types of attack."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import date, datetime
from pathlib import Path

from spacy_gtt.formats import muc4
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
_DATE_SLOT, _PLACE_SLOT, _TYPE_SLOT, _PEOPLE_SLOT, _EFFECT_SLOT = 2, 3, 4, 19, 23
_NUMBER = (
    r"(?:\d[\d,]*|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve"
    r"|several|dozens of|hundreds of)"
)
_DAYS_AGO = {
    0: ["today", "this morning", "this afternoon", "this evening", "tonight"],
    1: ["yesterday", "last night"],
}
_ROUND_BRACKETS = str.maketrans("[]", "()")


def read_news(assets: Path, split: str) -> Iterator[Record]:
    """Read the articles that data/news-labels.jsonl labels."""
    labels = {line["id"]: line["events"] for line in read_lines(DATA / "news-labels.jsonl")}
    articles = read_articles(assets, labels)
    for id, events in labels.items():
        if articles[id].split == split:
            yield _record(id, articles[id].text, map(parse_event, events))


def read_muc(assets: Path, split: str) -> Iterator[Record]:
    """Read each report with its incidents. Killed, Injured, Place and Date are derived."""
    reports: dict[str, str] = {}
    keys = defaultdict(list)
    for name, content in muc4._corpus_files(assets / "muc4/muc34.tar.gz"):
        if muc4._TEXT_FILE.search(name):
            _, *parts = muc4._HEADER.split(content)
            reports.update(zip(parts[::2], parts[1::2], strict=True))
        else:
            for slots in muc4._key_templates(content):
                if slots[_TYPE_SLOT] != ["*"]:
                    keys[slots[0][0].split()[0]].append(slots)
    for id, report in sorted(reports.items()):
        if id.startswith(muc4.SPLITS[split]):
            text, filed = muc4._body(report), _day(report[:150])
            events: list[tuple[str, Fill]] = []
            for slots in keys[id]:
                fill = _incident(slots, text, filed)
                event = _type(slots), _in_text(fill, text) if split == "train" else fill
                if event not in events:
                    events.append(event)
            yield _record(id, text, events)


def _record(id: str, text: str, events: Iterable[tuple[str, Fill]]) -> Record:
    whole = [(type, {role: fill.get(role, ()) for role in WORDINGS}) for type, fill in events]
    types = {type: [type] for type in TYPES}
    return event_record(id, text, whole, WORDINGS, types, dict.fromkeys(TYPES, tuple(WORDINGS)))


def _type(slots: _Slots) -> str:
    """Of alternatives such as ATTACK / BOMBING, take the last, which is the narrower."""
    last = slots[_TYPE_SLOT][0].lower().split("/")[-1]
    return next((type for type in TYPES if type in last), "attack")


def _incident(slots: _Slots, text: str, filed: date | None) -> dict[str, list[list[str]]]:
    annotated = {
        role: [_strings(line) for line in slots[slot] if line not in ("-", "*")]
        for role, slot in muc4.ROLE_SLOTS.items()
    }
    derived = {
        "Killed": _unnamed_people(slots, "DEATH", text),
        "Injured": _unnamed_people(slots, "INJURY", text),
        "Place": _smallest_place(slots, text),
        "Date": [_names_of_days(slots, filed)],
    }
    return annotated | _in_text(derived, text)


def _strings(line: str) -> list[str]:
    return [mention.text.translate(_ROUND_BRACKETS) for mention in muc4._entity(line)]


def _in_text(fill: dict[str, list[list[str]]], text: str) -> dict[str, list[list[str]]]:
    def found(entity: list[str]) -> list[str]:
        return [string for string in entity if string in text or find_all(text, string, False)]

    return {role: list(filter(None, map(found, entities))) for role, entities in fill.items()}


def _unnamed_people(slots: _Slots, effect: str, text: str) -> list[list[str]]:
    """List the unnamed people who suffered an effect, with their number if the text gives it."""
    affected = {
        string
        for line in slots[_EFFECT_SLOT]
        if line.lstrip("? ").startswith(effect)
        for string in _strings(line)
    }
    people = []
    for line in slots[_PEOPLE_SLOT]:
        # A line such as "MAYOR": "ANA RUIZ" describes a person with a name.
        if '"' in line and not re.search(r'"\s*:', line):
            strings = _strings(line)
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
