"""Re-DocRED and CrossNER, whose roles are kinds of entity and relations between entities."""

import random
from collections import defaultdict
from collections.abc import Iterator
from itertools import accumulate, chain
from pathlib import Path
from typing import Any

from spacy_gtt.templates import Entity

from .records import Record, group_by_string, template_record
from .sources import Joined, read_json

_REDOCRED_KINDS = {
    "PER": ["person", "people", "name of a person"],
    "ORG": ["organization", "organisations", "company, agency or institution"],
    "LOC": ["location", "places", "country, city or other place"],
    "TIME": ["date", "dates and times"],
    "NUM": ["number", "quantity"],
}
_CROSSNER_DOMAINS = ("ai", "literature", "music", "politics", "science")
_CROSSNER_WORDINGS = {
    "academicjournal": "academic journal",
    "astronomicalobject": "astronomical object",
    "chemicalcompound": "chemical compound",
    "chemicalelement": "chemical element",
    "literarygenre": "literary genre",
    "musicalartist": "musical artist",
    "musicalinstrument": "musical instrument",
    "musicgenre": "music genre",
    "politicalparty": "political party",
    "programlang": "programming language",
}
# These tags mark only what no narrower tag takes, so no wording describes them.
_CROSSNER_LEFTOVERS = {"misc", "person"}


def read_redocred(assets: Path) -> Iterator[Record]:
    """Read each article for its entities, the facts about its subject, and its other facts."""
    rng = random.Random("redocred")
    names = read_json(assets / "sources/fewrel/data/pid2name.json")
    articles = [
        article
        for split in ("dev", "test")
        for article in read_json(assets / f"sources/redocred/data/{split}_revised.json")
    ]
    relations = sorted({fact["r"] for a in articles for fact in a["labels"]} & names.keys())
    for number, article in enumerate(articles):
        id, vertices = f"redocred/{number}", article["vertexSet"]
        text, entities = _text_and_entities(article)

        of_kind = defaultdict(list)
        for entity, vertex in zip(entities, vertices, strict=True):
            of_kind[vertex[0]["type"]].append(entity)
        yield template_record(f"{id}/entities", text, _REDOCRED_KINDS, of_kind)

        facts: dict[int, dict[str, list[Entity]]] = {}
        for fact in article["labels"]:
            if fact["r"] in names:
                facts.setdefault(fact["h"], {}).setdefault(fact["r"], []).append(
                    entities[fact["t"]]
                )

        # The subject needs no naming, which makes these roles like a user's. So they count twice.
        of_subject = facts.pop(0, {})
        wordings = {
            relation: [names[relation][0]] * 2 + [": ".join(names[relation])[:90]]
            for relation in [*of_subject, *rng.sample(relations, min(3, len(relations)))]
        }
        for copy in (1, 2):
            yield template_record(f"{id}/subject-{copy}", text, wordings, of_subject)

        wordings, fill = {}, {}
        for head, tails in facts.items():
            for relation in [*tails, rng.choice(relations)]:
                role = f"{head}.{relation}"
                wordings[role] = [f"{names[relation][0]} of {vertices[head][0]['name']}"]
                fill[role] = tails.get(relation, [])
        yield template_record(f"{id}/others", text, wordings, fill)


def _text_and_entities(article: Any) -> tuple[str, list[Entity]]:
    joined = Joined(chain.from_iterable(article["sents"]))
    shifts = [0, *accumulate(map(len, article["sents"]))]
    return joined.text, [
        tuple(joined.mention(*(shifts[m["sent_id"]] + at for at in m["pos"])) for m in vertex)
        for vertex in article["vertexSet"]
    ]


def read_crossner(assets: Path) -> Iterator[Record]:
    """Read each sentence for every kind of entity that its domain marks."""
    for domain in _CROSSNER_DOMAINS:
        folder = assets / "sources/crossner/ner_data" / domain
        sentences = [
            [line.split("\t") for line in block.splitlines()]
            for split in ("dev", "test", "train")
            for block in (folder / f"{split}.txt").read_text("utf-8").strip().split("\n\n")
        ]
        kinds = {tag[2:] for rows in sentences for _, tag in rows if tag != "O"}
        wordings = {k: [_CROSSNER_WORDINGS.get(k, k)] for k in sorted(kinds - _CROSSNER_LEFTOVERS)}
        for number, rows in enumerate(sentences):
            joined, mentions = Joined(token for token, _ in rows), defaultdict(list)
            tags = [*(tag for _, tag in rows), "O"]
            for first, tag in enumerate(tags):
                if tag.startswith("B"):
                    stop = next(i for i in range(first + 1, len(tags)) if tags[i][0] != "I")
                    mentions[tag[2:]].append(joined.mention(first, stop))
            fill = {kind: group_by_string(found) for kind, found in mentions.items()}
            yield template_record(f"crossner/{domain}/{number}", joined.text, wordings, fill)
