"""spaCy's span categorizer, as `spacy init config` sets it up for a CPU, as a baseline."""

from collections.abc import Sequence
from dataclasses import replace
from random import Random

import spacy
from spacy.cli.init_config import init_config
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import fix_random_seed

from spacy_gtt.pipeline.docbin import annotate
from spacy_gtt.templates import Document, Entity, Mention

_N_STEPS, _BATCH_SIZE, _LONGEST = 300, 4, 8


def train_spancat(
    examples: Sequence[Document], texts: Sequence[Document], device: str
) -> list[Document]:
    """Learn every mention as a span, and predict each distinct string as an entity."""
    fix_random_seed(0)
    config = init_config(lang="en", pipeline=["spancat"], optimize="efficiency", gpu=False)
    config["components"]["spancat"]["spans_key"] = "gtt"
    config["components"]["spancat"]["suggester"]["sizes"] = list(range(1, _LONGEST + 1))
    nlp = spacy.util.load_model_from_config(config, auto_fill=True)
    docs = [annotate(nlp.make_doc(item.text), item) for item in examples]
    pairs = [Example(nlp.make_doc(doc.text), doc) for doc in docs]
    optimizer, random = nlp.initialize(lambda: pairs), Random(0)
    for _ in range(_N_STEPS):
        nlp.update(random.sample(pairs, min(_BATCH_SIZE, len(pairs))), sgd=optimizer, drop=0.1)
    return [
        replace(item, template={role: _entities(doc, role) for role in item.template})
        for item, doc in zip(texts, nlp.pipe(item.text for item in texts), strict=True)
    ]


def _entities(doc: Doc, role: str) -> tuple[Entity, ...]:
    strings = {span.text.lower() for span in doc.spans["gtt"] if span.label_ == role}
    return tuple((Mention(string),) for string in sorted(strings))
