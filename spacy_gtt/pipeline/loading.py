"""Open the pipeline that a command works with."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import spacy
from spacy.language import Language

from ..errors import InputError
from ..metrics.matching import Match
from ..model.extractor import MAX_CHARACTERS
from ..model.ready import ready_names
from ..network.precision import choose_device, choose_dtype
from ..schema import Schema
from ..templates import Document
from .component import TemplateFiller
from .extensions import read_template
from .factory import FACTORY
from .scorer import TemplateScorer

BATCH_SIZE = 128


@dataclass(frozen=True)
class ModelChoice:
    """A pipeline and how to run it. None is the ready model, and the tuned factor."""

    model: str | None
    device: str
    precision: str = "auto"
    sep_factor: float | None = None
    schema: Schema | None = None


def open_pipeline(choice: ModelChoice) -> Language:
    """Load a folder or an installed package, or else build one on the ready model."""
    choose_dtype(choice.precision, choose_device(choice.device))
    model = choice.model
    if model is None or model in ready_names():
        nlp = spacy.blank("en")
        nlp.add_pipe(FACTORY, config={"pretrained": model} if model else {})
    elif (Path(model) / "config.cfg").is_file() or spacy.util.is_package(model):
        nlp = spacy.load(model)
    else:
        raise InputError(
            f"{model} is neither a saved pipeline nor an installed one. Give the folder "
            "that `spacy gtt train` or `nlp.to_disk` wrote."
        )
    filler = filler_of(nlp)
    filler.shim.precision = choice.precision
    filler.shim.move(choice.device)
    if choice.sep_factor is not None:
        filler.sep_factor = choice.sep_factor
    filler.load_extractor()
    return nlp


def filler_of(nlp: Language) -> TemplateFiller:
    """Return the pipeline's first template filler."""
    for _, pipe in nlp.pipeline:
        if isinstance(pipe, TemplateFiller):
            return pipe
    raise InputError(f"The pipeline has {nlp.pipe_names}, and needs a {FACTORY}.")


def match_of(filler: TemplateFiller) -> Match:
    return filler.scorer.match if isinstance(filler.scorer, TemplateScorer) else "paper"


def check_length(document: Document) -> Document:
    if len(document.text) > MAX_CHARACTERS:
        raise InputError(
            f"{document.where}: a text may have {MAX_CHARACTERS:,} characters, but this "
            f"one has {len(document.text):,}. Split it into several documents."
        )
    return document


def fill_documents(nlp: Language, documents: Iterable[Document]) -> Iterator[Document]:
    """Stream documents through a pipeline, in order, replacing their templates."""
    key = filler_of(nlp).spans_key
    for batch in spacy.util.minibatch(map(check_length, documents), BATCH_SIZE):
        # Without the zone, the vocabulary would grow with every new word.
        with nlp.memory_zone():
            docs = nlp.pipe([item.text for item in batch], batch_size=BATCH_SIZE)
            templates = [read_template(doc, key) or {} for doc in docs]
        for document, template in zip(batch, templates, strict=True):
            yield replace(document, template=template)
