import pytest
import spacy
from thinc.api import Adam

from .conftest import examples_for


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
