"""Print the figures of a ready model's card: python -m recipes.score MODEL [--split dev]"""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from spacy_gtt.display.score_report import ScoreReport
from spacy_gtt.display.tables import score_table
from spacy_gtt.metrics.pairing import pair_by_id
from spacy_gtt.model.extractor import Extractor
from spacy_gtt.model.ready import GENERAL, Ready
from spacy_gtt.model.tuning import score
from spacy_gtt.pipeline.files import read_annotated, write_documents
from spacy_gtt.schema import Schema
from spacy_gtt.settings import ModelConfig
from spacy_gtt.templates import Document, Template

from .corpora import read_corpus
from .corpora.sources import DATA
from .lessons import plain_schema


def score_general(options: Namespace) -> None:
    model = _load(GENERAL)
    phee = read_corpus(f"phee-{options.split}", options.assets)[: options.limit]
    gold, schemas = [record.document for record in phee], [*map(plain_schema, phee)]
    _report("PHEE", _predict(model, gold, options, "phee", schemas), gold)
    if options.split == "test":
        forms = read_corpus("forms-held-out", options.assets)
        gold, schemas = [record.document for record in forms], [*map(plain_schema, forms)]
        flat = [replace(schema, events={}) for schema in schemas]
        for name, asked in (("templates", flat), ("events", schemas)):
            predicted = _predict(model, gold, options, name, asked)
            _report_total(f"Invented examples, as {name}", predicted, gold)


def score_attacks(options: Namespace) -> None:
    model, five = _load("attacks.v1"), list(Ready.named("muc4.v1").schema.roles)
    news = [record.document for record in read_corpus(f"news-{options.split}", options.assets)]
    predicted = _predict(model, news, options, "news")
    _report("News", predicted, news)
    rival = _predict(_load("muc4.v1"), news, options, "news-muc4.v1")
    templates = [
        [replace(d, events=None) for d in _only(s, five)] for s in (predicted, news, rival)
    ]
    _report("News in five roles, against muc4.v1", *templates)

    # The published scores are on the authors' gold: the sequel's events, and GRIT's templates.
    reports = [r.document for r in read_corpus(f"muc-{options.split}", options.assets)]
    events, merged = (
        pair_by_id(read_annotated(options.assets / f"muc4/{name}/{options.split}.json"), reports)
        for name in ("events", "reference")
    )
    gold = [replace(a, events=b.events) for a, b in zip(merged, events, strict=True)]
    predicted = _predict(model, reports[: options.limit], options, "muc")
    _report("MUC-4", _only(predicted, five), gold[: options.limit])

    stories = read_annotated(DATA / "stories-test.jsonl")
    quiet = _predict(model, [item for item in stories if not item.has_entities], options, "quiet")
    print(
        f"Silent on {sum(not d.events for d in quiet)} of {len(quiet)} stories without an attack."
    )


def _load(name: str) -> Extractor:
    return Ready.named(name).load(ModelConfig())


def _predict(
    model: Extractor,
    documents: Sequence[Document],
    options: Namespace,
    name: str,
    schemas: Sequence[Schema] | None = None,
) -> list[Document]:
    """Predict, and keep the results for reading."""
    schemas = schemas or [model.schema] * len(documents)
    [drafts] = model.decode(documents, [model.decoding()], schemas, options.precision)
    predicted = [*map(model.fill, documents, drafts, schemas)]
    write_documents(predicted, options.output / f"{options.model}-{name}-{options.split}.jsonl")
    return predicted


def _only(documents: Iterable[Document], roles: Sequence[str]) -> list[Document]:
    def narrow(template: Template) -> Template:
        return {role: template.get(role, ()) for role in roles}

    return [document.map_templates(narrow) for document in documents]


def _report(
    title: str, predicted: list[Document], gold: list[Document], rival: list[Document] | None = None
) -> None:
    report = ScoreReport(predicted, gold, "paper", rival)
    report.add_events()
    print(f"# {title}", *report.tables, sep="\n\n", end="\n\n", flush=True)


def _report_total(title: str, predicted: list[Document], gold: list[Document]) -> None:
    """Give only the total, for documents that have hundreds of roles among them."""
    _, header, *_, total = score_table(score(predicted, gold, "paper")).splitlines()
    print(f"# {title}", header, total, sep="\n", end="\n\n", flush=True)


def main() -> None:
    scorers = {GENERAL: score_general, "attacks.v1": score_attacks}
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("model", choices=scorers)
    parser.add_argument("--split", choices=["dev", "test"], default="test")
    parser.add_argument("--limit", type=int, help="score only this many of PHEE or MUC-4")
    parser.add_argument("--precision", default="auto")
    parser.add_argument("--assets", type=Path, default=Path("assets"))
    parser.add_argument("--output", type=Path, default=Path("metrics"))
    options = parser.parse_args()
    scorers[options.model](options)


if __name__ == "__main__":
    main()
