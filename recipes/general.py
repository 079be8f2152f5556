"""Train general.v1, which fills any roles by name."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import repeat
from pathlib import Path
from random import Random

import torch

from spacy_gtt.model.difference import write_difference
from spacy_gtt.model.extractor import Extractor
from spacy_gtt.model.learner import Learner
from spacy_gtt.model.starting import from_encoder
from spacy_gtt.pieces.targets import Lesson, count_slots
from spacy_gtt.settings import V2, V2_ENCODER, ModelConfig, overlay

from .corpora import Record, read_corpus
from .drills import joined, several, unrelated
from .lessons import ask, plain_schema
from .running import RANK, learn, make_learner, mixed, parse_options, report_tuning

# Each corpus's share of the wordpieces, until it has been read _MOST_EPOCHS times.
MIX = {
    "forms": 0.46,
    "squad": 0.16,
    "geneva": 0.08,
    "redocred": 0.08,
    "crossner": 0.07,
    "sgd": 0.06,
    "famus": 0.05,
    "gvdb": 0.04,
}
# The second half of a run also practises telling events apart, and finding none.
LATE_MIX = {name: 0.66 * share for name, share in MIX.items()} | {
    "several": 0.15,
    "joined": 0.15,
    "unrelated": 0.04,
}
_MOST_EPOCHS = 6
_MOST_CHARACTERS = 3500
_PIECES_PER_STEP, _RATE = 2400, 3.8e-4
_SETTINGS = {"learning": {"low_rank": RANK, "orthogonal": True, "n_targets": 2}}


def main() -> None:
    options = parse_options(__doc__)
    corpora, dev = _read(options.assets)
    torch.manual_seed(0)
    texts = [record.document.text for record in corpora["forms"][::50]]
    extractor = from_encoder(ModelConfig(V2_ENCODER, overlay(V2, _SETTINGS)), texts)
    learner = make_learner(extractor, options)
    stream = _stream(learner, corpora, options.pieces)
    learn(learner, stream, options, _PIECES_PER_STEP, _RATE)
    # A file with untuned factors is better than none, should tuning be interrupted.
    write_difference(extractor, options.output, RANK)
    _tune(extractor, dev)
    write_difference(extractor, options.output, RANK)


def _read(assets: Path) -> tuple[dict[str, list[Record]], list[Record]]:
    """Return the corpora, and as dev some of the open-schema examples."""
    forms = read_corpus("forms", assets)
    dev, news = forms[::25], [*read_corpus("news-dev", assets), *read_corpus("news-test", assets)]
    unseen = {_opening(record) for record in (*dev, *news)}
    corpora = {
        name: [
            record
            for record in (forms if name == "forms" else read_corpus(name, assets))
            if len(record.document.text) <= _MOST_CHARACTERS and _opening(record) not in unseen
        ]
        for name in MIX
    }
    return corpora, dev


def _opening(record: Record) -> str:
    """Name a text by its first letters, which stay the same however a corpus tokenized it."""
    return "".join(filter(str.isalpha, record.document.text[:200]))[:80].lower()


def _stream(
    learner: Learner, corpora: Mapping[str, Sequence[Record]], n_pieces: int
) -> Iterator[list[Lesson]]:
    random = Random(0)
    queues = {
        name: [record for _ in range(_MOST_EPOCHS) for record in random.sample(own, len(own))]
        for name, own in corpora.items()
    }

    def lessons(record: Record, as_events: bool = False) -> list[Lesson]:
        document, schema = ask(record, random, as_events)
        return learner.lessons(document, random, schema)

    streams = {name: map(lessons, reversed(queue)) for name, queue in queues.items()}
    n_read = 0
    for own in mixed(streams, MIX):
        yield own
        if (n_read := n_read + count_slots(own)) >= n_pieces / 2:
            break
    drills = {
        "several": several(corpora["forms"], random),
        "joined": joined(corpora["geneva"], random),
        "unrelated": unrelated(corpora["forms"], random),
    }
    streams |= {name: map(lessons, records, repeat(True)) for name, records in drills.items()}
    yield from mixed(streams, LATE_MIX)


def _tune(extractor: Extractor, dev: Sequence[Record]) -> None:
    """Tune the [SEP] factor on single templates, and then the other factor on events."""
    documents, schemas = [record.document for record in dev], [*map(plain_schema, dev)]
    report_tuning(extractor, documents, [replace(schema, events={}) for schema in schemas])
    for_templates = extractor.tuned.calibration
    report_tuning(extractor, documents, schemas, keep_sep_factor=True)
    extractor.tuned = replace(extractor.tuned, calibration=for_templates)


if __name__ == "__main__":
    main()
