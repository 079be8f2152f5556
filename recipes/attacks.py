"""Train attacks.v1, which finds incidents in today's news, from general.v1."""

import re
from argparse import Namespace
from collections.abc import Iterator, Mapping
from pathlib import Path
from random import Random

from spacy_gtt.model.difference import read_difference, write_difference
from spacy_gtt.model.learner import Learner
from spacy_gtt.model.ready import GENERAL, Ready
from spacy_gtt.model.storage import recipe_of
from spacy_gtt.pieces.targets import Lesson
from spacy_gtt.settings import ModelConfig
from spacy_gtt.templates import Document

from .corpora import read_corpus
from .corpora.attacks import WORDINGS
from .corpora.sources import DATA
from .lessons import lower_case, plain_schema
from .running import RANK, endless, learn, make_learner, mixed, parse_options, report_tuning
from .stories import digest, recase, shorten

# Each kind of text's share of the wordpieces.
MIX = {"muc": 0.44, "muc without events": 0.12, "news": 0.27, "digests": 0.12, "calm": 0.05}
# A short last stage adds reports of one sentence, so that length is no sign of calm.
LAST_MIX = {name: 0.68 * share for name, share in MIX.items()} | {"briefs": 0.32}
_PIECES_PER_STEP, _RATE = 2400, 3.5e-4
_LAST_SHARE, _LAST_RATE = 0.08, 2e-4
# A report says most in its opening, so most are cut to about one window, or to their lead.
_ONE_WINDOW, _LEADS, _WHOLE_SHARE = 1600, (80, 450), 0.2
_RECASED_SHARE, _LOWER_CASE_SHARE = 0.25, 0.05
_VIOLENT = re.compile(
    r"kill|attack|bomb|murder|shot|war\b|battle|assassin|troops|army|massacre|invad|riot", re.I
)
_N_MUC_DEV = 66
# A report names one incident's people many times, so an unused mention is no new incident.
_DECODING = {"read_apart": True, "nearness": 0.5, "reuse_factor": 0.2, "clarity": 0.0}


def main() -> None:
    options = parse_options(__doc__)
    general = Ready.named(GENERAL)
    recipe = recipe_of(ModelConfig(given={"decoding": _DECODING}), general.description)
    extractor = read_difference(recipe, general.path, as_factors=True)
    news_dev = read_corpus("news-dev", options.assets)
    extractor.set_schema(plain_schema(news_dev[0]))
    learner = make_learner(extractor, options)
    learn(learner, _stream(learner, options.assets, MIX, 0), options, _PIECES_PER_STEP, _RATE)
    last = {"workspace": options.workspace / "last", "pieces": int(options.pieces * _LAST_SHARE)}
    stream = _stream(learner, options.assets, LAST_MIX, 1)
    learn(learner, stream, Namespace(**vars(options) | last), _PIECES_PER_STEP, _LAST_RATE)
    write_difference(extractor, options.output, RANK)
    dev = [*news_dev, *read_corpus("muc-dev", options.assets)[:: 200 // _N_MUC_DEV]]
    report_tuning(extractor, [record.document for record in dev], keep_sep_factor=True)
    write_difference(extractor, options.output, RANK)


def _stream(
    learner: Learner, assets: Path, shares: Mapping[str, float], seed: int
) -> Iterator[list[Lesson]]:
    random = Random(seed)
    texts = _texts(assets, random)
    streams = {name: (learner.lessons(item, random) for item in texts[name]) for name in shares}
    return mixed(streams, shares)


def _texts(assets: Path, random: Random) -> dict[str, Iterator[Document]]:
    """Return an endless stream of each kind of text."""
    muc, news, briefs, paragraphs = (
        [record.document for record in read_corpus(name, assets)]
        for name in ("muc-train", "news-train", "briefs", "squad")
    )
    sentences = (DATA / "no-attacks.txt").read_text(encoding="utf-8").splitlines()
    calm = [item.text for item in paragraphs[::200] if not _VIOLENT.search(item.text)]
    quiet = [Document("", text).with_events([], WORDINGS) for text in (*sentences * 3, *calm)]

    def varied(document: Document) -> Document:
        if random.random() > _WHOLE_SHARE:
            document = shorten(document, _ONE_WINDOW)
        if document.text.islower():
            return recase(document) if random.random() < _RECASED_SHARE else document
        return lower_case(document) if random.random() < _LOWER_CASE_SHARE else document

    def digests() -> Iterator[Document]:
        leads = (shorten(item, random.randint(*_LEADS)) for item in endless(news, random))
        # A lead may name an attack's people and place without telling of the attack, or the
        # reverse. Neither is a fair example.
        told = (item for item in leads if item.events and _VIOLENT.search(item.text))
        filled = (item for item in told if len(item.text) < 2 * _LEADS[1])
        while True:
            parts = [next(filled) for _ in range(random.choice([1, 1, 1, 2, 3, 4, 5]))]
            yield digest(parts, random.choice([" ", "\n", "\n\n"]))

    return {
        "muc": map(varied, endless([item for item in muc if item.events], random)),
        "muc without events": map(
            varied, endless([item for item in muc if not item.events], random)
        ),
        "news": map(varied, endless(news, random)),
        "digests": digests(),
        "briefs": endless(briefs, random),
        "calm": endless(quiet, random),
    }


if __name__ == "__main__":
    main()
