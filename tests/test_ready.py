import shutil
from random import Random

import pytest
import safetensors.torch
import spacy
from spacy.training import Example
from torch.testing import assert_close

from spacy_gtt import InputError
from spacy_gtt.formats.muc4 import read_splits
from spacy_gtt.metrics.ceaf import score_templates
from spacy_gtt.model import ready
from spacy_gtt.model.augmentation import join
from spacy_gtt.model.difference import read_difference, write_difference
from spacy_gtt.network.low_rank import merged_weights
from spacy_gtt.pipeline.files import read_annotated
from spacy_gtt.pipeline.loading import fill_documents
from spacy_gtt.settings import DEFAULT_ENCODER, Recipe

from .samples import DOCUMENTS, ROOT, learn_by_heart, make_extractor, strings

NAME = "gtt_template_filler"
STORY = (ROOT / "examples" / "story.txt").read_text()


def test_a_difference_restores_a_low_rank_model_on_its_own_encoder_only(encoder, tmp_path):
    extractor = make_extractor(encoder, learning={"low_rank": 4})
    learn_by_heart(extractor, DOCUMENTS, steps=5)
    write_difference(extractor, tmp_path / "change", 4)
    for as_factors in (False, True):
        restored = read_difference(extractor.recipe, tmp_path / "change", as_factors)
        assert restored.schema == extractor.schema
        assert_close(
            *(merged_weights(own.network) for own in (restored, extractor)), atol=1e-4, rtol=0
        )

    other = shutil.copytree(encoder, tmp_path / "other")
    weights = safetensors.torch.load((other / "model.safetensors").read_bytes())
    weights["encoder.layer.1.output.dense.bias"] += 1e-3
    safetensors.torch.save_file(weights, other / "model.safetensors", {"format": "pt"})
    with pytest.raises(InputError, match="not that encoder's"):
        read_difference(Recipe(str(other)), tmp_path / "change")


@pytest.mark.parametrize("name", ["attacks.v1", "general.v1", "muc4.v1"])
def test_each_file_is_small(name):
    assert ready.Ready.named(name).path.stat().st_size <= 15_000_000


def test_a_model_names_its_roles_without_loading(monkeypatch):
    monkeypatch.delattr(ready.Ready, "load")
    five = ("PerpInd", "PerpOrg", "Target", "Victim", "Weapon")
    assert spacy.blank("en").add_pipe(NAME).labels == five
    attacks = spacy.blank("en").add_pipe(NAME, config={"pretrained": "attacks.v1"})
    assert attacks.labels == (*five, "Killed", "Injured", "Place", "Date")


def test_an_encoder_that_cannot_be_had_gets_the_remedy(tmp_path):
    nlp = spacy.blank("en")
    nlp.add_pipe(NAME, config={"model": {"encoder": str(tmp_path)}})
    with pytest.raises(InputError, match="copy the Hugging Face cache"):
        nlp(STORY)


@pytest.fixture(scope="module")
def nlp(hub):
    hub(DEFAULT_ENCODER)
    nlp = spacy.blank("en")
    nlp.add_pipe(NAME)
    return nlp


def scores(nlp, documents):
    predicted = [item.template for item in fill_documents(nlp, documents)]
    return score_templates(predicted, [item.template for item in documents]).prf()


def test_a_short_story(nlp):
    assert strings(nlp(STORY)._.template) == {
        "PerpInd": ["Two masked men"],
        "PerpOrg": ["Northern Liberation Front"],
        "Target": ["police station"],
        "Victim": ["Maria Lindgren"],
        "Weapon": ["grenades"],
    }
    assert not nlp("The central library will stay open late during the exam season.").spans["gtt"]


def test_present_day_stories(nlp):
    assert scores(nlp, read_annotated(ROOT / "data" / "stories-test.jsonl"))["f"] >= 0.7


def test_it_keeps_its_score_on_dev(nlp, muc4):
    assert scores(nlp, read_splits(muc4 / "muc34.tar.gz")["dev"][:40])["f"] >= 0.45


def test_a_report_is_found_after_1500_unrelated_words(nlp, muc4):
    dev = read_splits(muc4 / "muc34.tar.gz")["dev"]
    reports = [item for item in dev if item.has_entities][:12]
    others = [item.text for item in dev if not item.has_entities]
    random = Random(0)
    buried = [
        join(item, " ".join(" ".join(random.sample(others, 20)).split()[:1500]), before=True)
        for item in reports
    ]
    assert scores(nlp, buried)["r"] >= 0.75 * scores(nlp, reports)["r"] > 0


def test_saving_and_training_on(nlp, tmp_path):
    fresh = spacy.blank("en")
    fresh.add_pipe(NAME)
    fresh.initialize()
    fresh.to_disk(tmp_path)
    loaded = spacy.load(tmp_path, config={f"components.{NAME}.pretrained": None})
    assert strings(loaded(STORY)._.template) == strings(nlp(STORY)._.template)

    gold = fresh.make_doc("A man threw a brick.")
    gold._.template = {"Weapon": [gold[4:5]]}
    examples = [Example(fresh.make_doc(gold.text), gold)]
    optimizer = fresh.resume_training()
    optimizer.learn_rate = 1e-5
    losses = [fresh.update(examples, sgd=optimizer)[NAME] for _ in range(3)]
    assert losses[-1] < losses[0]
