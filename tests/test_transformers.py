"""Beside a pipeline of spacy-transformers."""

import pytest
import spacy
import torch

from .samples import TEXTS, strings

NAME = "gtt_template_filler"


@pytest.fixture
def transformer_pipeline(encoder):
    nlp = spacy.blank("en")
    spans = {"@span_getters": "spacy-transformers.strided_spans.v1", "window": 16, "stride": 16}
    nlp.add_pipe("transformer", config={"model": {"name": encoder, "get_spans": spans}})
    nlp.initialize()
    return nlp


def test_the_component_works_after_a_transformer(transformer_pipeline, trained):
    transformer_pipeline.add_pipe(NAME, source=spacy.load(trained))
    doc = transformer_pipeline(TEXTS[1])
    assert doc._.trf_data.tensors
    assert strings(doc._.template)["Item"] == ["farm", "mill"]


def test_train_takes_the_tuned_encoder_out_of_a_pipeline(
    gtt, transformer_pipeline, gold_file, tmp_path
):
    words = transformer_pipeline.get_pipe("transformer").model.transformer.get_input_embeddings()
    with torch.no_grad():
        words.weight += 0.5
    transformer_pipeline.to_disk(tmp_path / "theirs")
    arguments = "--encoder", tmp_path / "theirs", "--output", tmp_path / "ours", "--epochs", 1
    assert gtt("train", gold_file, *arguments).status == 0
    network = spacy.load(tmp_path / "ours").get_pipe(NAME).owner.extractor.network
    assert network.embeddings.words.equal(words.weight)
    assert "already holds the result" in gtt("train", gold_file, *arguments).out


def test_a_pipeline_without_a_transformer_is_no_encoder(gtt, trained, gold_file, tmp_path):
    result = gtt("train", gold_file, "--encoder", trained, "--output", tmp_path / "ours")
    assert "use --from" in result.err
