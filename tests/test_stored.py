"""What was stored with a release opens in every later one. Never regenerate these files."""

import json

import spacy

from spacy_gtt.formats.records import to_record
from spacy_gtt.pipeline.files import read_annotated

from .samples import ROOT, strings

FOLDER = ROOT / "tests" / "stored" / "format-1"


def test_documents():
    records = [json.loads(line) for line in (FOLDER / "docs.jsonl").read_text().splitlines()]
    assert records[1]["template"]["Buyer"][0]["text"] == "Zeta"
    for name in ("docs.jsonl", "docs.spacy"):
        assert [to_record(item) for item in read_annotated(FOLDER / name)] == records


def test_pipeline():
    nlp = spacy.load(FOLDER / "pipeline")
    for document in read_annotated(FOLDER / "docs.jsonl"):
        assert strings(nlp(document.text)._.template) == strings(document.template)
