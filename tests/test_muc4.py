import json

import pytest

from spacy_gtt import InputError
from spacy_gtt.formats.muc4 import read_messages, read_splits


@pytest.fixture(scope="module")
def splits(muc4):
    return read_splits(muc4 / "muc34.tar.gz")


def paired_roles(muc4, splits, split):
    lines = (muc4 / "reference" / f"{split}.json").read_text().splitlines()
    reference = {record["docid"]: record for record in map(json.loads, lines)}
    assert sorted(reference) == [document.id for document in splits[split]]
    for document in splits[split]:
        assert document.text == reference[document.id]["doctext"]
        for role, entities in reference[document.id]["extracts"].items():
            ours = [sorted({m.text for m in entity}) for entity in document.template[role]]
            yield sorted(ours), sorted(sorted({text for text, _ in e}) for e in entities)


@pytest.mark.parametrize("split", ["dev", "test"])
def test_gold_entities_equal_the_reference(muc4, splits, split):
    for ours, theirs in paired_roles(muc4, splits, split):
        assert ours == theirs


def test_train_keeps_every_reference_mention_and_recovers_more(muc4, splits):
    pairs = list(paired_roles(muc4, splits, "train"))
    for ours, theirs in pairs:
        assert all(any(set(entity) <= set(own) for own in ours) for entity in theirs)
    assert sum(len(ours) for ours, _ in pairs) > 2485


def test_offsets_are_true(splits):
    for document in (item for documents in splits.values() for item in documents):
        for entity in (e for entities in document.template.values() for e in entities):
            assert all(document.text[m.start : m.end] == m.text for m in entity)


def test_incidents_stay_apart(muc4):
    first = read_messages(muc4 / "muc34.tar.gz")[0]
    assert [incident.type for incident in first.incidents] == ["KIDNAPPING", "ATTACK"]


def test_a_cut_archive_is_refused(muc4, tmp_path):
    cut = tmp_path / "muc34.tar.gz"
    cut.write_bytes((muc4 / "muc34.tar.gz").read_bytes()[:1_000_000])
    with pytest.raises(InputError, match="fetch it again"):
        read_splits(cut)
