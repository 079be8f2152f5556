import shutil
from dataclasses import dataclass
from functools import cache

import pytest
import spacy
from hypothesis import settings
from spacy.training import Example
from thinc.api import Adam, fix_random_seed
from typer.main import get_command

from recipes.corpora import read_corpus
from spacy_gtt import InputError
from spacy_gtt.cli import app
from spacy_gtt.model.encoders import load_encoder
from spacy_gtt.pipeline.docbin import annotate

from .samples import (
    DOCUMENTS,
    EVENT_DOCUMENTS,
    RECORDS,
    ROOT,
    filler_config,
    learn_by_heart,
    make_extractor,
    save_tiny_encoder,
    write_lines,
)

settings.register_profile("quick", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("quick")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Mark tests of real encoders as slow. Slow files start first, so no worker ends with one."""
    for item in items:
        if "hub" in item.fixturenames:
            item.add_marker(pytest.mark.slow)
    slow = {item.path for item in items if item.get_closest_marker("slow")}
    items.sort(key=lambda item: item.path not in slow)


@pytest.fixture(scope="session")
def encoder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("encoder")
    save_tiny_encoder(folder)
    return str(folder)


@pytest.fixture(scope="session")
def muc4():
    folder = ROOT / "assets" / "muc4"
    if not (folder / "reference" / "preds_s_t.out").exists():
        pytest.skip("needs the MUC-4 assets: spacy project run fetch")
    return folder


@pytest.fixture(scope="session")
def corpus(tmp_path_factory):
    """Read a corpus of the ready models' recipes, from the assets or from their archive."""
    assets = ROOT / "assets"
    if not (assets / "sources" / "phee").exists():
        if not (archive := assets / "sources.tar.xz").exists():
            pytest.skip("needs the corpora: spacy project run fetch-sources")
        assets = tmp_path_factory.mktemp("assets")
        shutil.unpack_archive(archive, assets / "sources", filter="data")
    return lambda name: [record.document for record in read_corpus(name, assets)]


@pytest.fixture(scope="session")
def hub():
    """Fetch an encoder by name, and skip the test where that cannot be done."""

    @cache
    def fetch(name):
        try:
            load_encoder(name)
        except InputError as error:
            if "could not be loaded" not in str(error):
                raise
            pytest.skip(f"needs {name} from huggingface.co")
        return name

    return fetch


def examples_for(nlp, key="gtt", documents=DOCUMENTS):
    docs = [nlp.make_doc(item.text) for item in documents]
    return [
        Example(doc, annotate(doc, item, key)) for doc, item in zip(docs, documents, strict=True)
    ]


@pytest.fixture(scope="session")
def trained(encoder, tmp_path_factory):
    """The folder of a pipeline that has learnt the samples by heart."""
    fix_random_seed(0)
    nlp = spacy.blank("en")
    nlp.add_pipe("gtt_template_filler", config=filler_config(encoder))
    examples = examples_for(nlp)
    optimizer = nlp.initialize(lambda: examples, sgd=Adam(0.003))
    for _ in range(120):
        nlp.update(examples, sgd=optimizer)
    folder = tmp_path_factory.mktemp("trained")
    nlp.to_disk(folder)
    return folder


@pytest.fixture(scope="session")
def trained_events(encoder, tmp_path_factory):
    """The folder of a GTT.v2 pipeline that has learnt the samples with events by heart."""
    nlp = spacy.blank("en")
    config = filler_config(encoder)
    config["model"]["@architectures"] = "spacy_gtt.GTT.v2"
    extractor = learn_by_heart(make_extractor(encoder, v2=True), EVENT_DOCUMENTS, steps=200)
    nlp.add_pipe("gtt_template_filler", config=config).owner.hold(extractor)
    folder = tmp_path_factory.mktemp("trained_events")
    nlp.to_disk(folder)
    return folder


@pytest.fixture
def nlp(trained):
    return spacy.load(trained)


@pytest.fixture
def gold_file(tmp_path):
    return write_lines(tmp_path / "gold.jsonl", RECORDS)


@dataclass
class Result:
    status: int
    out: str
    err: str


@pytest.fixture
def gtt(capfd):
    """Run `spacy gtt ...` in this process."""

    def run(*arguments):
        capfd.readouterr()
        with pytest.raises(SystemExit) as stop:
            get_command(app)([str(argument) for argument in arguments])
        return Result(stop.value.code, *capfd.readouterr())

    return run
