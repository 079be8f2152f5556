import pickle
import re

import pytest
import spacy
from spacy import displacy
from spacy.tokens import Doc, DocBin, Span
from spacy.vocab import Vocab

from spacy_gtt import InputError, get_template, register_extensions, set_template
from spacy_gtt.pipeline.storage import read_document, write_document
from spacy_gtt.templates import Document, Mention

from .samples import strings

TEXT = "In New York the Shining Path bombed SALVADOR)--ARMY posts."
TEMPLATE = {
    "Z": (),
    "Org": ((Mention("Shining Path", 16, 28, 0.9),),),
    "Target": ((Mention("Shining Path", 16, 28, 0.2),), (Mention("ARMY", 47, 51, 0.5),)),
}


def read_template(doc):
    return read_document(doc).template


def write_template(doc, template, key="gtt"):
    write_document(doc, Document("", template=template), key)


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


def test_spans_keep_their_scores_after_the_template_is_replaced(doc):
    before = doc._.template
    doc._.template = {"Target": before["Target"]}
    assert [span._.gtt_score for spans in before.values() for span in spans] == [0.9, 0.2, 0.5]
    doc._.template = None
    doc._.template = before
    assert read_template(doc) == TEMPLATE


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


def test_the_template_outlives_the_tokens_that_merging_removed(doc):
    doc.ents = [Span(doc, 1, 3, "GPE"), Span(doc, 3, 7, "ORG")]
    spacy.blank("en", vocab=doc.vocab).add_pipe("merge_entities")(doc)
    with pytest.raises(IndexError, match="E035"):
        list(doc.spans["gtt"])
    assert read_template(doc) == TEMPLATE
    assert [(span.text, span._.gtt_score) for span in doc._.template["Target"]] == [
        ("the Shining Path bombed", 0.2),
        ("SALVADOR)--ARMY", 0.5),
    ]


def test_every_mention_of_an_entity_keeps_its_score_and_its_characters(doc):
    mentions = [("ARMY", 47, 51, 0.4), ("SALVADOR", 36, 44, 0.3), ("York", 7, 11, 0.6)]
    template = {"Org": (tuple(Mention(*fields) for fields in mentions),)}
    write_template(doc, template)
    assert read_template(COPIES["json"](doc)) == template
    assert [(span.text, span._.gtt_score) for span in doc._.template["Org"]] == [("York", 0.6)]


def test_one_span_has_a_score_under_each_key(doc):
    write_template(doc, {"Org": ((Mention("Shining Path", 16, 28, 0.1),),)}, "other")
    assert [doc.spans[key][0]._.gtt_score for key in ("gtt", "other")] == [0.9, 0.1]


def test_changes_to_the_span_group_reach_the_template(doc):
    _, target, army = doc.spans["gtt"]
    army.label_ = "Org"
    doc.spans["gtt"] = [army, target, Span(doc, 1, 3, "Target", kb_id=target.kb_id_)]
    assert read_template(doc) == {
        "Z": (),
        "Org": TEMPLATE["Target"][1:],
        "Target": ((*TEMPLATE["Target"][0], Mention("New York", 3, 11)),),
    }


def test_scores_and_offsets_are_read_from_format_1(doc):
    old = spacy.blank("en")(TEXT)
    old.spans["gtt"] = [Span(old, 7, 8, "Target", kb_id="gtt-ffa5c0ffee00-0;0.5;11;0")]
    assert read_template(old) == {"Target": TEMPLATE["Target"][1:]}
    assert old._.template["Target"][0]._.gtt_score == 0.5
    old._.template = old._.template
    assert read_template(old) == {"Target": TEMPLATE["Target"][1:]}


def test_displacy_shows_only_the_text_and_the_roles(doc):
    page = displacy.render(doc, style="span", options={"spans_key": "gtt"}, jupyter=False)
    shown = set(re.sub(r"<[^>]*>", " ", page).split())
    assert shown == {token.text for token in doc} | {"Org", "Target"}


def test_the_vocabulary_does_not_grow_with_every_entity(doc):
    nlp, size = spacy.blank("en", vocab=doc.vocab), None
    for number in range(20):
        write_template(nlp(TEXT), {"Org": ((Mention("ARMY", 47, 51, number / 20),),)})
        size = size or len(nlp.vocab.strings)
    assert len(nlp.vocab.strings) == size
