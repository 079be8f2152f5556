"""The systems that are compared. Each builder returns a function of a list of texts.

They import late, since imports count towards the time to the first result. Only those
with a pipeline import spaCy.
"""

from collections.abc import Callable
from typing import Any

from spacy_gtt.settings import DEFAULT_ENCODER, Recipe

Run = Callable[[list[str]], Any]


def pipeline(device: str, precision: str = "auto") -> Run:
    import spacy

    nlp = spacy.blank("en")
    nlp.add_pipe("gtt_template_filler", config={"precision": precision, "device": device})
    return lambda texts: list(nlp.pipe(texts))


def ready_model(device: str) -> Any:
    from spacy_gtt.model.ready import load_ready

    extractor = load_ready("muc4.v1", Recipe())
    extractor.network.to(device)
    return extractor


def network(device: str) -> Run:
    return ready_model(device).predict


def floor(device: str) -> Run:
    """Tokenize and encode in our precision and batches, with no cache and no decoding."""
    from spacy_gtt.network.cache import encode
    from spacy_gtt.network.precision import choose_dtype

    extractor = ready_model(device)
    converted = extractor.converted(choose_dtype("auto", extractor.network.device))

    def run(texts: list[str]) -> float:
        sources = [source for text in texts for source in extractor.read(text)]
        return encode(converted, sorted(sources, key=len, reverse=True))[-1].sum().item()

    return run


def stock(device: str, passes: int = 1, **padding: Any) -> Run:
    """Run Hugging Face's BertModel in float32, one document at a time."""
    import torch
    from transformers import AutoModel, AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained(DEFAULT_ENCODER)
    model = AutoModel.from_pretrained(DEFAULT_ENCODER, add_pooling_layer=False).to(device)

    @torch.inference_mode()
    def run(texts: list[str]) -> None:
        for text in texts:
            inputs = tokenizer(text, truncation=True, return_tensors="pt", **padding).to(device)
            for _ in range(passes):
                model(**inputs).last_hidden_state[0, 0, 0].item()

    return run


def paper(device: str) -> Run:
    return stock(device, passes=40, padding="max_length", max_length=510)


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
