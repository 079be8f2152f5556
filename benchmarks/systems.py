"""The systems that are compared. Each builder returns a function of a list of texts.

They import late, since imports count towards the time to the first result. Only those
with a pipeline import spaCy.
"""

from collections.abc import Callable
from typing import Any

from spacy_gtt.settings import DEFAULT_ENCODER, ModelConfig
from spacy_gtt.templates import Document

Run = Callable[[list[str]], Any]


def pipeline(device: str, **config: Any) -> Run:
    import spacy

    nlp = spacy.blank("en")
    nlp.add_pipe("gtt_template_filler", config={"device": device, **config})
    return lambda texts: list(nlp.pipe(texts))


def saved_pipeline(device: str, folder: str) -> Run:
    import spacy

    nlp = spacy.load(folder, config={"components.gtt_template_filler.device": device})
    return lambda texts: list(nlp.pipe(texts))


def ready_model(device: str, name: str = "muc4.v1") -> Any:
    from spacy_gtt.model.ready import Ready

    extractor = Ready.named(name).load(ModelConfig())
    extractor.network.to(device)
    return extractor


def network(device: str, pretrained: str = "muc4.v1", precision: str = "auto") -> Run:
    extractor = ready_model(device, pretrained)
    return lambda texts: extractor.predict([Document("", text) for text in texts], None, precision)


def stock(device: str) -> Run:
    """Run Hugging Face's BertModel in float32, one document at a time."""
    import torch
    from transformers import AutoModel, AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained(DEFAULT_ENCODER)
    model = AutoModel.from_pretrained(DEFAULT_ENCODER, add_pooling_layer=False).to(device)

    @torch.inference_mode()
    def run(texts: list[str]) -> None:
        for text in texts:
            inputs = tokenizer(text, truncation=True, return_tensors="pt").to(device)
            model(**inputs).last_hidden_state[0, 0, 0].item()

    return run


def spancat(device: str) -> Run:
    """Build spancat as `spacy init config --gpu` does. Untrained, it costs the same."""
    import spacy
    from spacy.cli.init_config import init_config

    if device != "cpu":
        spacy.require_gpu()
    config = init_config(lang="en", pipeline=["spancat"], optimize="accuracy", gpu=True)
    config["components"]["transformer"]["model"]["name"] = DEFAULT_ENCODER
    nlp = spacy.util.load_model_from_config(config, auto_fill=True)
    for role in ("PerpInd", "PerpOrg", "Target", "Victim", "Weapon"):
        nlp.get_pipe("spancat").add_label(role)
    nlp.initialize()
    # An untrained classifier would spend its time making spans.
    nlp.get_pipe("spancat").cfg["threshold"] = 1.1
    return lambda texts: list(nlp.pipe(texts, batch_size=8))
