import pickle
import random
import threading
from dataclasses import replace
from types import SimpleNamespace

import pytest
import torch
from torch import nn
from torch.testing import assert_close

from spacy_gtt import InputError
from spacy_gtt.model.learner import Learner
from spacy_gtt.network.int8 import Int8Linear
from spacy_gtt.network.precision import choose_dtype, choose_precision

from .samples import DOCUMENTS, TEXTS, make_extractor, plain, sources_of, strings


@pytest.fixture
def extractor(nlp):
    return nlp.get_pipe("gtt_template_filler").owner.extractor


@pytest.fixture
def four_threads():
    before = torch.get_num_threads()
    torch.set_num_threads(4)
    yield
    torch.set_num_threads(before)


@pytest.mark.parametrize("precision", ["bfloat16", "int8"])
@torch.no_grad()
def test_outputs_are_close_to_float32_after_pickling(encoder, precision):
    extractor = make_extractor(encoder)
    sources = sources_of(extractor, " ".join(TEXTS * 2))
    extractor.converted(precision)
    copy = pickle.loads(pickle.dumps(extractor))
    [ours], [expected] = (
        copy.converted(precision).encode(sources),
        extractor.network.encode(sources),
    )
    assert 0 < (ours - expected).norm() / expected.norm() < 0.03


def test_int8_finds_what_was_learnt_whatever_the_batch_and_the_threads(extractor, four_threads):
    documents = plain([*TEXTS, " ".join(TEXTS * 3)])
    together = extractor.predict(documents, precision="int8")
    assert [strings(d.template) for d in together[1:4]] == [
        strings(d.template) for d in DOCUMENTS[1:]
    ]
    assert together == [extractor.predict([item], precision="int8")[0] for item in documents]
    assert torch.get_num_threads() == 4


def gradient(encoder, precision, dropout=0.0, documents=DOCUMENTS):
    torch.manual_seed(0)
    random.seed(0)
    learner = Learner(make_extractor(encoder, learning={"low_rank": 4}), precision)
    learner.backward(documents, dropout)
    pickle.dumps(learner.extractor)
    return torch.cat([value.grad.flatten() for value in learner.parameters.values()])


# The cores take a pass each over several texts, and share the rows of a single long one.
@pytest.mark.parametrize(
    "documents", [DOCUMENTS, [replace(DOCUMENTS[0], text=" ".join(TEXTS * 3))]]
)
def test_low_rank_gradients_in_int8_point_the_same_way(encoder, four_threads, documents):
    ours, exact = (gradient(encoder, name, 0.0, documents) for name in ("int8", "float32"))
    assert torch.cosine_similarity(ours, exact, 0) > 0.99 and not ours.equal(exact)


def test_training_in_int8_uses_several_cores_and_repeats_exactly(
    encoder, four_threads, monkeypatch
):
    threads, loss, together = set(), Learner._loss, threading.Barrier(2, timeout=20)

    def note_thread(*arguments):
        threads.add(threading.get_ident())
        together.wait()
        return loss(*arguments)

    torch.set_num_threads(2)
    monkeypatch.setattr(Learner, "_loss", note_thread)
    first = gradient(encoder, "int8", 0.1)
    assert len(threads) == 2 and torch.get_num_threads() == 2
    assert first.equal(gradient(encoder, "int8", 0.1))
    assert not first.equal(gradient(encoder, "int8"))


@torch.no_grad()
def test_a_huge_token_or_dimension_does_not_drown_the_others():
    torch.manual_seed(0)
    linear, inputs = nn.Linear(64, 32), torch.randn(40, 64)
    inputs[:, 3] += 200
    quantized = Int8Linear(linear.weight, linear.bias, inputs)
    inputs[0] *= 1000
    assert_close(quantized(inputs)[1:], linear(inputs)[1:], atol=0.05, rtol=0)


@torch.no_grad()
def test_the_largest_weights_and_inputs_do_not_overflow():
    # Each of these rows is rotated into sixteen equal numbers of one sign.
    rows = torch.zeros(2, 64)
    rows[:, ::16] = torch.tensor([[1.0], [-1.0]])
    quantized = Int8Linear(rows, 0.0, torch.zeros(1, 64))
    assert_close(quantized(rows), rows @ rows.T, atol=0.05, rtol=0)


@torch.no_grad()
def test_a_token_is_rounded_alike_among_any_number_of_others():
    torch.manual_seed(0)
    linear, inputs = nn.Linear(768, 32), torch.randn(300, 768)
    quantized = Int8Linear(linear.weight, linear.bias, inputs)
    assert torch.cat([*map(quantized, inputs.split([1, 2, 7, 290]))]).equal(quantized(inputs))


@pytest.mark.parametrize(
    ("features", "dtype"), [({}, torch.float32), ({"avx512_bf16": True}, torch.bfloat16)]
)
def test_training_takes_bfloat16_only_with_its_instructions(monkeypatch, features, dtype):
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: features)
    assert choose_dtype("auto", torch.device("cpu")) == dtype


def test_int8_is_for_a_wide_network_on_a_cpu():
    def network(device, width):
        return SimpleNamespace(device=torch.device(device), shape=SimpleNamespace(width=width))

    assert choose_precision("auto", network("cpu", 768)) == "int8"
    assert choose_precision("auto", network("cpu", 48)) != "int8"
    with pytest.raises(InputError, match="runs on a CPU"):
        choose_precision("int8", network("cuda", 768))
