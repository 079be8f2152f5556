"""Train and score what has no result yet: python -m study.run"""

import argparse
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import srsly
from spacy.util import minibatch
from transformers import AutoConfig

from spacy_gtt.formats.muc4 import read_published
from spacy_gtt.formats.options import Wanted
from spacy_gtt.metrics.ceaf import score_templates
from spacy_gtt.metrics.pairing import pair_by_id
from spacy_gtt.network.precision import choose_device, choose_dtype
from spacy_gtt.pipeline.files import read_annotated
from spacy_gtt.pipeline.loading import BATCH_SIZE, ModelChoice, filler_of, open_pipeline
from spacy_gtt.settings import DEFAULT_ENCODER
from spacy_gtt.templates import Document, Template
from spacy_gtt.training.data import as_examples, read_data
from spacy_gtt.training.fitting import usual_rate
from spacy_gtt.training.run import Run, is_finished, train_into

from . import systems
from .results import FULL, Result, load, path_of

NAMES = ["published", "ready", *systems.COMPARED, "replication", "full-schedule"]
ABLATIONS = {
    "no [SEP] downweighing": {"sep_factor": 1.0},
    "no offset constraint": {"end_after_start": False},
}


def read_test_set() -> list[Document]:
    return read_annotated(Path("corpus/test.jsonl"))


def counts(predicted: Sequence[Template]) -> list[list[list[int]]]:
    gold = [item.template for item in read_test_set()]
    return score_templates(predicted, gold).counts.tolist()


def score(title: str, choice: ModelChoice, ablate: bool = False) -> Result:
    """Score a finished model on the test set, at the factor that dev chose."""
    extractor = filler_of(open_pipeline(choice)).owner.extractor
    tuned = extractor.decoding()
    changes = {FULL: {}} | (ABLATIONS if ablate else {})
    decodings = [replace(tuned, **change) for change in changes.values()]
    predicted: dict[str, list[Template]] = {name: [] for name in changes}
    # The batches are those of `extract`, which bounds the memory.
    for batch in minibatch(read_test_set(), BATCH_SIZE):
        schemas = [extractor.schema] * len(batch)
        found = extractor.decode(batch, decodings, schemas, "auto")
        for templates, drafts in zip(predicted.values(), found, strict=True):
            templates += (item.template for item in map(extractor.fill, batch, drafts, schemas))
    test = {name: counts(templates) for name, templates in predicted.items()}
    added = sum(value.numel() for value in extractor.network.parameters(recurse=False))
    return Result(title, extractor.recipe.encoder, test, added_parameters=added)


def score_published() -> Result:
    published = read_published(Path("assets/muc4/reference/preds_s_t.out"))
    predicted = [item.template for item in pair_by_id(published, read_test_set())]
    return Result("the authors' predictions", DEFAULT_ENCODER, {FULL: counts(predicted)})


def describe_hardware(device_name: str) -> str:
    device = choose_device(device_name)
    dtype = str(choose_dtype("auto", device)).removeprefix("torch.")
    return f"{'GPU' if device.type == 'cuda' else 'CPU'}, {dtype}"


def train(name: str, options: argparse.Namespace, earlier: Result | None) -> Result:
    """Train at each rate that `earlier` lacks, and score only a model that leads on dev."""
    if name in systems.COMPARED:
        system, encoder, passes = systems.COMPARED[name], options.encoder, options.passes
        usual = usual_rate(AutoConfig.from_pretrained(encoder).hidden_size)
        rates = [f"{usual * float(multiple):g}" for multiple in options.rates.split(",")]
    else:
        plan = systems.replications(options.epochs)[name]
        system, encoder = systems.System(plan.title, "paper"), plan.encoder
        passes, rates = plan.epochs * systems.PASSES_PER_EPOCH, [f"{plan.rate:g}"]
    if earlier and earlier.passes and earlier.passes < passes:
        earlier = None
    dev = dict(earlier.rates) if earlier else {}
    missing = [rate for rate in rates if rate not in dev]
    if earlier and missing and earlier.passes != passes:
        raise SystemExit(
            f"{path_of(name, encoder)} is for {earlier.passes} passes, not {passes}. "
            "Delete it, or pass that number to --passes."
        )
    folders, metas = {}, {}
    for rate in missing:
        print(f"{system.title}, at the learning rate {rate}", flush=True)
        folders[rate] = options.training / "study" / Path(encoder).name / f"{name}-{passes}-{rate}"
        config = system.load(encoder, float(rate), passes)
        learnt, held = (read_data([Path(f"corpus/{s}.spacy")], Wanted()) for s in ("train", "dev"))
        planned = Run(config, as_examples(learnt, held), held)
        if not is_finished(planned, folders[rate]):
            train_into(planned, folders[rate], options.device)
        metas[rate] = srsly.read_json(folders[rate] / "meta.json")
        dev[rate] = metas[rate]["performance"]["spans_gtt_f"]
    best = max(dev, key=dev.__getitem__)
    dev = {rate: dev[rate] for rate in sorted(dev, key=float)}
    if earlier and best not in missing:
        return replace(earlier, rates=dev)
    choice = ModelChoice(str(folders[best]), options.device)
    return replace(
        score(system.title, choice, ablate=system.config == "paper"),
        passes=passes,
        rates=dev,
        evaluations=metas[best]["gtt"]["evaluations"],
        hardware=describe_hardware(options.device),
    )


def run(name: str, options: argparse.Namespace, earlier: Result | None) -> Result:
    if name == "published":
        return earlier or score_published()
    if name == "ready":
        return earlier or score("the ready model", ModelChoice(None, options.device))
    return train(name, options, earlier)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("systems", nargs="+", choices=["all", *NAMES])
    parser.add_argument("--encoder", required=True)
    parser.add_argument("--rates", default="0.5,1,2", help="multiples of the encoder's usual rate")
    parser.add_argument("--passes", type=int, default=systems.PASSES)
    parser.add_argument(
        "--epochs", type=int, default=systems.REPLICATION_EPOCHS, help="for `replication`"
    )
    parser.add_argument("--training", type=Path, default=Path("training"))
    parser.add_argument("--device", default="auto")
    options = parser.parse_args()
    for name in NAMES if "all" in options.systems else options.systems:
        path, earlier = path_of(name, options.encoder), load(name, options.encoder)
        result = run(name, options, earlier)
        if result == earlier:
            print(f"Skipping {name}: delete {path} to run it again.")
        else:
            result.save(path)


if __name__ == "__main__":
    main()
