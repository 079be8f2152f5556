"""Find the attacks, and then the acquisitions, in three invented articles."""

import csv
from pathlib import Path

import spacy

SETTINGS = [
    {"pretrained": "attacks.v1"},
    {"events": {"acquisition": ["buyer", "company", "price"]}},
]

with Path(__file__).with_name("news.csv").open(encoding="utf-8", newline="") as file:
    texts = [row["text"] for row in csv.DictReader(file)]
print(*texts, sep="\n")

for config in SETTINGS:
    nlp = spacy.blank("en")
    nlp.add_pipe("gtt_template_filler", config=config)
    print(f"\nWith {config}:")
    for doc in nlp.pipe(texts):
        for event in doc._.templates:
            filled = {role: spans for role, spans in event.items() if spans}
            print(f"{event.type} ({event.score:.2f})", filled)
