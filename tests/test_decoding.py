import random
from dataclasses import replace

import numpy as np
import pytest
import torch

from spacy_gtt import InputError, InputWarning
from spacy_gtt.decoding import state as state_module
from spacy_gtt.decoding.constraints import prefers_sep
from spacy_gtt.decoding.merging import merge_fillers
from spacy_gtt.decoding.state import Filler, State
from spacy_gtt.metrics.ceaf import score_templates
from spacy_gtt.model.epochs import join
from spacy_gtt.model.learner import Adam, Learner
from spacy_gtt.model.tuning import tune
from spacy_gtt.pieces.pointers import opening_token
from spacy_gtt.settings import Decoding, Reading

from .samples import DOCUMENTS, TEXTS, make_extractor, strings, tiny_config

EAGER = {"sep_factor": 1e-9, "min_probability": 0.0, "max_entities": 3}
pytestmark = pytest.mark.filterwarnings("ignore:A role reached")


def offsets(templates):
    return [
        {role: [(m.start, m.end) for [m] in found] for role, found in template.items()}
        for template in templates
    ]


def overfit(extractor, documents, precision="float32", steps=120):
    random.seed(0)
    torch.manual_seed(0)
    learner = Learner(extractor, precision)
    # At a constant rate the loss keeps jumping, and rounding decides where it ends.
    for step in range(steps):
        learner.backward(documents, 0.0)
        learner.step(Adam(0.003 * (1 - step / steps)))
    predicted = extractor.predict([item.text for item in documents], precision)
    return score_templates(predicted, [item.template for item in documents], "strict").prf()["f"]


def test_the_papers_recipe_learns_its_examples(encoder):
    model = tiny_config(encoder, 1, "paper")["components"]["gtt_template_filler"]["model"]
    extractor = make_extractor(encoder, model["reading"], model["learning"], model["decoding"])
    assert overfit(extractor, DOCUMENTS, steps=300) == 1


@pytest.mark.parametrize("cues", [False, True])
def test_a_separate_sep_for_each_role_learns_its_examples(encoder, cues):
    extractor = make_extractor(encoder, {"sep_per_role": True, "cues": cues})
    [source] = extractor.read("a b")
    assert source.sep_slots.tolist() == [[3, 4, 5]]
    assert [opening_token(source, role, Reading(cues=False)) for role in range(3)] == [0, 3, 4]
    assert overfit(extractor, [*DOCUMENTS, join(DOCUMENTS[1], TEXTS[2] * 7, before=True)]) == 1


def test_low_rank_training_in_bfloat16_learns_its_examples(encoder):
    assert overfit(make_extractor(encoder, learning={"low_rank": 8}), DOCUMENTS, "bfloat16") == 1


@pytest.mark.parametrize("max_windows", [1, 8])
def test_an_entity_in_several_windows_is_emitted_once(encoder, max_windows):
    long = join(DOCUMENTS[0], " ".join([TEXTS[2]] * 9), before=True)
    long = replace(long, text=f"{TEXTS[0]} {long.text}")
    long = replace(long, template=DOCUMENTS[0].template)
    extractor = make_extractor(encoder, {"max_windows": max_windows})
    assert sum(len(source.window_sizes) for source in extractor.read(long.text)) == 3
    assert overfit(extractor, [long]) == 1


@pytest.mark.parametrize("cues", [False, True])
def test_batched_equals_single(encoder, cues):
    extractor = make_extractor(encoder, {"cues": cues, "max_windows": 2}, decoding=EAGER)
    texts = [*TEXTS, "", " ".join(TEXTS * 3)]
    batched = extractor.predict(texts, "float32")
    assert all(batched[0].values())
    assert offsets(batched) == offsets(extractor.predict([t], "float32")[0] for t in texts)


def test_looking_ahead_changes_nothing(nlp, monkeypatch):
    extractor = nlp.get_pipe("gtt_template_filler").load_extractor()
    texts = [*TEXTS, "nine euros for a farm", "Zeta was glad"]
    expected = offsets(extractor.predict(texts, "float32"))
    monkeypatch.setattr(state_module, "LOOKAHEAD", 1)
    assert offsets(extractor.predict(texts, "float32")) == expected


def test_sep_downweighing():
    starts, sep = np.log([0.1, 0.1, 0.1]), np.log(0.7)
    assert prefers_sep(starts, sep, Decoding(1.0))
    assert not prefers_sep(starts, sep, Decoding(0.25))
    assert prefers_sep(starts, sep, Decoding(0.25, sum_starts=False))
    assert not prefers_sep(starts, sep, Decoding(0.01, sum_starts=False))


def decode_once(extractor, text, start_chances, end_chances):
    """Give a state made-up probabilities for one entity, and return what it emits."""
    recipe = extractor.recipe
    state = State(extractor.read(text)[0], 1, recipe.reading, recipe.decoding)
    state.read_starts(np.log([[*start_chances, 1e-9]]))
    state.read_ends(np.log([[*end_chances[slot - 1], 1e-9] for slot in state.starts]))
    return [filler.text for filler in state.fillers]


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
    fillers = [Filler(0, 20 * i, 20 * i + len(name), name, 0, 1) for i, name in enumerate(names)]
    assert [filler.text for filler in merge_fillers(fillers, repeats)] == expected


def test_reaching_the_limit_on_entities_warns(encoder):
    extractor = make_extractor(encoder, {"max_mention_pieces": 1}, decoding=EAGER)
    with pytest.warns(InputWarning, match="limit of 3 entities"):
        [template] = extractor.predict(["a b c d e f"], "float32")
    assert [len(found) for found in strings(template).values()] == [3, 3, 3]


def test_a_text_past_the_limit_is_refused(encoder):
    with pytest.raises(InputError, match="1,000,000 characters"):
        make_extractor(encoder).predict(["a" * 1_000_001])


def test_tuning_lowers_confidence_where_spans_are_wrong(nlp):
    extractor = nlp.get_pipe("gtt_template_filler").load_extractor()
    right = tune(extractor, DOCUMENTS, "strict", "float32")
    assert (right.scores.prf()["f"], extractor.sep_factor) == (1, 0.25)
    wrong = tune(extractor, [replace(d, template={}) for d in DOCUMENTS], "strict", "float32")
    assert max(wrong.outcomes)[0] < 0.5 < min(right.outcomes)[0]


@pytest.mark.parametrize(
    ("peak", "powers"),
    [(-5, range(-6, 4)), (1, range(-3, 4)), (3, range(-3, 5)), (6, range(-3, 8))],
)
def test_tuning_follows_f1_past_the_usual_factors(nlp, monkeypatch, peak, powers):
    extractor = nlp.get_pipe("gtt_template_filler").load_extractor()
    base, document = extractor.recipe.decoding, DOCUMENTS[0]
    [[right]] = extractor.decode([document.text], [base], "float32")

    def with_mistakes(decoding):
        count = round(abs(np.log2(decoding.sep_factor / base.sep_factor) - peak))
        return [right + [replace(right[0], text=f"wrong {i}") for i in range(count)]]

    monkeypatch.setattr(extractor, "decode", lambda _, tried, __: map(with_mistakes, tried))
    tuning = tune(extractor, [document], "strict", "float32")
    assert (tuning.scores.prf()["f"], extractor.sep_factor) == (1, base.sep_factor * 2**peak)
    assert list(tuning.curve) == [base.sep_factor * 2**power for power in powers]
