"""Measure what a few examples teach: python -m recipes.curve

Each result is saved as soon as it is there, and a saved one is not measured again.
"""

import json
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import product
from pathlib import Path
from random import Random
from statistics import mean
from tempfile import TemporaryDirectory

from spacy_gtt.metrics.ceaf import score_templates
from spacy_gtt.pipeline.loading import ModelChoice, fill_documents, open_pipeline
from spacy_gtt.schema import Schema
from spacy_gtt.settings import DEFAULT_ENCODER
from spacy_gtt.templates import Document
from spacy_gtt.training.fitting import Start, fit_config
from spacy_gtt.training.run import Run

from .corpora import read_corpus
from .spancat import train_spancat

RESULTS = Path(__file__).with_name("curve.json")
_MUC_ROLES = ("PerpInd", "PerpOrg", "Target", "Victim", "Weapon")
_N_SCORED = 150

System = Callable[[Sequence[Document], Sequence[Document], str], list[Document]]
"""Learns from the first documents, and fills the second, on a device."""


def _gtt(encoder: str | None) -> System:
    """Train as `spacy gtt train` does, with this --encoder or without one."""

    def run(examples: Sequence[Document], texts: Sequence[Document], device: str) -> list[Document]:
        if not examples:
            nlp = open_pipeline(ModelChoice(None, device, schema=Schema.of(texts)))
            return list(fill_documents(nlp, texts))
        config = fit_config(examples, Start.open(encoder, None), None)
        with TemporaryDirectory() as folder:
            return list(fill_documents(Run(config, examples).train(Path(folder), device), texts))

    return run


SYSTEMS: dict[str, System] = {
    "general.v1": _gtt(None),
    "bert-base": _gtt(DEFAULT_ENCODER),
    "spancat": train_spancat,
}


def _read(corpus: str, split: str, assets: Path) -> list[Document]:
    """Read merged templates, whose roles are named by their wordings, as a user would."""
    return [
        Document(
            record.document.id,
            record.document.text,
            {
                wordings[0]: record.document.template[role]
                for role, wordings in record.wordings.items()
                if corpus != "muc" or role in _MUC_ROLES
            },
        )
        for record in read_corpus(f"{corpus}-{split}", assets)
    ]


def _measure(corpus: str, system: str, size: int, sample: int, options: Namespace) -> float:
    examples = Random(sample).sample(_read(corpus, "train", options.assets), size)
    gold = Random(0).sample(_read(corpus, "dev", options.assets), _N_SCORED)
    texts = [replace(item, template=dict.fromkeys(item.template, ())) for item in gold]
    predicted = SYSTEMS[system](examples, texts, options.device)
    scores = score_templates([d.template for d in predicted], [d.template for d in gold], "paper")
    return round(100 * scores.prf()["f"], 1)


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--corpora", nargs="+", choices=["phee", "muc"], default=["phee", "muc"])
    parser.add_argument("--systems", nargs="+", choices=SYSTEMS, default=list(SYSTEMS))
    parser.add_argument("--sizes", nargs="+", type=int, default=[0, 10, 30, 100])
    parser.add_argument("--samples", type=int, default=3)
    parser.add_argument("--assets", type=Path, default=Path("assets"))
    parser.add_argument("--results", type=Path, default=RESULTS)
    parser.add_argument("--device", default="auto")
    options = parser.parse_args()
    results = json.loads(options.results.read_text()) if options.results.exists() else {}
    for corpus, system, size in product(options.corpora, options.systems, options.sizes):
        if size or system == "general.v1":
            found = results.setdefault(corpus, {}).setdefault(system, {}).setdefault(str(size), [])
            for sample in range(len(found), options.samples if size else 1):
                found.append(_measure(corpus, system, size, sample, options))
                options.results.write_text(json.dumps(results, indent=2) + "\n")
            print(f"{corpus}, {system}, {size} documents: F1 {mean(found):.1f} {found}", flush=True)


if __name__ == "__main__":
    main()
