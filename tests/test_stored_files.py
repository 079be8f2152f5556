"""Files that a release wrote open in every later one. Never regenerate them."""

import pytest

from spacy_gtt.formats.options import Wanted
from spacy_gtt.pipeline.files import read_annotated

from .files import events_of, filled
from .samples import ROOT

pytestmark = pytest.mark.filterwarnings("ignore::spacy_gtt.errors.InputWarning")
STORED = ROOT / "tests" / "stored"


@pytest.mark.parametrize("ending", [".csv", ".parquet"])
def test_templates(ending):
    found = read_annotated(STORED / "format-1" / f"docs{ending}")
    expected = read_annotated(STORED / "format-1" / "docs.jsonl")
    for document, other in zip(found, expected, strict=True):
        assert (document.id, document.text, document.events) == (other.id, other.text, None)
        assert filled(document.template) == filled(other.template)
        assert document.meta == {"url": f"example.org/{document.id}", "Buyer": "=unknown"}


@pytest.mark.parametrize("ending", [".jsonl", ".csv", ".xlsx", ".parquet"])
def test_events(ending):
    documents = read_annotated(STORED / "format-2" / f"deals{ending}", Wanted(choices=("Outcome",)))
    assert [(document.id, events_of(document)) for document in documents] == [
        (
            "a",
            [
                ("sale", {"Buyer": ["Zoë"], "Item": ["boat"]}),
                ("lease", {"Buyer": ["Bob"], "Item": ["farm"]}),
            ],
        ),
        ("b", []),
        ("c", []),
        ("d", [(None, {"Buyer": ["Al"], "Item": ["mill"]})]),
    ]
    first, lease = documents[0], documents[0].events[1]
    assert first.text == "😀 Zoë bought a boat.\r\nThen Bob rented a farm."
    assert first.meta == {"url": "example.org/a"}
    assert (lease.id, lease.score, lease.cats) == ("E2", 0.25, {"Outcome": "foiled"})
    assert lease.template["Buyer"][0][0].score == 0.9
