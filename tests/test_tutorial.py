import json
import runpy

import pytest
import spacy
from thinc.api import Adam

from .conftest import examples_for
from .samples import ROOT

MINI_LM = "sentence-transformers/all-MiniLM-L6-v2"


def test_three_roles_are_learnt_from_120_rows(gtt, hub, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    runpy.run_path(ROOT / "examples" / "make_deals.py", run_name="__main__")
    assert gtt("train", "deals.csv", "--output", "deals", "--encoder", hub(MINI_LM)).status == 0
    gtt("extract", "new_deals.csv", "--model", "deals", "--output", "found.csv")
    result = gtt("score", "found.csv", "new_deals.csv", "--match", "strict", "--json")
    assert json.loads(result.out)["micro"]["f"] >= 0.9


@pytest.mark.parametrize(
    "name", ["FacebookAI/roberta-base", "google-bert/bert-base-multilingual-cased"]
)
def test_other_encoders_learn(hub, name):
    nlp = spacy.blank("en")
    nlp.add_pipe("gtt_template_filler", config={"model": {"encoder": hub(name)}})
    examples = examples_for(nlp)
    optimizer = nlp.initialize(lambda: examples, sgd=Adam(6e-5))
    losses = [nlp.update(examples, sgd=optimizer)["gtt_template_filler"] for _ in range(6)]
    assert losses[-1] < 0.7 * losses[0]
