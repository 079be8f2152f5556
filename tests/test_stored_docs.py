"""Docs that were stored in format 2 open in every later release. Never regenerate the file."""

from dataclasses import replace

from spacy_gtt.pipeline.files import read_annotated
from spacy_gtt.templates import Mention

from .samples import ROOT
from .test_doc_events import DOCUMENT


def test_events_scores_choices_and_coreference():
    first, second, third = read_annotated(ROOT / "tests" / "stored" / "format-2" / "events.spacy")
    assert first == replace(DOCUMENT, id="a", meta={"page": 2})
    assert (second.events, third.events) == ((), None)
    assert third.template["Firm"] == ((Mention("Bob Ltd", 0, 7), Mention("Bob", 14, 17)),)
