"""Read the texts and answer keys of the MUC-3/4 archive."""

import json
import re
import tarfile
import zlib
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ..errors import InputError
from ..templates import Document, Entity, Event, Mention, Template
from ..words import place_all
from .records import parse_template
from .research import parse_research

ROLE_SLOTS = {"PerpInd": 9, "PerpOrg": 10, "Target": 12, "Victim": 18, "Weapon": 6}
SPLITS = {"train": ("DEV",), "dev": ("TST1", "TST2"), "test": ("TST3", "TST4")}
ROUND_BRACKETS = str.maketrans("[]", "()")
"""Texts have round brackets, where the archive has square ones."""

_ID_SLOT, _TYPE_SLOT = 0, 4
_TEXT_FILE = re.compile(r"/CORPORA/\w+/(dev-muc3-\d+-\d+|tst\d-muc\d)$")
_KEY_FILE = re.compile(r"/CORPORA/\w+/key-[^/]+$")
_HEADER = re.compile(r"^((?:DEV|TST\d)-MUC\d-\d{4}).*$", re.MULTILINE)
_DATELINE = re.compile(r".*?--\s+(?:\[[^\]]+\]\s+)+", re.DOTALL)
_SLOT = re.compile(r"(\d+)\.\s+.*?(?:\s{2,}|\t)(.*)")
_QUOTED = re.compile(r'"((?:\\.|[^"\\])*)"')


@dataclass(frozen=True)
class Incident:
    """One template of the answer key, such as a BOMBING."""

    type: str
    template: Template
    slots: Mapping[int, Sequence[str]]
    """The lines of each numbered slot, as they stand in the key."""


@dataclass(frozen=True)
class Message:
    """One news report, with each of its incidents."""

    id: str
    header: str
    """What stands before the text, in its capitals: the place, the date and the source."""
    text: str
    incidents: tuple[Incident, ...]


def read_splits(path: Path) -> dict[str, list[Document]]:
    """Read the archive as train, dev and test documents with their incidents."""
    messages = read_messages(path)
    return {
        split: [
            merge_incidents(message, recover=split == "train")
            for message in messages
            if message.id.startswith(prefixes)
        ]
        for split, prefixes in SPLITS.items()
    }


def read_published(path: Path) -> list[Document]:
    """Read the authors' test predictions: GRIT's templates, or the events of its sequel."""
    documents = []
    for key, item in json.loads(path.read_bytes()).items():
        document = Document(f"TST{key[0]}-MUC4-{key[1:]}")  # "30002" is TST3-MUC4-0002.
        if "pred_templates" in item:
            events = parse_research(item["pred_templates"], "")
            documents.append(document.with_events(events, ROLE_SLOTS))
        else:
            documents.append(replace(document, template=parse_template(item["pred_extracts"])))
    return documents


def read_messages(path: Path) -> list[Message]:
    """Read every report with its incidents, in order of id."""
    texts: dict[str, tuple[str, str]] = {}
    incidents = defaultdict(list)
    for name, content in _corpus_files(path):
        if _TEXT_FILE.search(name):
            _, *parts = _HEADER.split(content)
            texts.update(zip(parts[::2], map(_split_report, parts[1::2]), strict=True))
        else:
            for slots in _key_templates(content):
                if slots[_TYPE_SLOT] != ["*"]:
                    incidents[slots[_ID_SLOT][0].split()[0]].append(_incident(slots))
    if not texts:
        raise InputError(f"{path} holds no MUC-4 texts. Give the archive muc34.tar.gz.")
    return [Message(id, *texts[id], tuple(incidents[id])) for id in sorted(texts)]


def merge_incidents(message: Message, recover: bool) -> Document:
    """Make a report's incidents events, dropping mentions that are not in its text.

    With `recover`, mentions that differ from the text only in brackets or spacing are
    kept. Published scores drop them, so dev and test must too. They also merge the
    incidents before any mention is dropped.
    """
    events = [Event(item.template, item.type.lower()) for item in message.incidents]
    document = Document(message.id, message.text).with_events(events, ROLE_SLOTS)

    def keep(entity: Entity) -> Entity:
        if recover:
            return tuple(
                replace(mention, text=mention.text.translate(ROUND_BRACKETS)) for mention in entity
            )
        return tuple(mention for mention in entity if mention.text in message.text)

    def keep_all(template: Template) -> Template:
        return {role: tuple(map(keep, entities)) for role, entities in template.items()}

    return place_all(document.map_templates(keep_all), whole_words=False)[0]


def _corpus_files(path: Path) -> Iterator[tuple[str, str]]:
    try:
        with tarfile.open(path) as archive:
            for member in archive:
                wanted = _TEXT_FILE.search(member.name) or _KEY_FILE.search(member.name)
                if wanted and (file := archive.extractfile(member)):
                    yield member.name, file.read().decode("latin-1")
    except (tarfile.TarError, EOFError, zlib.error) as error:
        raise InputError(
            f"{path} is not a whole tar archive. Delete it and fetch it again."
        ) from error


def _split_report(report: str) -> tuple[str, str]:
    dateline = _DATELINE.match(report)
    header = dateline[0] if dateline else ""
    body = report[len(header) :].strip()
    return header.strip(), re.sub(r"\n\n?", " ", body).translate(ROUND_BRACKETS).lower()


def _key_templates(content: str) -> list[dict[int, list[str]]]:
    """Split a key file into templates, each with the lines of its numbered slots."""
    templates: list[dict[int, list[str]]] = []
    values: list[str] = []
    for line in content.splitlines():
        if slot := _SLOT.match(line):
            if int(slot[1]) == _ID_SLOT:
                templates.append({})
            values = templates[-1][int(slot[1])] = [slot[2].strip()]
        elif line.strip() and not line.startswith(";"):
            values.append(line.strip())
    return templates


def _incident(slots: dict[int, list[str]]) -> Incident:
    template = {
        role: tuple(parse_entity(line) for line in slots[slot] if line not in ("-", "*"))
        for role, slot in ROLE_SLOTS.items()
    }
    return Incident(slots[_TYPE_SLOT][0], template, slots)


def parse_entity(line: str) -> Entity:
    """Read a line of a slot as its quoted strings, in lower case."""
    strings = _QUOTED.findall(line) or [line.strip('?" ')]
    return tuple(Mention(string.replace('\\"', '"').lower()) for string in strings)
