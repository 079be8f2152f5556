import numpy as np
import pytest
import spacy
from thinc.api import Adam, fix_random_seed

from spacy_gtt import InputError
from spacy_gtt.decoding.classifying import read_tags
from spacy_gtt.pieces.pointers import all_spans
from spacy_gtt.settings import Reading

from .conftest import examples_for
from .samples import DOCUMENTS, TEXTS, filler_config, make_extractor, sources_of, strings

NAME = "gtt_template_filler"


@pytest.fixture(scope="module", params=["NST", "SpanClassifier"])
def baseline(request, encoder, tmp_path_factory):
    fix_random_seed(0)
    config = filler_config(encoder)
    config["model"]["@architectures"] = f"spacy_gtt.{request.param}.v1"
    nlp = spacy.blank("en")
    nlp.add_pipe(NAME, config=config)
    examples = examples_for(nlp)
    optimizer = nlp.initialize(lambda: examples, sgd=Adam(0.003))
    for _ in range(80):
        nlp.update(examples, sgd=optimizer)
    folder = tmp_path_factory.mktemp(request.param)
    nlp.to_disk(folder)
    return folder


def test_a_saved_baseline_has_learnt_the_first_mentions(baseline):
    docs = spacy.load(baseline).pipe([*TEXTS, ""])
    expected = [strings(item.template) for item in (*DOCUMENTS, DOCUMENTS[2])]
    assert [strings(doc._.template) for doc in docs] == expected


def test_the_factor_is_a_baselines_threshold(baseline):
    nlp = spacy.load(baseline, config={f"components.{NAME}.sep_factor": 1e9})
    assert not nlp(TEXTS[0]).spans["gtt"]


def test_a_new_role_keeps_what_the_others_learnt(baseline):
    nlp = spacy.load(baseline)
    nlp.get_pipe(NAME).add_label("Seller")
    assert strings(nlp(TEXTS[0])._.template) == strings(DOCUMENTS[0].template) | {"Seller": []}


def test_a_baseline_is_not_loaded_as_gtt(baseline, encoder):
    nlp = spacy.blank("en")
    with pytest.raises(InputError, match="cannot be loaded as a GTT"):
        nlp.add_pipe(NAME, config=filler_config(encoder)).from_disk(baseline / NAME)


def test_spans_are_whole_words_up_to_the_width(encoder):
    [source] = sources_of(make_extractor(encoder), "a dollars b")
    spans = all_spans(source, Reading(max_mention_pieces=3))
    assert spans.tolist() == [[0, 0], [0, 2], [1, 2], [1, 3], [3, 3]]


@pytest.mark.parametrize(
    ("tags", "expected"),
    [
        ("BIIO", ["a dollars"]),
        ("BBOB", ["a", "dollars", "b"]),
        ("OOBI", ["b"]),
        ("OIOI", ["dollars b"]),
    ],
)
def test_tags_join_into_whole_words(encoder, tags, expected):
    [source] = sources_of(make_extractor(encoder), "a dollars b")
    logits = np.array([{"B": [1, -1], "I": [-1, 1], "O": [-1, -1]}[tag] for tag in tags])
    assert [filler.text for filler in read_tags(source, logits, 0.0, Reading())] == expected
