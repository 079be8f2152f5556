import pickle

import pytest
import spacy
from spacy.tokens import Doc, DocBin, Span
from spacy.vocab import Vocab

from spacy_gtt import InputError, get_template, register_extensions, set_template
from spacy_gtt.pipeline.extensions import read_template, write_template
from spacy_gtt.templates import Mention

from .samples import strings

TEXT = "In New York the Shining Path bombed SALVADOR)--ARMY posts."
TEMPLATE = {
    "Z": (),
    "Org": ((Mention("Shining Path", 16, 28, 0.9),),),
    "Target": ((Mention("Shining Path", 16, 28, 0.2),), (Mention("ARMY", 47, 51, 0.5),)),
}


@pytest.fixture
def doc():
    register_extensions()
    doc = spacy.blank("en")(TEXT)
    write_template(doc, TEMPLATE)
    return doc


COPIES = {
    "bytes": lambda doc: Doc(Vocab()).from_bytes(doc.to_bytes()),
    "pickle": lambda doc: pickle.loads(pickle.dumps(doc)),
    "docbin": lambda doc: next(
        DocBin().from_bytes(DocBin(docs=[doc]).to_bytes()).get_docs(Vocab())
    ),
    "json": lambda doc: Doc(Vocab()).from_json(doc.to_json()),
    "from_docs": lambda doc: Doc.from_docs([doc]),
    "copy": lambda doc: doc.copy(),
}


@pytest.mark.parametrize("how", COPIES)
def test_roles_scores_and_exact_offsets_survive(doc, how):
    copy = COPIES[how](doc)
    assert list(read_template(copy).items()) == list(TEMPLATE.items())
    scores = {role: [s._.gtt_score for s in spans] for role, spans in copy._.template.items()}
    assert scores == {"Z": [], "Org": [0.9], "Target": [0.2, 0.5]}


def test_joined_docs_keep_their_entities_apart(doc):
    other = spacy.blank("en", vocab=doc.vocab)(TEXT)
    write_template(other, TEMPLATE)
    joined = read_template(Doc.from_docs([doc, other]))
    assert [entity[0].start for entity in joined["Target"]] == [16, 47, 75, 106]


def test_retokenizing_does_not_shift_the_template(doc):
    expected = strings(doc._.template)
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[1:3])
        retokenizer.merge(doc[4:6])
    for copy in (doc, COPIES["bytes"](doc)):
        assert strings(copy._.template) == expected
        assert copy._.template["Org"][0]._.gtt_score == 0.9


def test_an_untouched_doc_has_no_template(doc):
    assert Doc(doc.vocab, words=["a"])._.template is None
    doc._.template = None
    assert (doc._.template, dict(doc.spans)) == (None, {})


def test_assigning_gold_entities(doc):
    doc._.template = {"Org": [[doc[4:6], doc[1:3]], doc[6:7]], "Weapon": []}
    assert strings(doc._.template) == {"Org": ["New York", "bombed"], "Weapon": []}
    first, second, third = doc.spans["gtt"]
    assert first.kb_id_ == second.kb_id_ != third.kb_id_
    assert (first.label_, first._.gtt_score) == ("Org", None)


def test_filtering_by_assignment_keeps_scores(doc):
    doc._.template = {"Target": [s for s in doc._.template["Target"] if s._.gtt_score > 0.3]}
    assert read_template(doc) == {"Target": TEMPLATE["Target"][1:]}


def test_each_access_is_a_fresh_dict(doc):
    doc._.template["Org"].clear()
    assert len(doc._.template["Org"]) == 1


def test_keys_are_independent(doc):
    set_template(doc, {"Place": [doc[1:3]]}, "other")
    assert strings(get_template(doc, "other")) == {"Place": ["New York"]}
    assert read_template(doc) == TEMPLATE


def test_a_bad_assignment_changes_nothing(doc):
    for entity in ("New York", None, [], doc.copy()[0:1], doc[0:0]):
        with pytest.raises(InputError, match="must be a Span of this Doc"):
            doc._.template = {"Org": [entity]}
    assert read_template(doc) == TEMPLATE


def test_other_peoples_kb_ids_have_no_score(doc):
    assert Span(doc, 0, 1, kb_id="Q1;x")._.gtt_score is None
