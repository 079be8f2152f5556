"""What was stored with a release opens in every later one. Never regenerate these files."""

import json

import spacy

from spacy_gtt.formats.records import to_record
from spacy_gtt.pipeline.files import read_annotated
from spacy_gtt.pipeline.storage import read_document

from .samples import EVENT_DOCUMENTS, ROOT, events_of, strings

FOLDER = ROOT / "tests" / "stored" / "format-1"


def test_documents():
    records = [json.loads(line) for line in (FOLDER / "docs.jsonl").read_text().splitlines()]
    assert records[1]["template"]["Buyer"][0]["text"] == "Zeta"
    for name in ("docs.jsonl", "docs.spacy"):
        assert [to_record(item) for item in read_annotated(FOLDER / name)] == records


def test_a_pipeline_with_events_and_an_assigned_setting():
    nlp = spacy.load(FOLDER.with_name("format-2") / "pipeline")
    document = EVENT_DOCUMENTS[0]
    assert events_of(read_document(nlp(document.text))) == events_of(document)
    assert nlp.get_pipe("gtt_template_filler").sep_factor == 0.5


def test_pipeline():
    nlp = spacy.load(FOLDER / "pipeline")
    for document in read_annotated(FOLDER / "docs.jsonl"):
        assert strings(nlp(document.text)._.template) == strings(document.template)
