"""What the recipes of the ready models share: their options, and a run of a given size."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator, Mapping, Sequence
from itertools import count
from pathlib import Path
from random import Random
from typing import TypeVar

import torch

from spacy_gtt.display.tables import tuning_tables
from spacy_gtt.model.extractor import Extractor
from spacy_gtt.model.learner import Learner
from spacy_gtt.model.optimizer import Adam
from spacy_gtt.model.tuning import tune
from spacy_gtt.network.precision import choose_device
from spacy_gtt.pieces.targets import Lesson, count_slots
from spacy_gtt.schema import Schema
from spacy_gtt.templates import Document
from spacy_gtt.training.steps import Steps

RANK = 40
_WARM_UP_STEPS, _DECAY_SHARE = 15, 0.6
_Item = TypeVar("_Item")


def parse_options(description: str | None) -> Namespace:
    parser = ArgumentParser(description=description)
    parser.add_argument("--output", type=Path, required=True, help="the ready model's file")
    parser.add_argument("--workspace", type=Path, required=True, help="a folder for checkpoints")
    parser.add_argument("--pieces", type=int, required=True, help="wordpieces to learn from")
    parser.add_argument("--assets", type=Path, default=Path("assets"))
    parser.add_argument("--device", default="auto")
    parser.add_argument("--dropout", type=float, default=0.0, help="use 0.1 in a long run")
    return parser.parse_args()


def endless(items: Sequence[_Item], random: Random) -> Iterator[_Item]:
    """Go through the items again and again, each time in a new order."""
    return (item for _ in count() for item in random.sample(items, len(items)))


def mixed(
    streams: Mapping[str, Iterator[list[Lesson]]], shares: Mapping[str, float]
) -> Iterator[list[Lesson]]:
    """Always draw from the stream that is furthest behind its share of the wordpieces."""
    read = dict.fromkeys(streams, 0)
    while read:
        name = min(read, key=lambda name: read[name] / shares[name])
        if (lessons := next(streams[name], None)) is None:
            del read[name]
        else:
            read[name] += count_slots(lessons)
            yield lessons


def report_tuning(
    extractor: Extractor,
    dev: Sequence[Document],
    schemas: Sequence[Schema] | None = None,
    keep_sep_factor: bool = False,
) -> None:
    tuning = tune(extractor, dev, "paper", "auto", schemas, keep_sep_factor)
    print(tuning_tables(tuning), end="\n\n", flush=True)


def make_learner(extractor: Extractor, options: Namespace) -> Learner:
    extractor.network.to(choose_device(options.device))
    return Learner(extractor)


def learn(
    learner: Learner,
    stream: Iterator[list[Lesson]],
    options: Namespace,
    pieces_per_step: int,
    rate: float,
) -> None:
    """Learn from each record's lessons in turn. Repeating the command resumes the run."""
    total = options.pieces // pieces_per_step
    steps = Steps(learner, options.workspace / "checkpoint.safetensors", total)
    mean = 0.0
    for n_seen, batch in enumerate(steps.over(_batches(stream, pieces_per_step)), 1):
        step = steps.state.step
        torch.manual_seed(step)
        loss = learner.learn(batch, 100 / pieces_per_step, options.dropout)
        share = min(step / _WARM_UP_STEPS, (total + 1 - step) / (_DECAY_SHARE * total), 1)
        learner.step(Adam(rate * share, betas=(0.9, 0.98)))
        mean += (loss - mean) / min(n_seen, 30)
        steps.report(mean)


def _batches(stream: Iterator[list[Lesson]], pieces_per_step: int) -> Iterator[list[Lesson]]:
    """What one batch has too many, the next has fewer, so that the run keeps its size."""
    batch, owed = [], pieces_per_step
    for lessons in stream:
        batch += lessons
        owed -= count_slots(lessons)
        if owed <= 0:
            yield batch
            batch, owed = [], owed + pieces_per_step
