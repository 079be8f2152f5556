import shutil
from dataclasses import replace
from random import Random

import numpy as np
import pytest
import torch
from torch.testing import assert_close
from transformers import AutoModel, DistilBertConfig, RobertaConfig, RobertaModel

from spacy_gtt import InputError, InputWarning
from spacy_gtt.model.encoders import load_encoder
from spacy_gtt.model.learner import Learner
from spacy_gtt.model.optimizer import Adam
from spacy_gtt.network import packing
from spacy_gtt.network.attention import attend_within_windows
from spacy_gtt.network.cache import Cache, Feed
from spacy_gtt.network.dropout import drop
from spacy_gtt.network.hugging_face import convert_encoder
from spacy_gtt.network.loss import joint_pass, lesson_logits
from spacy_gtt.network.low_rank import merged_weights
from spacy_gtt.pieces.pointers import Token
from spacy_gtt.pieces.targets import make_lesson

from .samples import (
    DOCUMENTS,
    EVENT_DOCUMENTS,
    TEXTS,
    learn_by_heart,
    make_extractor,
    plain,
    sources_of,
    strings,
)

LONG = replace(DOCUMENTS[0], text=" ".join(TEXTS * 2))
CLOSE = {"atol": 1e-4, "rtol": 1e-4}


@pytest.fixture(params=["one by one", "batched"])
def layout(request, monkeypatch):
    """Run a test as a CPU does, and in the padded batches of a GPU."""
    if request.param == "batched":
        monkeypatch.setattr(packing, "BATCHING_DEVICES", {"cpu"})


def lesson_for(extractor, document):
    [source] = sources_of(extractor, document.text)
    recipe = extractor.recipe
    return make_lesson(source, document, recipe.reading, recipe.learning, Random(0))


@pytest.mark.parametrize("grad", [False, True])
def test_equals_hugging_face_under_the_papers_full_mask(encoder, layout, grad):
    extractor = make_extractor(encoder, {"cues": False}, {"n_targets": 1})
    lesson = lesson_for(extractor, DOCUMENTS[0])
    source = lesson.source
    n_source, n_target = len(source), len(lesson.tokens)
    slots = np.concatenate([np.arange(n_source), [token.pointer for token in lesson.tokens]])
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
    assert_close(torch.cat([encoded, decoded]), expected, **CLOSE)


def test_roberta_equals_hugging_face(encoder):
    sizes = {"hidden_size": 16, "intermediate_size": 16, "num_attention_heads": 2}
    config = RobertaConfig(vocab_size=200, num_hidden_layers=1, type_vocab_size=1, **sizes)
    theirs = RobertaModel(config).eval()
    [source] = sources_of(make_extractor(encoder), TEXTS[0])
    expected = theirs(torch.tensor(source.token_ids)[None]).last_hidden_state[0]
    with torch.no_grad():
        [ours] = convert_encoder(config, theirs.state_dict()).encode([source])
    assert_close(ours, expected, **CLOSE)


def test_no_parameter_is_added(encoder):
    theirs = AutoModel.from_pretrained(encoder, add_pooling_layer=False)
    ours = make_extractor(encoder, v2=True).network
    assert sum(p.numel() for p in ours.parameters()) == theirs.num_parameters()


@pytest.mark.parametrize("document", [DOCUMENTS[0], LONG, EVENT_DOCUMENTS[0]])
def test_no_token_leaks_backwards_or_into_the_source_or_other_targets(encoder, layout, document):
    extractor = make_extractor(encoder, v2=document.events is not None)
    lesson = lesson_for(extractor, document)
    [(source, target)] = joint_pass(extractor.network, [lesson])
    rows = np.arange(len(lesson.tokens))
    for index in rows[::5]:
        tokens = list(lesson.tokens)
        tokens[index] = Token(0)
        [(source_after, after)] = joint_pass(extractor.network, [replace(lesson, tokens=tokens)])
        assert torch.equal(source_after, source)
        later = (lesson.target_ids == lesson.target_ids[index]) & (rows >= index)
        reached = rows == index if lesson.is_rival[index] else later
        assert (after != target).any(-1).tolist() == reached.tolist()


def feeds_for(lesson):
    """Cut a target into steps of up to three chained tokens and the rivals after them."""
    length, chain, rivals = 0, [], []
    for token, is_rival in zip(lesson.tokens, lesson.is_rival, strict=True):
        if not is_rival and (rivals or len(chain) == 3):
            yield Feed(length, chain, rivals)
            length, chain, rivals = length + len(chain), [], []
        (rivals if is_rival else chain).append(token)
    yield Feed(length, chain, rivals)


@pytest.mark.parametrize("kind", ["paper", "cues", "events"])
@torch.no_grad()
def test_cached_equals_uncached_in_a_mixed_batch(encoder, layout, kind):
    v2 = kind == "events"
    extractor = make_extractor(encoder, {"cues": kind != "paper"}, {"n_targets": 1}, v2=v2)
    network = extractor.network
    documents = EVENT_DOCUMENTS if v2 else (LONG, DOCUMENTS[0], DOCUMENTS[3])
    lessons = [lesson_for(extractor, item) for item in documents]
    # Long enough to outgrow the cache's room for targets.
    first = lessons[0]
    lessons[0] = replace(
        first,
        tokens=first.tokens * 12,
        target_ids=np.tile(first.target_ids, 12),
        is_rival=np.tile(first.is_rival, 12),
    )
    cache = Cache(network, [item.source for item in lessons])
    queues, steps = [list(feeds_for(item)) for item in lessons], [[], [], []]
    while feeds := {row: queue.pop(0) for row, queue in enumerate(queues) if queue}:
        for row, logits in zip(feeds, cache.step(feeds), strict=True):
            steps[row].append(logits)
    for lesson, cached, outputs in zip(lessons, steps, joint_pass(network, lessons), strict=True):
        columns = [*range(len(lesson.source.pieces)), -1]
        uncached = lesson_logits(network, lesson, *outputs)
        assert_close(torch.tensor(np.concatenate(cached)[:, columns]), uncached, **CLOSE)


def test_gradients_are_the_same_in_batches_and_short_of_memory(encoder, monkeypatch):
    def gradients():
        learner = Learner(make_extractor(encoder, v2=True), "float32")
        lessons = [lesson_for(learner.extractor, item) for item in (*EVENT_DOCUMENTS, LONG)]
        learner.learn(lessons, 0.01, 0.0)
        return [value.grad for value in learner.parameters.values()]

    expected = gradients()
    monkeypatch.setattr(packing, "BATCHING_DEVICES", {"cpu"})
    assert_close(gradients(), expected, **CLOSE)

    def small_pass(network, lessons, *rates):
        if len(lessons) > 1:
            raise torch.OutOfMemoryError
        return joint_pass(network, lessons, *rates)

    monkeypatch.setattr("spacy_gtt.model.learner.joint_pass", small_pass)
    assert_close(gradients(), expected, **CLOSE)


@pytest.mark.parametrize("orthogonal", [False, True])
def test_a_low_rank_change_merges_into_plain_weights(encoder, orthogonal):
    extractor = make_extractor(encoder, learning={"low_rank": 2, "orthogonal": orthogonal})
    network, sources = extractor.network, sources_of(extractor, TEXTS[0])
    before = network.encode(sources)[0]
    after = learn_by_heart(extractor, DOCUMENTS, steps=4).network.encode(sources)[0]
    assert (after - before).abs().max() > 0.01
    merged = network.from_weights(network.shape, merged_weights(network))
    assert_close(merged.encode(sources)[0], after, **CLOSE)


def test_centred_outputs_have_no_common_part(encoder):
    extractor = make_extractor(encoder, learning={"centre_outputs": True})
    sources = [source for text in TEXTS for source in sources_of(extractor, text)]
    pairs = zip(sources, extractor.network.encode(sources), strict=True)
    outputs = torch.cat([own[source.piece_slots] for source, own in pairs])
    assert outputs.mean(0).abs().max() < 1e-4


def test_a_ruinous_learning_rate_warns(encoder):
    with pytest.warns(InputWarning, match="learning rate"):
        Learner(make_extractor(encoder)).step(Adam(0.1))


def test_dropout_keeps_the_mean():
    torch.manual_seed(0)
    dropped = drop(torch.ones(8000, 8), 0.1)
    assert (dropped == 0).float().mean(0).tolist() == pytest.approx([0.1] * 8, abs=0.015)
    assert dropped.mean().item() == pytest.approx(1, abs=0.01)


def test_attention_dropout_keeps_the_mean():
    torch.manual_seed(0)
    projected = torch.randn(6, 3, 1, 6).repeat(1, 1, 4000, 1)
    projected[:, 2] = torch.eye(6)[:, None]
    window = packing.Packing([6], projected.device)
    whole, dropped = (attend_within_windows(window, projected, rate) for rate in (0.0, 0.1))
    assert (dropped == 0).float().mean().item() == pytest.approx(0.1, abs=0.01)
    assert_close(dropped.mean(1), whole[:, 0], atol=0, rtol=0.03)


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


@pytest.mark.parametrize("damage", ["no tokenizer", "cut weights"])
def test_an_incomplete_encoder_is_refused(encoder, tmp_path, damage):
    folder = shutil.copytree(encoder, tmp_path / "encoder")
    if damage == "no tokenizer":
        for path in [*folder.glob("tokenizer*"), *folder.glob("vocab*")]:
            path.unlink()
    else:
        (folder / "model.safetensors").write_bytes(
            (folder / "model.safetensors").read_bytes()[:5000]
        )
    with pytest.raises(InputError, match="could not be loaded"):
        load_encoder(str(folder))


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
    on_gpu = extractor.predict(plain(TEXTS), precision="float32")
    extractor.network.cpu()
    extractor.weights_changed()
    on_cpu = extractor.predict(plain(TEXTS), precision="float32")
    assert [strings(d.template) for d in on_gpu] == [strings(d.template) for d in on_cpu]
