import json
from dataclasses import replace

import pytest
import spacy
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from spacy_gtt import (
    InputError,
    InputWarning,
    ceaf_tf,
    get_templates,
    register_extensions,
    set_templates,
    to_dict,
    to_rows,
)
from spacy_gtt.formats.options import Wanted
from spacy_gtt.formats.records import to_record
from spacy_gtt.pipeline.docbin import read_docbin, write_docbin
from spacy_gtt.pipeline.scorer import create_scorer
from spacy_gtt.pipeline.storage import read_document, write_document
from spacy_gtt.templates import Document, Event, Mention

from .samples import strings
from .test_extensions import COPIES

TEXT = "In New York Acme bought a boat. Later Acme sold (red)--paint"
ACME = (Mention("Acme", 12, 16, 0.9),)
EVENTS = [
    Event({"Firm": (ACME,), "Item": ((Mention("boat", 26, 30, 0.8),),)}, "purchase", 0.7),
    Event(
        {"Firm": ((Mention("Acme", 38, 42, 0.6),),), "Item": ((Mention("paint", 55, 60, 0.5),),)},
        "sale",
        0.4,
        {"Outcome": "done"},
        "E2",
        {"row": 3},
    ),
    Event({"Firm": ((replace(ACME[0], score=0.3),),), "Item": ()}),
]
DOCUMENT = Document("", TEXT, cats={"Tone": "calm"}).with_events(EVENTS, ["Price"])


@pytest.fixture(scope="module")
def english():
    register_extensions()
    return spacy.blank("en")


@pytest.fixture
def doc(english):
    return write_sample(english.make_doc(TEXT))


@Language.component("write_sample")
def write_sample(doc):
    write_document(doc, DOCUMENT)
    return doc


def summary(doc):
    return [
        (event.type, event.score, event.cats, [s._.gtt_score for v in event.values() for s in v])
        for event in doc._.templates
    ]


SUMMARY = [
    ("purchase", 0.7, {}, [0.9, 0.8]),
    ("sale", 0.4, {"Outcome": "done"}, [0.6, 0.5]),
    (None, None, {}, [0.3]),
]


def test_events_are_read_only_mappings_of_spans(doc):
    first, second, _ = doc._.templates
    assert strings(first) == {"Firm": ["Acme"], "Item": ["boat"]}
    assert (first["Firm"][0].start, second["Firm"][0].start) == (3, 9)
    assert first["Firm"] == doc._.template["Firm"]
    assert repr(first) == "Event({'Firm': [Acme], 'Item': [boat]}, type='purchase', score=0.7)"
    first["Firm"].clear()
    assert first == doc._.templates[0] != second
    with pytest.raises(TypeError):
        first["Firm"] = []


@pytest.mark.parametrize("how", COPIES)
def test_events_and_choices_survive(doc, how):
    copy = COPIES[how](doc)
    assert read_document(copy) == DOCUMENT
    assert summary(copy) == SUMMARY


def test_events_come_back_from_other_processes(english):
    nlp = spacy.blank("en", vocab=english.vocab)
    nlp.add_pipe("write_sample")
    docs = nlp.pipe([TEXT] * 2, n_process=2, batch_size=1)
    assert [read_document(doc) for doc in docs] == [DOCUMENT] * 2


def test_events_survive_an_augmenters_round_trip(doc):
    example = Example.from_dict(doc.copy(), Example(doc, doc).to_dict())
    assert read_document(example.reference) == DOCUMENT


def test_events_survive_retokenizing(doc):
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[0:4])
        retokenizer.merge(doc[8:11])
    assert read_document(doc) == DOCUMENT
    assert summary(doc) == SUMMARY


def test_joined_docs_keep_their_events_in_order(doc, english):
    plain = english("Bob left.")
    plain._.template = {"Firm": [plain[0:1]]}
    joined = Doc.from_docs([doc, plain, doc])
    assert summary(joined) == [*SUMMARY, (None, None, {}, [None]), *SUMMARY]
    starts = [event["Firm"][0].start_char for event in joined._.templates]
    assert starts == [12, 38, 12, 61, 83, 109, 83]


def test_a_template_alone_is_one_untyped_event_or_none(english):
    doc = english(TEXT)
    assert doc._.templates is None
    doc._.template = {"Firm": []}
    assert doc._.templates == []
    doc._.template = {"Firm": [doc[3:4]]}
    [event] = doc._.templates
    assert (event.type, event.score, event) == (None, None, doc._.template)
    assert "templates" not in to_dict(doc)


def test_assigning_gold_events(doc):
    acme, boat = [doc[3:4], doc[9:10]], doc[6:7]
    doc._.templates = [
        {"type": "purchase", "template": {"Firm": [acme]}, "cats": {"Outcome": "done"}},
        {"type": "sale", "Firm": [acme], "Item": [boat]},
        {"type": [boat]},
    ]
    assert [(event.type, event.cats, list(event)) for event in doc._.templates] == [
        ("purchase", {"Outcome": "done"}, ["Firm"]),
        ("sale", {}, ["Firm", "Item"]),
        (None, {}, ["type"]),
    ]
    assert strings(doc._.template) == {"Firm": ["Acme"], "Item": ["boat"], "type": ["boat"]}
    doc._.templates = doc._.templates
    assert len(read_document(doc).events[0].template["Firm"][0]) == 2


def test_filtering_events_keeps_their_details_and_every_role(doc):
    doc._.templates = [event for event in doc._.templates if event.type == "sale"]
    assert read_document(doc) == DOCUMENT.with_events(EVENTS[1:2], ["Price"])


def test_a_bad_list_of_events_changes_nothing(doc):
    bad = [{"Firm": []}, ["sale"], [{"Firm": "Acme"}], [{"template": {}, "score": 7}]]
    for events in [*bad, doc.copy()._.templates]:
        with pytest.raises(InputError):
            doc._.templates = events
    assert read_document(doc) == DOCUMENT


def test_events_under_another_key(doc):
    set_templates(doc, [{"type": "visit", "Place": [doc[1:3]]}], "other")
    assert [strings(event) for event in get_templates(doc, "other")] == [{"Place": ["New York"]}]
    assert read_document(doc, "other").cats == {}
    set_templates(doc, None, "other")
    assert read_document(doc) == DOCUMENT
    assert not [name for name in doc.spans if name.startswith("other")]


def test_choices_go_to_cats_beside_those_of_others(doc):
    doc.cats["SPORT"] = 0.2
    write_document(doc, replace(DOCUMENT, cats={"Tone": "a=b"}))
    doc._.template = {}
    assert doc.cats == {"SPORT": 0.2, "Tone=a=b": 1.0}
    doc._.template = None
    assert doc.cats == {"SPORT": 0.2}


def test_a_choice_can_be_assigned_in_cats(doc):
    doc.cats.update({"Tone=calm": 0.0, "Tone=tense": 1.0, "Size=big": 0.0})
    assert read_document(doc).cats == {"Tone": "tense"}


def test_a_doc_as_a_record(doc):
    assert "id" not in to_dict(doc)
    doc.user_data.update(id="a1", meta={"page": 2})
    record = json.loads(json.dumps(to_dict(doc)))
    assert record == to_record(replace(DOCUMENT, id="a1", meta={"page": 2}))


def test_docs_as_rows(doc, english):
    rows = to_rows([doc, doc])
    assert [(row["id"], row["type"], row["Item"]) for row in rows[1:4]] == [
        ("1", "sale", "paint"),
        ("1", None, ""),
        ("2", "purchase", "boat"),
    ]
    assert [row["start"] for row in to_rows(doc, per="filler")] == [12, 26, 38, 55, 12]
    with pytest.raises(InputError, match="Doc 2 has no template"):
        to_rows([doc, english(TEXT)])


def test_a_spacy_file_keeps_events(tmp_path):
    documents = [replace(DOCUMENT, id="a"), Document("b", "Calm.", events=()), Document("c", "Hm")]
    write_docbin(documents, tmp_path / "a.spacy")
    assert list(read_docbin(tmp_path / "a.spacy", Wanted())) == documents


def test_a_spacy_file_says_what_it_cannot_hold(tmp_path):
    with pytest.raises(InputError, match="1180591620717411303424, the value of 'hash'"):
        write_docbin([Document("a", "Bob", meta={"hash": 2**70})], tmp_path / "a.spacy")
    with pytest.warns(InputWarning, match="left out: '0'"):
        write_docbin([Document("a", "In 2020", {"Dead": ((Mention("0"),),)})], tmp_path / "a.spacy")


def test_docs_are_scored_by_every_gold_mention(english):
    predicted, gold = english(TEXT), english(TEXT)
    predicted._.template = {"Place": [predicted[2:3]]}
    gold._.template = {"Place": [[gold[1:3], gold[2:3]]]}
    perfect = {"p": 1, "r": 1, "f": 1}
    assert ceaf_tf([predicted], [gold]) == {"micro": perfect, "roles": {"Place": perfect}}
    assert ceaf_tf([predicted._.template], gold)["micro"] == perfect


def test_events_are_scored_when_both_sides_have_them(doc):
    predicted = doc.copy()
    predicted._.templates = predicted._.templates[:1]
    scores = create_scorer()([Example(predicted, doc)])
    assert (scores["events_gtt_p"], scores["events_gtt_r"]) == (1, 3 / 7)
    assert ceaf_tf(predicted, doc)["events"]["micro"]["r"] == 3 / 7
    predicted._.template = predicted._.template
    assert "events_gtt_f" not in create_scorer()([Example(predicted, doc)])


def test_another_key_is_scored_under_the_default_weights_unless_those_are_taken(english):
    doc = english(TEXT)
    write_document(doc, DOCUMENT, "other")
    scores = create_scorer()([Example(doc, doc)], spans_key="other")
    assert scores["spans_other_f"] == scores["spans_gtt_f"] == 1
    write_document(doc, DOCUMENT)
    assert "spans_gtt_f" not in create_scorer()([Example(doc, doc)], spans_key="other")
