import pickle
from dataclasses import replace
from random import Random

import numpy as np
import pytest
import torch
from torch.testing import assert_close
from transformers import AutoModel, DistilBertConfig, RobertaConfig, RobertaModel

from spacy_gtt import InputError, InputWarning
from spacy_gtt.model.encoders import load_encoder
from spacy_gtt.model.learner import Adam, Learner
from spacy_gtt.network.attention import attend
from spacy_gtt.network.cache import encode, prefill, step
from spacy_gtt.network.hugging_face import convert_encoder
from spacy_gtt.network.layers import drop
from spacy_gtt.network.loss import joint_pass, lesson_logits
from spacy_gtt.network.precision import choose_dtype, for_prediction
from spacy_gtt.pieces.targets import make_lesson

from .samples import DOCUMENTS, ROLES, TEXTS, make_extractor

LONG = replace(DOCUMENTS[0], text=" ".join(TEXTS * 2))
CLOSE = {"atol": 1e-4, "rtol": 1e-4}


def lesson_for(extractor, document):
    [source] = extractor.read(document.text)
    recipe = extractor.recipe
    return make_lesson(source, document.template, ROLES, recipe.reading, recipe.learning, Random(0))


@pytest.mark.parametrize("grad", [False, True])
def test_equals_hugging_face_under_the_papers_full_mask(encoder, grad):
    extractor = make_extractor(encoder, {"cues": False}, {"n_targets": 1})
    lesson = lesson_for(extractor, DOCUMENTS[0])
    source = lesson.source
    n_source, n_target = int(source.is_token.sum()), len(lesson.tokens)
    slots = np.concatenate([np.arange(n_source), lesson.tokens])
    visible = torch.ones(len(slots), len(slots)).tril().bool()
    visible[:, :n_source] = True
    expected = AutoModel.from_pretrained(encoder)(
        input_ids=torch.tensor(source.token_ids[slots])[None],
        position_ids=torch.tensor(source.positions[slots])[None],
        token_type_ids=torch.tensor([[0] * n_source + [1] * n_target]),
        attention_mask=torch.where(visible, 0.0, -1e9)[None, None],
    ).last_hidden_state[0]
    with torch.set_grad_enabled(grad):
        [(encoded, decoded)] = joint_pass(extractor.network, [lesson])
    assert_close(torch.cat([encoded[:n_source], decoded]), expected, **CLOSE)


def test_roberta_equals_hugging_face(encoder):
    sizes = {"hidden_size": 16, "intermediate_size": 16, "num_attention_heads": 2}
    config = RobertaConfig(vocab_size=200, num_hidden_layers=1, type_vocab_size=1, **sizes)
    theirs = RobertaModel(config).eval()
    [source] = make_extractor(encoder).read(TEXTS[0])
    expected = theirs(torch.tensor(source.token_ids[source.is_token])[None]).last_hidden_state[0]
    with torch.no_grad():
        [ours] = encode(convert_encoder(theirs), [source])
    assert_close(ours[source.is_token], expected, **CLOSE)


def test_no_parameter_is_added(encoder):
    theirs = AutoModel.from_pretrained(encoder, add_pooling_layer=False)
    ours = make_extractor(encoder).network
    assert sum(p.numel() for p in ours.parameters()) == theirs.num_parameters()


@pytest.mark.parametrize("document", [DOCUMENTS[0], LONG])
def test_no_target_token_leaks_backwards_or_into_the_source_or_other_targets(encoder, document):
    extractor = make_extractor(encoder)
    lesson = lesson_for(extractor, document)
    [(source, target)] = joint_pass(extractor.network, [lesson])
    for index in range(0, len(lesson.tokens), 5):
        tokens = lesson.tokens.copy()
        tokens[index] = 4
        [(source_after, after)] = joint_pass(extractor.network, [replace(lesson, tokens=tokens)])
        assert torch.equal(source_after, source)
        reached = (lesson.target_ids == lesson.target_ids[index]) & (
            np.arange(len(tokens)) >= index
        )
        assert (after != target).any(-1).tolist() == reached.tolist()


@pytest.mark.parametrize("cues", [False, True])
@torch.no_grad()
def test_cached_equals_uncached_in_a_mixed_batch(encoder, cues):
    extractor = make_extractor(encoder, {"cues": cues}, {"n_targets": 1})
    network = extractor.network
    lessons = [lesson_for(extractor, item) for item in (LONG, DOCUMENTS[0], DOCUMENTS[3])]
    # Long enough to outgrow the cache's room for targets.
    lessons = [
        replace(item, tokens=np.resize(item.tokens, 60), target_ids=np.zeros(60, dtype=int))
        for item in lessons
    ]
    cache = prefill(network, [item.source for item in lessons], torch.float32)
    steps = [
        step(network, cache, [item.tokens[i : i + 3] for item in lessons], [i] * 3)
        for i in range(0, 60, 3)
    ]
    for lesson, cached in zip(lessons, np.concatenate(steps, axis=1), strict=True):
        uncached = lesson_logits(network, lesson, *joint_pass(network, [lesson])[0])
        columns = [*range(len(lesson.source.pieces)), -1]
        assert_close(torch.tensor(cached[:, columns]), uncached, **CLOSE)


@pytest.mark.parametrize("rows", [[0, 1], [1, 3], [2, 3], [0, 2, 3], [3]])
@torch.no_grad()
def test_dropping_rows_leaves_the_others_as_they_were(encoder, rows):
    extractor = make_extractor(encoder)
    network = extractor.network
    cache = prefill(network, [extractor.read(text)[0] for text in TEXTS], torch.float32)
    step(network, cache, [[1], [2], [3], [4]], [0] * 4)
    whole = cache.copy()
    order = cache.keep(rows)
    assert sorted(order) == rows
    expected = step(network, whole, [[5]] * 4, [1] * 4)[order]
    assert_close(step(network, cache, [[5]] * len(rows), [1] * len(rows)), expected, **CLOSE)


@torch.no_grad()
def test_bfloat16_is_close_to_float32_and_can_be_pickled(encoder):
    extractor = make_extractor(encoder)
    sources = extractor.read(LONG.text)
    extractor.converted(torch.bfloat16)
    copy = pickle.loads(pickle.dumps(extractor))
    expected = encode(extractor.network, sources)
    assert_close(encode(copy.converted(torch.bfloat16), sources), expected, atol=0.1, rtol=0)


@torch.no_grad()
def test_alternatives_do_not_see_each_other(encoder):
    extractor = make_extractor(encoder)
    network = extractor.network
    cache = prefill(network, extractor.read(TEXTS[0]), torch.float32)
    step(network, cache, [[-1]], [0])
    together = step(network, cache, [[3, 5]], [1], alternatives=True)
    assert_close(together[0, 1], step(network, cache, [[5]], [1])[0, 0], **CLOSE)


def test_a_low_rank_change_merges_into_plain_weights(encoder):
    extractor = make_extractor(encoder, learning={"low_rank": 2})
    sources = extractor.read(TEXTS[0])
    before = encode(extractor.network, sources)[0]
    learner = Learner(extractor, "float32")
    for _ in range(2):
        learner.backward(DOCUMENTS, 0.0)
        learner.step(Adam(0.01))
    after = encode(extractor.network, sources)[0]
    assert (after - before).abs().max() > 0.01
    assert_close(
        encode(for_prediction(extractor.network, torch.float32), sources)[0], after, **CLOSE
    )


def test_a_ruinous_learning_rate_warns(encoder):
    with pytest.warns(InputWarning, match="learning rate"):
        Learner(make_extractor(encoder)).step(Adam(0.1))


def test_dropout_keeps_the_mean():
    torch.manual_seed(0)
    dropped = drop(torch.ones(8000, 8), 0.1)
    assert (dropped == 0).float().mean(0).tolist() == pytest.approx([0.1] * 8, abs=0.015)
    assert dropped.mean().item() == pytest.approx(1, abs=0.01)


def test_attention_dropout_keeps_the_mean_and_the_mask():
    torch.manual_seed(0)
    queries, keys = torch.randn(2, 1, 1, 8, 8).expand(-1, 4000, -1, -1, -1)
    inputs = queries, keys, torch.eye(8).expand_as(keys), torch.arange(8)[None] < 6
    whole, dropped = attend(*inputs), attend(*inputs, dropout=0.1)
    assert not dropped[..., 6:].any()
    assert (dropped[..., :6] == 0).float().mean().item() == pytest.approx(0.1, abs=0.01)
    assert_close(dropped.mean(0), whole[0], atol=0, rtol=0.03)


@pytest.mark.parametrize(
    ("features", "dtype"), [({}, torch.float32), ({"avx512_bf16": True}, torch.bfloat16)]
)
def test_auto_takes_bfloat16_only_with_its_instructions(monkeypatch, features, dtype):
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: features)
    assert choose_dtype("auto", torch.device("cpu")) == dtype


def test_other_architectures_are_refused_with_the_reason(tmp_path):
    DistilBertConfig().save_pretrained(tmp_path)
    with pytest.raises(InputError, match="of the type 'distilbert'"):
        load_encoder(str(tmp_path))


def test_pickled_weights_are_not_loaded(encoder, tmp_path):
    model = AutoModel.from_pretrained(encoder)
    model.config.save_pretrained(tmp_path)
    torch.save(model.state_dict(), tmp_path / "pytorch_model.bin")
    with pytest.raises(InputError, match="safetensors"):
        load_encoder(str(tmp_path))


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA GPU")
def test_a_gpu_learns_and_decodes_like_the_cpu(encoder):
    extractor = make_extractor(encoder)
    extractor.network.cuda()
    learner = Learner(extractor)
    losses = []
    for _ in range(100):
        losses.append(learner.backward(DOCUMENTS, 0.0))
        learner.step(Adam(0.003))
    assert losses[-1] < losses[0] / 10
    [on_gpu] = extractor.decode(TEXTS, [extractor.recipe.decoding], "float32")
    extractor.network.cpu()
    extractor.weights_changed()
    [on_cpu] = extractor.decode(TEXTS, [extractor.recipe.decoding], "float32")
    assert [[f.text for f in d] for d in on_gpu] == [[f.text for f in d] for d in on_cpu]
