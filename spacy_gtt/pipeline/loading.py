"""Open the pipeline that a command works with, and hand it documents."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import spacy
from spacy.language import Language

from ..errors import InputError, listed
from ..metrics.matching import Match
from ..model.extractor import check_length
from ..model.ready import ready_names
from ..network.precision import check_precision, choose_device
from ..schema import Schema
from ..settings import FACTORY
from ..templates import Document
from .component import TemplateFiller
from .scorer import TemplateScorer
from .storage import read_document

BATCH_SIZE = 128


@dataclass(frozen=True)
class ModelChoice:
    """A pipeline and how to run it. None and "auto" leave what the pipeline has."""

    model: str | None
    device: str
    precision: str = "auto"
    sep_factor: float | None = None
    schema: Schema | None = None


def open_pipeline(choice: ModelChoice) -> Language:
    """Load a folder or an installed package, or else build one on a ready model."""
    choose_device(choice.device)
    check_precision(choice.precision)
    nlp = _load(choice.model)
    filler = filler_of(nlp)
    filler.owner.device = choice.device
    if choice.precision != "auto":
        filler.precision = choice.precision
    if choice.sep_factor is not None:
        filler.sep_factor = choice.sep_factor
    if choice.schema is not None:
        filler.ask(choice.schema.roles, choice.schema.events or None)
    filler.owner.predict([])  # Whatever is wrong with the model shows before any text is read.
    return nlp


def _load(model: str | None) -> Language:
    if model is None or model in ready_names():
        nlp = spacy.blank("en")
        nlp.add_pipe(FACTORY, config={"pretrained": model} if model else {})
        return nlp
    if (Path(model) / "config.cfg").is_file():
        return spacy.load(Path(model))
    if spacy.util.is_package(model) and (spacy.util.get_package_path(model) / "meta.json").exists():
        return spacy.load(model)
    raise InputError(
        f"{model} is neither a saved pipeline nor an installed one. Give the folder that "
        f"`spacy gtt train` or `nlp.to_disk` wrote, or one of {listed(ready_names())}."
    )


def filler_of(nlp: Language) -> TemplateFiller:
    """Return the pipeline's first template filler."""
    for _, pipe in nlp.pipeline:
        if isinstance(pipe, TemplateFiller):
            return pipe
    raise InputError(f"The pipeline has {nlp.pipe_names}, and needs a {FACTORY}.")


def match_of(filler: TemplateFiller) -> Match:
    return filler.scorer.match if isinstance(filler.scorer, TemplateScorer) else "paper"


def fill_documents(nlp: Language, documents: Iterable[Document]) -> Iterator[Document]:
    """Stream documents through a pipeline, in order, replacing their annotations.

    Docs are made only if a later component is there, which may change what was found.
    """
    filler = filler_of(nlp)
    for batch in spacy.util.minibatch(map(check_length, documents), BATCH_SIZE):
        if nlp.pipeline[-1][1] is filler:
            yield from filler.owner.predict(batch)
            continue
        # Without the zone, the vocabulary would grow with every new word.
        with nlp.memory_zone():
            docs = nlp.pipe([item.text for item in batch], batch_size=BATCH_SIZE)
            results = [read_document(doc, filler.spans_key) or Document("") for doc in docs]
        for item, result in zip(batch, results, strict=True):
            yield replace(result, id=item.id, text=item.text, meta=item.meta, origin=item.origin)
