"""GTT.v2: events, choices, and a schema that can change."""

import pickle
from dataclasses import replace
from random import Random

import pytest
import spacy

from spacy_gtt import InputError, to_dict
from spacy_gtt.decoding import sources
from spacy_gtt.decoding.drafts import Draft, Filler, Form
from spacy_gtt.decoding.merging import merge_drafts
from spacy_gtt.model.tuning import tune
from spacy_gtt.network.cache import Cache
from spacy_gtt.schema import Schema

from .conftest import examples_for
from .samples import (
    DOCUMENTS,
    EVENT_DOCUMENTS,
    ROLES,
    event_document,
    events_of,
    filler_config,
    learn_by_heart,
    make_extractor,
    plain,
    strings,
)

NAME = "gtt_template_filler"
TWO = EVENT_DOCUMENTS[0].text


@pytest.fixture
def nlp(trained_events):
    return spacy.load(trained_events)


@pytest.fixture
def extractor(nlp):
    return nlp.get_pipe(NAME).owner.extractor


def test_it_learns_events_with_their_types_and_choices(extractor):
    predicted = extractor.predict(EVENT_DOCUMENTS)
    assert [*map(events_of, predicted)] == [*map(events_of, EVENT_DOCUMENTS)]
    assert strings(predicted[1].template) == {
        "Buyer": ["Bob"],
        "Item": ["mill", "statue"],
        "Price": [],
    }


def test_a_doc_has_the_events_in_the_order_of_the_text(nlp):
    first, second = nlp(TWO)._.templates
    assert (first.type, first["Buyer"][0].text, first.cats) == ("sale", "Acme", {"Mood": "glad"})
    assert second["Price"][0].text == "nine"
    assert 0.5 < first.score <= 1
    assert nlp.evaluate(examples_for(nlp, documents=EVENT_DOCUMENTS))["events_gtt_f"] == 1


def test_events_survive_workers_and_pickling(nlp):
    expected = to_dict(nlp(TWO))
    assert to_dict(pickle.loads(pickle.dumps(nlp))(TWO)) == expected
    assert [*map(to_dict, nlp.pipe([TWO] * 2, n_process=2, batch_size=1))] == [expected] * 2


def test_a_document_without_events_costs_one_step(extractor, monkeypatch):
    calls, step = [], Cache.step
    monkeypatch.setattr(Cache, "step", lambda *arguments: calls.append(1) or step(*arguments))
    [document] = extractor.predict(EVENT_DOCUMENTS[2:])
    assert (document.events, len(calls)) == ((), 1)


def test_the_schema_changes_on_a_live_component_and_is_saved(nlp, extractor, tmp_path):
    filler = nlp.get_pipe(NAME)
    filler.events = {"sale": {"Who": "buyer", "What": "item"}}
    assert [list(event) for event in nlp(TWO)._.templates][:1] == [["Who", "What"]]
    nlp.to_disk(tmp_path)
    assert to_dict(spacy.load(tmp_path)(TWO)) == to_dict(nlp(TWO))
    filler.roles = ["Price"]
    assert (list(nlp(TWO)._.template), filler.events) == (["Price"], None)
    filler.roles = None
    assert (filler.labels, filler.owner.extractor) == (tuple(ROLES), extractor)


def test_a_schema_of_sixty_roles_is_asked_in_groups(nlp):
    roles = [f"role {number}" for number in range(60)]
    filler = nlp.get_pipe(NAME)
    filler.sep_factor = 1e9
    for asked in ({"roles": roles, "events": None}, {"roles": None, "events": {"sale": roles}}):
        filler.ask(**asked)
        assert list(nlp(TWO)._.template) == roles


def test_updating_with_an_unknown_type_is_refused(nlp):
    document = event_document("x", "Bob went.", ("trip", {"Buyer": ["Bob"]}))
    with pytest.raises(InputError, match="types 'trip'"):
        nlp.update(examples_for(nlp, documents=[document]))


@pytest.mark.parametrize(("version", "types"), [("v1", []), ("v2", ["sale", "gift"])])
def test_only_v2_learns_events_unless_told(encoder, version, types):
    nlp, config = spacy.blank("en"), filler_config(encoder)
    config["model"]["@architectures"] = f"spacy_gtt.GTT.{version}"
    filler = nlp.add_pipe(NAME, config=config)
    examples = examples_for(nlp, documents=EVENT_DOCUMENTS)
    nlp.initialize(lambda: examples)
    assert (list(filler.owner.schema.events), nlp.update(examples)[NAME] > 0) == (types, True)


def test_a_choice_for_a_whole_document(encoder):
    moods = ["glad", "quiet", "quiet", "glad"]
    documents = [replace(d, cats={"Mood": mood}) for d, mood in zip(DOCUMENTS, moods, strict=True)]
    extractor = make_extractor(encoder, v2=True)
    extractor.set_schema(Schema.of(documents))
    predicted = learn_by_heart(extractor, documents).predict(documents)
    assert [(item.cats["Mood"], item.events) for item in predicted] == [(m, None) for m in moods]


@pytest.mark.parametrize(("partial", "n_asked"), [(False, 3), (True, 1)])
def test_an_unannotated_role_is_not_asked_in_training(nlp, partial, n_asked):
    owner = nlp.get_pipe(NAME).owner
    recipe = owner.extractor.recipe
    owner.extractor.recipe = replace(recipe, learning=replace(recipe.learning, partial=partial))
    document = replace(DOCUMENTS[1], template={"Item": DOCUMENTS[1].template["Item"]})
    [lesson] = owner.learner.lessons(document, Random(0))
    assert len(lesson.source.cues.roles) == n_asked


def test_tuning_calibrates_events(extractor):
    assert tune(extractor, EVENT_DOCUMENTS, "strict", "float32").scores.prf()["f"] == 1
    right = [event.score for item in extractor.predict(EVENT_DOCUMENTS) for event in item.events]
    tune(extractor, [item.with_events([], ROLES) for item in EVENT_DOCUMENTS], "strict", "float32")
    wrong = [event.score for item in extractor.predict(EVENT_DOCUMENTS) for event in item.events]
    assert max(wrong) < 0.5 < min(right)


def form(start, type="attack", **roles):
    fillers = [
        Filler(r, start + i, start + i + 1, t, 1, 1) for i, (r, t) in enumerate(roles.items())
    ]
    return Form(fillers, type=type)


@pytest.mark.parametrize(
    ("later", "expected"),
    [
        (form(50, Place="Oslo", Weapon="knife"), [["North Front", "Oslo", "knife"]]),
        (form(50, Org="the North Front", Place="OSLO"), [["North Front", "Oslo"]]),
        (
            form(50, Org="North Front", Place="Bergen"),
            [["North Front", "Oslo"], ["North Front", "Bergen"]],
        ),
        (form(50, "arson", Place="Oslo"), [["North Front", "Oslo"], ["Oslo"]]),
        (form(50, Weapon="knife"), [["North Front", "Oslo"], ["knife"]]),
    ],
)
def test_an_event_that_recurs_in_another_stretch_is_merged(later, expected):
    drafts = [Draft([form(0, Org="North Front", Place="Oslo")]), Draft([later])]
    events = merge_drafts(drafts, "contained").forms
    assert [[filler.text for filler in event.fillers] for event in events] == expected


def test_events_that_one_stretch_told_apart_stay_apart():
    draft = Draft([form(0, Place="Oslo"), form(9, Place="Oslo", Weapon="knife")])
    assert merge_drafts([draft], "contained") == draft


def test_a_crowded_text_is_read_in_parts_until_every_event_is_found(extractor, monkeypatch):
    def first_five(network, batch, **_):
        """Stand in for a model that finds the numbers, but stops after five."""
        for source in batch:
            pieces = source.pieces
            spans = zip(pieces.starts[pieces.can_start], pieces.ends[pieces.can_end], strict=False)
            words = [(start, pieces.text[start:end]) for start, end in spans]
            yield [Draft([form(at, "sale", Price=w) for at, w in words if w.isdigit()][:5])]

    monkeypatch.setattr(sources, "_decode_batch", first_five)
    text = " ".join(f"Bob paid {number} for the red boat and the farm." for number in range(10, 40))
    [document] = extractor.predict(plain([text]))
    assert [event.template["Price"][0][0].text for event in document.events] == [
        *map(str, range(10, 40))
    ]


@pytest.mark.parametrize(
    ("read_apart", "buyers"), [(False, [["Ann"], ["Ann"]]), (True, [["Ann"], []])]
)
def test_reading_apart_keeps_a_filler_out_of_the_next_event(
    extractor, monkeypatch, read_apart, buyers
):
    def mix_up(network, batch, **_):
        """Stand in for a model that gives every sale any buyer that it sees."""
        for source in batch:
            pieces = source.pieces
            spans = zip(pieces.starts[pieces.can_start], pieces.ends[pieces.can_end], strict=False)
            words = [(start, pieces.text[start:end]) for start, end in spans]
            seen = [f for at, w in words if w == "Ann" for f in form(at, Buyer=w).fillers]
            sales = [form(at, "sale", Price=w) for at, w in words if w.isdigit()]
            yield [Draft([replace(sale, fillers=seen + sale.fillers) for sale in sales])]

    monkeypatch.setattr(sources, "_decode_batch", mix_up)
    documents, schemas = plain(["Ann paid 10 for the boat. The farm cost 20."]), [extractor.schema]
    decoding = replace(extractor.decoding(), read_apart=read_apart)
    [[draft]] = extractor.decode(documents, [decoding], schemas, "float32")
    assert [[f.text for f in e.fillers if f.role == "Buyer"] for e in draft.forms] == buyers


@pytest.mark.parametrize(("text", "n_events"), [("Ann spoke. Bob left.", 0), ("Ann, Bob left.", 6)])
def test_a_crowd_of_events_that_no_part_confirms_is_dropped(extractor, monkeypatch, text, n_events):
    def run_away(network, batch, **_):
        """Stand in for a model that invents six sales when it sees both names."""
        for source in batch:
            seen = text[source.pieces.starts[0] : source.pieces.ends[-1]]
            count = 6 * ("Ann" in seen and "Bob" in seen)
            yield [Draft([form(at, "sale", Price=str(at)) for at in range(count)])]

    monkeypatch.setattr(sources, "_decode_batch", run_away)
    decoding = replace(extractor.decoding(), read_apart=True)
    [[draft]] = extractor.decode(plain([text]), [decoding], [extractor.schema], "float32")
    assert len(draft.forms) == n_events
