from dataclasses import replace

import numpy as np
import pytest
import torch

from spacy_gtt import InputError, InputWarning
from spacy_gtt.decoding import sources, writer
from spacy_gtt.decoding.constraints import prefers_sep
from spacy_gtt.decoding.drafts import Draft, Filler, Form
from spacy_gtt.decoding.merging import merge_fillers
from spacy_gtt.decoding.target import Target
from spacy_gtt.metrics.ceaf import score_templates
from spacy_gtt.model.augmentation import join
from spacy_gtt.model.tuning import tune
from spacy_gtt.pieces.pointers import opening_pointer
from spacy_gtt.schema import Schema
from spacy_gtt.settings import Decoding, Reading

from .samples import (
    DOCUMENTS,
    TEXTS,
    learn_by_heart,
    make_extractor,
    plain,
    sources_of,
    strings,
    tiny_config,
)

EAGER = {"sep_factor": 1e-9, "event_factor": 1e-9, "min_probability": 0.0, "max_entities": 3}
pytestmark = pytest.mark.filterwarnings("ignore:A role reached")


@pytest.fixture
def extractor(nlp):
    return nlp.get_pipe("gtt_template_filler").owner.extractor


def offsets(documents):
    return [
        [
            {r: [(m.start, m.end) for [m] in own] for r, own in e.template.items()}
            for e in d.as_events
        ]
        for d in documents
    ]


def overfit(extractor, documents, precision="float32", steps=120):
    predicted = learn_by_heart(extractor, documents, precision, steps).predict(
        documents, None, precision
    )
    ours, gold = ([item.template for item in side] for side in (predicted, documents))
    return score_templates(ours, gold, "strict").prf()["f"]


def test_the_papers_recipe_learns_its_examples(encoder):
    model = tiny_config(encoder, 1, "paper")["components"]["gtt_template_filler"]["model"]
    extractor = make_extractor(encoder, model["reading"], model["learning"], model["decoding"])
    assert overfit(extractor, DOCUMENTS, steps=300) == 1


@pytest.mark.parametrize("cues", [False, True])
def test_a_separate_sep_for_each_role_learns_its_examples(encoder, cues):
    extractor = make_extractor(encoder, {"sep_per_role": True, "cues": cues})
    [source] = sources_of(extractor, "a b")
    assert source.sep_slots.tolist() == [[3, 4, 5]]
    assert [opening_pointer(source, role, Reading(cues=False)) for role in range(3)] == [0, 3, 4]
    assert overfit(extractor, [*DOCUMENTS, join(DOCUMENTS[1], TEXTS[2] * 7, before=True)]) == 1


@pytest.mark.parametrize(("precision", "orthogonal"), [("bfloat16", False), ("float32", True)])
def test_low_rank_training_learns_its_examples(encoder, precision, orthogonal):
    extractor = make_extractor(encoder, learning={"low_rank": 8, "orthogonal": orthogonal})
    assert overfit(extractor, DOCUMENTS, precision) == 1


@pytest.mark.parametrize("max_windows", [1, 8])
def test_an_entity_in_several_windows_is_emitted_once(encoder, max_windows):
    long = join(DOCUMENTS[0], " ".join([TEXTS[2]] * 9), before=True)
    long = replace(long, text=f"{TEXTS[0]} {long.text}")
    long = replace(long, template=DOCUMENTS[0].template)
    extractor = make_extractor(encoder, {"max_windows": max_windows})
    assert sum(len(source.window_sizes) for source in sources_of(extractor, long.text)) == 3
    assert overfit(extractor, [long]) == 1


@pytest.mark.parametrize("kind", ["paper", "cues", "events"])
def test_batched_equals_single(encoder, kind):
    reading = {"cues": kind != "paper", "max_windows": 2, "max_target_tokens": 60}
    extractor = make_extractor(encoder, reading, decoding=EAGER, v2=kind == "events")
    documents = plain([*TEXTS, "", " ".join(TEXTS * 3)])
    batched = extractor.predict(documents)
    assert batched[0].template["Buyer"] and batched[0].template["Item"]
    assert offsets(batched) == offsets(extractor.predict([item])[0] for item in documents)


def test_looking_ahead_changes_nothing(extractor, monkeypatch):
    documents = plain([*TEXTS, "nine euros for a farm", "Zeta was glad"])
    expected = offsets(extractor.predict(documents))
    monkeypatch.setattr(writer, "LOOKAHEAD", 1)
    assert offsets(extractor.predict(documents)) == expected


def test_several_decodings_at_once_equal_each_alone(extractor):
    documents = plain([*TEXTS, "nine euros for a farm", "Zeta was glad"])
    schemas = [extractor.schema] * len(documents)
    decodings = [
        Decoding(factor, min_probability=0, max_entities=4) for factor in (1, 1e-7, 1e5, 1e-4)
    ]
    together = extractor.decode(documents, decodings, schemas, "float32")
    found = [offsets(map(extractor.fill, documents, drafts, schemas)) for drafts in together]
    assert found[0] != found[1] != found[2]
    for decoding, expected in zip(decodings, found, strict=True):
        [alone] = extractor.decode(documents, [decoding], schemas, "float32")
        assert offsets(map(extractor.fill, documents, alone, schemas)) == expected


def test_a_batch_that_exceeds_the_memory_is_halved(extractor, monkeypatch):
    expected, cache = offsets(extractor.predict(DOCUMENTS)), sources.Cache

    def small_cache(network, batch):
        if len(batch) > 1:
            raise torch.OutOfMemoryError
        return cache(network, batch)

    monkeypatch.setattr(sources, "Cache", small_cache)
    assert offsets(extractor.predict(DOCUMENTS)) == expected


def test_doubt_is_higher_on_text_unlike_the_examples(extractor):
    known, odd = extractor.predict(plain([TEXTS[0], "red ten Zeta mill for nine corp statue euro"]))
    assert 0 <= known.doubt < odd.doubt <= 1


def test_sep_downweighing():
    starts, sep = np.log([0.1, 0.1, 0.1]), np.log(0.7)
    assert prefers_sep(starts, sep, Decoding(1.0))
    assert not prefers_sep(starts, sep, Decoding(0.25))
    assert prefers_sep(starts, sep, Decoding(0.25, sum_starts=False))
    assert not prefers_sep(starts, sep, Decoding(0.01, sum_starts=False))


def decode_once(extractor, text, start_chances, end_chances):
    """Give a writer made-up probabilities for one entity, and return what it emits."""
    recipe = extractor.recipe
    [[source]] = extractor.read([text], [Schema({"Buyer": "buyer"})])
    steps = writer.Writer(source, Target(), recipe.reading, recipe.decoding).write()
    next(steps)
    rivals = steps.send(np.log([[*start_chances, 1e-9]])).rivals
    steps.send(np.log([[*end_chances[slot - 1], 1e-9] for slot, _ in rivals]))
    with pytest.raises(StopIteration) as finished:
        steps.send(np.log([[1e-9] * len(start_chances) + [1]]))
    return [filler.text for filler in finished.value.value.forms[0].fillers]


@pytest.mark.parametrize(("constrained", "expected"), [(True, ["b c"]), (False, [])])
def test_an_end_may_not_precede_its_start(encoder, constrained, expected):
    extractor = make_extractor(encoder, decoding={"end_after_start": constrained})
    ends = [[0.9, 0.01, 0.09]] * 3
    assert decode_once(extractor, "a b c", [0.01, 0.98, 0.01], ends) == expected


@pytest.mark.parametrize(("n_candidates", "expected"), [(1, ["b"]), (4, ["a"])])
def test_occurrences_of_a_string_add_up(encoder, n_candidates, expected):
    extractor = make_extractor(encoder, decoding={"n_candidates": n_candidates})
    assert decode_once(extractor, "a b a", [0.3, 0.4, 0.3], np.eye(3) + 1e-9) == expected


@pytest.mark.parametrize(
    ("repeats", "expected"),
    [("contained", ["Acme", "Acmes"]), ("equal", ["Acme", "Acme Holdings", "Acmes"])],
)
def test_repeats_compare_whole_words(repeats, expected):
    names = ["Acme", "Acme Holdings", "ACME", "Acmes"]
    fillers = [
        Filler("Buyer", 20 * i, 20 * i + len(name), name, 0, 1) for i, name in enumerate(names)
    ]
    assert [filler.text for filler in merge_fillers(fillers, repeats)] == expected


@pytest.mark.parametrize("names", [["$1.5 million", "$5 million"], ["C++", "C#"], ["राम", "रीमा"]])
def test_distinct_entities_are_no_repeats(names):
    fillers = [
        Filler("Item", 20 * i, 20 * i + len(name), name, 0, 1) for i, name in enumerate(names)
    ]
    assert merge_fillers(fillers, "contained") == fillers


def test_reaching_the_limit_on_entities_warns(encoder):
    extractor = make_extractor(encoder, {"max_mention_pieces": 1}, decoding=EAGER)
    with pytest.warns(InputWarning, match="limit of 3 entities"):
        [document] = extractor.predict(plain(["a b c d e f"]))
    assert [len(found) for found in strings(document.template).values()] == [3, 3, 3]


def test_a_text_past_the_limit_is_refused(encoder):
    with pytest.raises(InputError, match="1,000,000 characters"):
        make_extractor(encoder).predict(plain(["a" * 1_000_001]))


def test_tuning_lowers_confidence_where_spans_are_wrong(extractor):
    right = tune(extractor, DOCUMENTS, "strict", "float32")
    assert (right.scores.prf()["f"], extractor.tuned.sep_factor) == (1, 0.25)
    wrong = tune(extractor, [replace(d, template={}) for d in DOCUMENTS], "strict", "float32")
    assert max(wrong.outcomes)[0] < 0.5 < min(right.outcomes)[0]


@pytest.mark.parametrize(
    ("peak", "powers"),
    [(-5, range(-6, 4)), (1, range(-3, 4)), (3, range(-3, 5)), (6, range(-3, 8))],
)
def test_tuning_follows_f1_past_the_usual_factors(extractor, monkeypatch, peak, powers):
    base, document = extractor.recipe.decoding, DOCUMENTS[0]
    [[draft]] = extractor.decode([document], [base], [extractor.schema], "float32")
    right = draft.forms[0].fillers

    def with_mistakes(decoding):
        count = round(abs(np.log2(decoding.sep_factor / base.sep_factor) - peak))
        wrong = [
            replace(right[0], text=f"wrong {i}", start=99 + i, end=99 + i) for i in range(count)
        ]
        return [Draft([Form(right + wrong)])]

    monkeypatch.setattr(extractor, "decode", lambda _, tried, *__: map(with_mistakes, tried))
    tuning = tune(extractor, [document], "strict", "float32")
    assert (tuning.scores.prf()["f"], extractor.tuned.sep_factor) == (1, base.sep_factor * 2**peak)
    assert list(tuning.curve) == [base.sep_factor * 2**power for power in powers]
